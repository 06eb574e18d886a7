// A lamp beside the lens, which fades quickly behind the person.

void main() {
    Point point = read_point();
    float falloff = min(pow(length(eye) / length(eye - point.position), 3.0), 1.6);
    float light = reflected(point, falloff).r;
    // A narrow tone range flattens shading, so it gets a steeper curve to make up for that.
    float range = point.albedo.b - point.albedo.g;
    out_colour = infrared_grey(point, pow(light, mix(2.4, 0.6, range)));
}
