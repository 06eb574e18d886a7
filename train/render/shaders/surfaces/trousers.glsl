// Trousers and shorts, with back pockets and side seams. Denim fades on the thighs and on creases.

#include "folds.glsl"
#include "ink.glsl"

uniform bool denim;
uniform bool side_stripes;

void decorate(inout Finish finish) {
    float crease = add_folds(finish);
    float across = abs(at.x);
    if (denim) {
        float thigh = line(across - 0.1, 0.045) * line(at.y - 0.58, 0.2);
        finish.shade *= 1.0 + 0.6 * luck() * thigh + 0.4 * (crease - 0.6) * cloth.y;
    }
    add_tile(finish, on_cloth());
    if (side_stripes) finish.second = step(0.11, across) * line(abs(at.z - 0.02) - 0.012, 0.008);
    float back_pocket = (1.0 - front()) * line(max(abs(across - 0.08), abs(at.y - 0.82)) - 0.048, 0.004);
    float side_seam = line(at.z - 0.02, 0.003);
    finish.shade *= 1.0 - 0.3 * back_pocket - 0.2 * side_seam;
}
