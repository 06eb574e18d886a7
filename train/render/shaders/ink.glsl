// What artwork.py drew, printed on a surface.

uniform sampler2D tile_ink;
uniform float tile_size;  // in metres; 0 for no tile
uniform sampler2D decal_ink;
uniform bool has_decal;

const float PANEL_METRES = 0.64;
const float PANEL_TOP = 1.44;

// A flat pattern is projected from the front or from the side, whichever the cloth faces more.
vec2 on_cloth() {
    vec3 facing = abs(cross(dFdx(at), dFdy(at)));
    return vec2(facing.z > facing.x * 0.8 ? at.x : at.z, at.y);
}

void add_tile(inout Finish finish, vec2 point) {
    if (tile_size > 0.0) finish.ink = textureLod(tile_ink, point * vec2(1, -1) / tile_size, 0.0);
}

void add_decal(inout Finish finish) {
    if (!has_decal) return;
    vec2 in_panel = clamp(vec2(at.x * (2.0 * front() - 1.0), PANEL_TOP - at.y) / PANEL_METRES + vec2(0.5, 0), 0.005, 0.995);
    finish.ink = textureLod(decal_ink, vec2((in_panel.x + 1.0 - front()) / 2.0, in_panel.y), 0.0);
}
