// Small plain things: collars, straps, soles and frames.

void decorate(inout Finish finish) {
    float grain = noise(at * 16.0 + seed);
    finish.shade = 0.8 + 0.25 * grain;
    finish.relief = 0.008 * grain;
    finish.warmth = 0.7 + 0.4 * grain;
}
