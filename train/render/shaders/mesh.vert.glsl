// Places a mesh in the world and projects it. parts.py explains the attributes.

uniform mat4 projection;
uniform mat4 placement;
uniform vec3 pattern_scale;

in vec3 in_position;
in vec3 in_normal;
in vec3 in_pattern;
in vec4 in_edges;
in vec2 in_cloth;

out vec3 world;
out vec3 normal;
out vec3 at;
out vec4 edges;
out vec2 cloth;

void main() {
    world = (placement * vec4(in_position, 1)).xyz;
    normal = mat3(placement) * in_normal;
    at = in_pattern * pattern_scale;
    edges = in_edges;
    cloth = in_cloth;
    gl_Position = projection * vec4(world, 1);
}
