// Daylight, sometimes through leaves.

uniform float dapple;

void main() {
    Point point = read_point();
    float leaves = noise(vec3(in_shadow_map(point).xy * 5.0, towards_light.x * 99.0));
    vec3 light = reflected(point, 1.0 - dapple * smoothstep(0.45, 0.6, leaves));
    out_colour = vec4(pow(light, vec3(0.47)), 1);
}
