"""The ranges of grey that keep skin apart from clothes in infrared pictures.

With no hue to go by, cloth in the tone of the skin makes a person look unclothed. So a material does not set its grey
directly. Its brightness after lighting, from 0 to 1, only chooses a place inside its range, and no range for clothes
touches the one for skin: no light, shadow or pattern can close the gap. Exposure and camera faults come afterwards
and keep the order of tones, and they are too mild to burn skin and light cloth out together.
"""

from typing import NamedTuple


class ToneRange(NamedTuple):
    darkest: float
    lightest: float


ANY_TONE = ToneRange(0.0, 1.0)  # hair and scenery

NEAR_INFRARED_DARK_CLOTH = ToneRange(0.06, 0.33)
NEAR_INFRARED_SKIN = ToneRange(0.43, 0.62)
NEAR_INFRARED_LIGHT_CLOTH = ToneRange(0.72, 1.0)

THERMAL_CLOTH = ToneRange(0.03, 0.62)
THERMAL_SKIN = ToneRange(0.74, 1.0)
