"""The three kinds of camera, and the size of their pictures."""

COLOUR = "colour"
NEAR_INFRARED = "near-infrared"
THERMAL = "thermal"
SENSORS = (COLOUR, NEAR_INFRARED, THERMAL)

PICTURE_SIZE = (128, 256)  # width, height
PICTURES_PER_PERSON = (6, 4, 3)  # by sensor
