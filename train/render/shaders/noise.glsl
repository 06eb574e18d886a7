// Repeatable randomness from a position.

float hash(vec3 p) {
    p = fract(p * 0.1031 + 0.37);
    p += dot(p, p.zyx + 31.32);
    return fract((p.x + p.y) * p.z);
}

vec4 hash_square(vec3 corner) {
    return vec4(hash(corner), hash(corner + vec3(1, 0, 0)), hash(corner + vec3(0, 1, 0)), hash(corner + vec3(1, 1, 0)));
}

// Smooth value noise from 0 to 1, with features about one unit wide.
float noise(vec3 p) {
    vec3 blend = smoothstep(0.0, 1.0, fract(p));
    vec4 square = mix(hash_square(floor(p)), hash_square(floor(p) + vec3(0, 0, 1)), blend.z);
    return mix(mix(square.x, square.y, blend.x), mix(square.z, square.w, blend.x), blend.y);
}
