// Stains and tiles, for the ground and for walls.

#include "ink.glsl"

uniform float tile_width;  // 0 for no tiles
uniform float tile_height;

// Returns a number from 0 to 1 that is fixed for the tile at `point`.
float add_masonry(inout Finish finish, vec2 point) {
    finish.normal = normalize(cross(dFdx(world), dFdy(world)));
    finish.shade = 0.65 + 0.45 * noise(vec3(point * 1.1, seed)) + 0.2 * noise(vec3(point * 30.0, seed));
    add_tile(finish, point);
    float tile = 0.0;
    if (tile_width > 0.0) {
        vec2 size = vec2(tile_width, tile_height);
        vec2 grid = point / size;
        grid.x += floor(grid.y) * 0.5 * step(0.5, luck());  // staggered like bricks
        vec2 to_joint = (0.5 - abs(fract(grid) - 0.5)) * size;
        tile = hash(vec3(floor(grid), seed));
        finish.shade *= (0.88 + 0.24 * tile) * (1.0 - 0.4 * line(min(to_joint.x, to_joint.y), 0.007));
    }
    finish.warmth = 0.3 + 0.7 * finish.shade;
    return tile;
}
