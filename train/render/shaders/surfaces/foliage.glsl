// A bush: small leaves in larger clumps.

void decorate(inout Finish finish) {
    float leaf = noise(world * 34.0);
    float clump = noise(world * 7.0);
    finish.second = clump;
    finish.shade = 0.1 + 2.0 * leaf * leaf * (0.3 + clump);
    finish.relief = 0.03 * leaf + 0.15 * clump;
    finish.warmth = 0.5 + finish.shade;
}
