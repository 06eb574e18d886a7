// Strands that gather into locks and fray at the ends.

void decorate(inout Finish finish) {
    float strand = noise(at * vec3(150, 14, 70) + seed);
    float lock = noise(at * vec3(45, 9, 30) + seed);
    finish.border -= 0.012 * strand - 0.003;
    finish.shade = 0.45 + 0.65 * strand + 0.45 * lock;
    finish.relief = 0.002 * strand + 0.007 * lock;
    finish.warmth = 0.65 + 0.7 * lock;
}
