// Paving, or a road with painted lines.

#include "masonry.glsl"

uniform bool two_tone;
uniform float line_width;

void decorate(inout Finish finish) {
    float tile = add_masonry(finish, at.xz);
    if (two_tone) finish.second = 0.5 * step(0.7, tile);
    if (line_width > 0.0) finish.second = line(mod(at.x + seed, 4.0) - 1.0, line_width);
}
