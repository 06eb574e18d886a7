// Skin, with a face painted on. Here `at` is the position on the unmorphed body, so the paint follows any face.

uniform float beard;  // 0 is clean-shaven, 1 a full beard
uniform float lipstick;
uniform float brow_thickness;
uniform float brow_height;
uniform float brow_arch;

const vec2 EYE = vec2(0.031, 1.545);
const float MOUTH_HEIGHT = 1.479;
const vec3 NOSE_TIP = vec3(0, 1.51, 0.165);

float eyebrows(float across) {
    float from_peak = across - 0.036;
    return line(at.y - brow_height + brow_arch * from_peak * from_peak, brow_thickness) * line(across - 0.034, 0.022);
}

float jaw(float across) {
    float to_sideburn = max(across - 0.04, 0.0);
    float below_cheeks = smoothstep(1.499, 1.489, at.y - 25.0 * to_sideburn * to_sideburn);
    return smoothstep(0.055, 0.075, at.z) * below_cheeks * smoothstep(1.42, 1.44, at.y);
}

void decorate(inout Finish finish) {
    float across = abs(at.x);
    vec2 from_eye = vec2(across, at.y) - EYE;
    float eye_distance = length(from_eye * vec2(0.45, 1));
    float eye = front() * line(eye_distance, 0.0055);
    float iris = eye * line(from_eye.x, 0.0065);
    float lips = front() * line(length(vec2(at.x / 2.8, at.y - MOUTH_HEIGHT)), 0.008);

    finish.second = max(0.9 * front() * eyebrows(across), beard * jaw(across) * (1.0 - lips));
    finish.hair = max(iris, smoothstep(0.4, 0.9, finish.second));
    finish.tint = mix(vec3(1), vec3(0.85, vec2(0.62 - 0.27 * lipstick)), lips);
    finish.tint = mix(finish.tint, vec3(1.0, 1.4, 1.7), eye);  // from the colour of skin towards white
    finish.shade = (0.92 + 0.14 * noise(at * 35.0)) * (1.0 - 0.22 * front() * line(eye_distance, 0.012));
    finish.shade *= 1.0 - 0.92 * iris;

    // The head is warmer than the limbs, except for the nose.
    float mottle = noise(at * 22.0 + flutter);
    finish.warmth = 0.25 + 0.5 * smoothstep(1.1, 1.42, at.y) + 0.35 * mottle - 0.5 * line(length(at - NOSE_TIP), 0.02);
}
