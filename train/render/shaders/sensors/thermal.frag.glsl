// Heat. Surfaces give off less of it at a grazing angle, so outlines look cool.

void main() {
    Point point = read_point();
    out_colour = infrared_grey(point, point.albedo.r * (1.0 - 0.5 * point.grazing));
}
