// Records the surface at each pixel, for the lighting pass.

uniform vec3 main_colour;
uniform vec3 second_colour;
uniform vec2 tone_range;
uniform float ink_strength;
uniform float gloss;
uniform float surface_number;
uniform bool infrared;
uniform bool thermal;

layout(location = 0) out vec4 out_albedo;  // square roots, which spend 8 bits better; then gloss
layout(location = 1) out vec4 out_normal;
layout(location = 2) out vec4 out_position;  // then the surface's number

// Tilts a normal by the slope of a height field (Mikkelsen, "Bump mapping unparametrized surfaces on the GPU").
vec3 bumped(vec3 n, float relief) {
    vec3 across = cross(dFdy(world), n);
    vec3 along = cross(n, dFdx(world));
    float area = dot(dFdx(world), across);
    return normalize((abs(area) + 1e-12) * n - sign(area) * (dFdx(relief) * across + dFdy(relief) * along));
}

void main() {
    float border = min(min(edges.x, edges.y), min(edges.z, edges.w));
    Finish finish = Finish(0.0, 1.0, vec3(1), 1.0, 0.0, border, 0.0, normalize(normal), vec4(0));
    decorate(finish);
    vec3 n = bumped(finish.normal, finish.relief);
    if (finish.border < 0.0) discard;
    if (!gl_FrontFacing) {  // the inside of a sleeve or a skirt
        n = -n;
        finish.shade *= 0.5;
    }

    vec3 dye = mix(main_colour, second_colour, finish.second);
    vec3 ink = infrared ? vec3(pow(dot(finish.ink.rgb, vec3(0.6, 0.3, 0.1)), 1.6)) : pow(finish.ink.rgb, vec3(2.2));
    if (finish.ink.a > 0.0) dye = mix(dye, ink, finish.ink.a * ink_strength);
    vec3 albedo = dye * (thermal ? finish.warmth : finish.shade);
    // Infrared needs one channel, so the other two carry the range of tones.py.
    albedo = infrared ? vec3(albedo.r, tone_range * (1.0 - 0.7 * finish.hair)) : albedo * finish.tint;
    out_albedo = vec4(sqrt(max(albedo, 0.0)), gloss);
    out_normal = vec4(n * 0.5 + 0.5, 1);
    out_position = vec4(world, surface_number);
}
