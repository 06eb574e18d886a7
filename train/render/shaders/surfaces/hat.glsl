// The crown of a hat. Here `at` is measured from the centre of its rim.

uniform bool panelled;
uniform bool ribbed;
uniform float cuff_top;  // the height of a cuff that shades this crown, or 0

void decorate(inout Finish finish) {
    float angle = atan(at.x, at.z);
    finish.shade = 0.85 + 0.25 * noise(at * 60.0 + seed);
    finish.relief = 0.005 * noise(at * 28.0 + seed);
    if (panelled) {
        float to_seam = abs(sin(angle * 3.0)) * length(at.xz) / 3.0;
        finish.shade *= 1.0 - 0.35 * line(to_seam, 0.002);
        finish.relief += 0.025 * sqrt(to_seam);
    }
    if (ribbed) finish.shade *= 0.88 + 0.16 * sin(angle * 30.0);
    if (cuff_top > 0.0) finish.shade *= 0.4 + 0.55 * smoothstep(cuff_top, cuff_top + 0.016, at.y);
    finish.warmth = 1.15 - 4.0 * at.y;
}
