// What every file in surfaces/ can use. Each of them defines `void decorate(inout Finish finish)`.

#include "noise.glsl"

uniform float seed;
uniform float flutter;
uniform sampler2D motifs;
uniform float motif_count;

in vec3 world;
in vec3 normal;
in vec3 at;     // the position in the pattern, in metres; it sticks to the surface
in vec4 edges;  // distances to the borders of the part
in vec2 cloth;  // the air gap to the skin, and how creased the cloth is

struct Finish {
    float second;  // how much of the second colour is mixed in
    float shade;   // multiplies the colour
    vec3 tint;     // multiplies it too, but not in infrared
    float warmth;  // multiplies the heat
    float relief;  // the height of bumps, in metres
    float border;  // the distance to the nearest border; nothing is drawn where it is negative
    float hair;    // how much facial hair or eye covers skin, which frees it from the tone range of skin
    vec3 normal;
    vec4 ink;      // what is printed over both colours, in sRGB, and how much it covers
};

// 1 within `half_width` of zero and 0 beyond, with a soft edge.
float line(float offset, float half_width) {
    return 1.0 - smoothstep(half_width * 0.6, half_width * 1.4, abs(offset));
}

// A number from 0 to 1 that is fixed for one material.
float luck() {
    return fract(seed);
}

// 1 on the front half of a body, otherwise 0.
float front() {
    return step(0.03, at.z);
}

// The ink of one tile of motifs.py, at a point from (-1, -1) to (1, 1).
float motif(float tile, vec2 point) {
    vec2 in_tile = clamp(point * vec2(0.5, -0.5) + 0.5, 0.01, 0.99);
    return textureLod(motifs, vec2(in_tile.x, (tile + in_tile.y) / motif_count), 0.0).r;
}
