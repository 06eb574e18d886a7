// What every file in sensors/ can use: the surface at this pixel, and the light that it reflects.

#include "noise.glsl"

uniform sampler2D albedos;
uniform sampler2D normals;
uniform sampler2D positions;
uniform sampler2DShadow shadows;

uniform vec3 eye;
uniform vec3 towards_light;
uniform mat4 light_projection;
uniform vec3 direct;
uniform vec3 ambient;
uniform float shadow_softness;
uniform float gain;
uniform float gamma;

out vec4 out_colour;

const int TAPS = 5;
const float GOLDEN_ANGLE = 2.4;
const float OCCLUSION_PIXELS = 30.0;

struct Point {
    vec3 albedo;  // in infrared: the brightness, then the two ends of the tone range
    float gloss;
    vec3 position;
    vec3 normal;
    vec3 towards_eye;
    float grazing;  // 0 where the surface faces the camera, 1 at its outline
};

Point read_point() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 stored = texelFetch(albedos, pixel, 0);
    vec3 position = texelFetch(positions, pixel, 0).xyz;
    vec3 normal = normalize(texelFetch(normals, pixel, 0).xyz * 2.0 - 1.0);
    vec3 towards_eye = normalize(eye - position);
    float grazing = pow(1.0 - clamp(dot(normal, towards_eye), 0.0, 0.999), 3.0);
    return Point(stored.rgb * stored.rgb, stored.a, position, normal, towards_eye, grazing);
}

// A point on a spiral in the unit disc. The four pixels that are averaged into one share the spiral out.
vec2 tap(int i) {
    ivec2 in_block = ivec2(gl_FragCoord.xy) & 1;
    float turn = float(i * 4 + in_block.x + 2 * in_block.y);
    return vec2(cos(turn * GOLDEN_ANGLE), sin(turn * GOLDEN_ANGLE)) * (turn + 2.0) / float(TAPS * 4 + 1);
}

vec3 in_shadow_map(Point point) {
    return (light_projection * vec4(point.position + point.normal * 0.016, 1)).xyz * 0.5 + 0.5;
}

// The share of the direct light that reaches the point.
float unshadowed(Point point) {
    vec3 centre = in_shadow_map(point);
    float depth = centre.z - 0.0004 - shadow_softness * 0.06;
    float lit = 0.0;
    for (int i = 0; i < TAPS; i++) lit += texture(shadows, vec3(centre.xy + tap(i) * shadow_softness, depth));
    bool off_the_map = max(abs(centre.x - 0.5), abs(centre.y - 0.5)) > 0.47 || centre.z > 1.0;
    return off_the_map ? 1.0 : lit / float(TAPS);
}

// The share of the ambient light that nearby surfaces let through.
float unoccluded(Point point) {
    float blocked = 0.0;
    for (int i = 0; i < TAPS; i++) {
        ivec2 pixel = ivec2(gl_FragCoord.xy) + ivec2(tap(i) * OCCLUSION_PIXELS);
        pixel = clamp(pixel, ivec2(0), textureSize(positions, 0) - 1);
        vec3 offset = texelFetch(positions, pixel, 0).xyz - point.position;
        float elevation = dot(offset, point.normal) / (length(offset) + 0.004);
        blocked += max(elevation - 0.12, 0.0) / (1.0 + dot(offset, offset) * 30.0);
    }
    float underfoot = step(point.position.y, 0.005) * exp(-7.0 * dot(point.position.xz, point.position.xz));
    return max(1.0 - blocked * 0.55, 0.12) * (1.0 - 0.6 * underfoot);
}

// The light that the point sends to the camera, rolled off softly so that it stays below 1.
vec3 reflected(Point point, float direct_share) {
    vec3 beam = direct * direct_share * unshadowed(point);
    vec3 sky = ambient * (0.66 + 0.36 * point.normal.y) * unoccluded(point);
    float facing = max(dot(point.normal, towards_light) * 0.94 + 0.06, 0.0);
    float highlight = pow(max(dot(point.normal, normalize(towards_light + point.towards_eye)), 0.0), 24.0);

    vec3 light = point.albedo * (beam * facing + sky * (1.1 - 0.4 * point.grazing));
    light += sky * (0.003 + 0.03 * point.grazing);  // the sheen of fibres
    light += beam * highlight * point.gloss * 0.35;
    return light / pow(1.0 + light * light * light, vec3(1.0 / 3.0));
}

// The grey of an infrared pixel. Whatever the brightness, it lies inside the point's range: see tones.py.
vec4 infrared_grey(Point point, float brightness) {
    float tone = mix(point.albedo.g, point.albedo.b, clamp(brightness, 0.0, 1.0));
    return vec4(vec3(gain * pow(tone, gamma)), 1);
}
