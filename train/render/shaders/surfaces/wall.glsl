// A wall divided into bays, each of them blank or holding a window or a sign.

#include "masonry.glsl"

uniform float sign_tile;

const float STOREY_HEIGHT = 2.9;
const float SIGN_SHARE = 0.2;
const float WINDOW_SHARE = 0.45;

void decorate(inout Finish finish) {
    vec2 point = vec2(at.x, world.y);
    add_masonry(finish, point);

    vec2 bay_size = vec2(1.3 + luck(), STOREY_HEIGHT);
    vec2 from_centre = (fract(point / bay_size) - 0.5) * bay_size;
    float content = hash(vec3(floor(point / bay_size), seed));
    bool is_sign = content < SIGN_SHARE;
    vec2 half_size = is_sign ? vec2(0.46, 0.38) : bay_size * (0.22 + 0.22 * fract(seed * vec2(7, 5)));
    vec2 inside = half_size - abs(from_centre);
    float from_frame = min(inside.x, inside.y);
    if (from_frame < 0.0 || content > SIGN_SHARE + WINDOW_SHARE) return;

    float reflection = noise(vec3(point * vec2(4, 3), seed));
    float pane = is_sign ? 0.3 + 3.0 * motif(sign_tile, from_centre / 0.38) : 0.08 + 0.7 * reflection * reflection;
    finish.second = 1.0;
    finish.ink.a *= 0.3;
    finish.shade = from_frame < 0.035 ? 2.0 : pane;
    finish.warmth = from_frame < 0.035 ? 1.5 : 0.8;  // heat shows no lettering
}
