// A bag, with a zip and a base in its second colour.

void decorate(inout Finish finish) {
    float grain = noise(at * 16.0 + seed);
    finish.second = step(at.y, 0.04 * luck() - 0.13);
    finish.shade = (0.82 + 0.3 * grain) * (1.0 - 0.5 * line(at.y - 0.05, 0.004));
    finish.relief = 0.012 * grain;
    finish.warmth = 0.6 + 0.8 * grain;
}
