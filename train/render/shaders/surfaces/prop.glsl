// Painted street furniture.

void decorate(inout Finish finish) {
    float stain = noise(at * 9.0 + seed);
    finish.shade = 0.85 + 0.22 * stain;
    finish.warmth = 0.85 + 0.3 * stain;
}
