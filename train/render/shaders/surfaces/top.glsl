// Tops and skirts: a pattern, and the details sewn on.

#include "folds.glsl"
#include "ink.glsl"

uniform float pattern_size;
uniform bool striped;
uniform bool checked;
uniform bool printed;
uniform bool has_motif;
uniform float motif_tile;

uniform bool buttoned;
uniform bool pouch;
uniform bool pockets;
uniform bool quilted;
uniform bool puffed;
uniform bool zipped;
uniform bool placket;
uniform bool knitted;
uniform bool faded;
uniform bool side_stripes;

const vec2 CHEST = vec2(0, 1.2);

void add_pattern(inout Finish finish) {
    vec2 point = on_cloth() / pattern_size;
    add_tile(finish, point);
    add_decal(finish);
    if (striped) {
        finish.second = line(fract(point.y * 17.0) - 0.5, 0.12 + 0.12 * luck());
    } else if (checked) {
        vec2 in_check = abs(fract(point * 14.0) - 0.5);
        finish.second = 0.4 * (step(in_check.x, 0.2) + step(in_check.y, 0.2));
        finish.shade *= 1.0 - 0.3 * step(0.45, max(in_check.x, in_check.y));
    } else if (printed) {
        finish.second = smoothstep(0.6, 0.68, noise(at * 48.0 / pattern_size + seed));
    } else if (has_motif) {
        finish.second = front() * motif(motif_tile, (at.xy - CHEST) / (0.095 + 0.02 * pattern_size));
    }
}

void add_details(inout Finish finish) {
    float across = abs(at.x);
    float seams = 0.0;
    if (buttoned) {
        float button = line(length(vec2(at.x, mod(at.y, 0.085) - 0.04)), 0.006);
        seams += 0.25 * line(across - 0.014, 0.003) + 0.5 * button;
    }
    if (pouch) seams += 0.35 * line(max(across + (at.y - 0.9) * 0.4 - 0.12, abs(at.y - 0.97) - 0.06), 0.004);
    if (pockets) seams += 0.4 * line(at.y - 0.97 - across * 0.3, 0.005) * line(across - 0.14, 0.04);
    if (zipped) seams += (luck() < 0.5 ? 0.5 : -1.5) * line(at.x, 0.005);
    if (placket) seams += 0.35 * line(across - 0.012, 0.004) * step(1.24, at.y);
    finish.shade *= 1.0 - front() * seams;
    if (puffed) {
        float baffle = sqrt(abs(sin(at.y * (30.0 + 25.0 * luck()))));
        finish.relief += 0.018 * baffle;
        finish.shade *= 0.7 + 0.35 * baffle;
        finish.warmth *= 1.5 - 0.6 * baffle;
    }
    if (knitted) finish.shade *= 0.8 + 0.4 * noise(at * vec3(130, 60, 130)) - 0.15 * step(finish.border, 0.04);
    if (faded) finish.shade *= 0.75 + 0.6 * noise(at * 14.0 + seed) + 0.5 * line(at.y - 1.27, 0.004);
    if (side_stripes) finish.second = step(0.17, across) * line(abs(at.z - 0.015) - 0.012, 0.007);
    if (quilted) finish.relief += 0.006 * sqrt(abs(sin(at.y * 42.0)));
}

void decorate(inout Finish finish) {
    add_folds(finish);
    add_pattern(finish);
    add_details(finish);
}
