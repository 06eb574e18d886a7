// Writes depth alone, for what has not been cut away.

in vec4 edges;

void main() {
    if (any(lessThan(edges, vec4(0)))) discard;
}
