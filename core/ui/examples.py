"""Pictures of the demo's people to click on."""

from collections.abc import Sequence

from core.gallery import demo
from core.media.crops import Crop, Sensor
from core.ui import markup

NAMES = {"near-infrared": "Near-IR", "thermal": "Thermal", "colour": "Colour"}


def example_crops(sensors: Sequence[Sensor]) -> list[Crop]:
    """Each of another person."""
    return [demo.read_crop(demo.picture(*shot)) for shot in zip(demo.descriptions(), sensors, strict=False)]


def example_cards(crops: Sequence[Crop]) -> str:
    cards = (
        markup.card(i, crop, f"Example {i + 1}, {crop.sensor}", f"<small>{NAMES[crop.sensor]}</small>")
        for i, crop in enumerate(crops)
    )
    return '<p class="caption">Examples, of rendered people</p>' + markup.cards(cards, "strip")
