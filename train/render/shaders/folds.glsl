// The folds, weave and hems that all clothes share.

// Returns how near the point is to the ridge of a crease, from 0 to 1.
float add_folds(inout Finish finish) {
    float air_gap = cloth.x;
    float creasing = cloth.y;
    vec3 p = at + seed + flutter * 0.03;
    float wander = noise(p * 8.0);

    // Long folds hang down and fan out; short creases run round the limbs.
    float fan = (at.y - 1.0) * at.x * 60.0 * (luck() - 0.3);
    float hang = noise(p * vec3(22, 3.5, 22) + vec3(wander * 1.4 + fan, 0, 0));
    float slant = wander * 2.5 + (abs(at.x) + at.z) * 15.0;
    float crease = 1.0 - length(vec2(2.0 * noise(p * vec3(9, 24, 9) + vec3(0, slant, 0)) - 1.0, 0.15));

    float looseness = 0.5 + 0.5 * smoothstep(0.0, 0.02, air_gap);
    float weave = 0.94 + 0.12 * hash(floor(at * 200.0));
    float stitching = line(finish.border - 0.02, 0.003);
    finish.relief = looseness * (0.016 * hang + 0.012 * crease * creasing * (0.2 + wander));
    finish.shade = (0.8 + 0.28 * hang + 0.3 * (crease - 0.6) * creasing) * weave * (1.0 - 0.2 * stitching);

    // Cloth is warm where it touches the body, and cold on ridges and where it hangs free.
    finish.warmth = 1.12 - 7.0 * min(air_gap, 0.05) - 36.0 * (finish.relief - 0.009) + 0.4 * (wander - 0.5);
    finish.warmth *= 1.0 - 0.3 * smoothstep(0.03, 0.01, finish.border);
    return crease;
}
