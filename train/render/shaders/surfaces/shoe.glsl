// The upper of a shoe: laces, a toe cap and a heel. Here `at` is measured from the ground below the ankle.

uniform bool sporty;

void decorate(inout Finish finish) {
    float instep = line(at.x, 0.018) * step(0.04, at.z) * step(at.z, 0.135) * step(0.045, at.y);
    float laces = instep * step(0.45, fract((at.z - at.y) * 38.0));
    float seams = line(at.z - 0.15, 0.003) + line(at.z + 0.4 * at.y - 0.01, 0.003);
    finish.second = laces * 0.8;
    finish.shade = (1.0 - 0.35 * instep * (1.0 - laces)) * (1.0 - 0.35 * seams);
    if (sporty && luck() < 0.5) finish.second = max(finish.second, 0.7 * step(at.z, -0.03) * step(0.06, at.y));
    finish.warmth = 0.7 + 5.0 * min(at.y, 0.1);
}
