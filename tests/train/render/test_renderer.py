"""The pictures themselves."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.ndimage import binary_erosion

from train.render import scene
from train.render.materials import Surface
from train.render.person import invent
from train.render.renderer import Renderer
from train.render.sensors import COLOUR, NEAR_INFRARED, SENSORS, THERMAL

GARMENTS = (Surface.TOP, Surface.TROUSERS, Surface.SHOE, Surface.HAT, Surface.BAG)


@pytest.mark.parametrize("faults", [False, True])
@pytest.mark.parametrize(("sensor", "mode"), [(COLOUR, "RGB"), (NEAR_INFRARED, "L"), (THERMAL, "L")])
def test_size_and_mode(renderer: Renderer, sensor: str, mode: str, faults: bool) -> None:
    picture = renderer.shoot(invent(1), sensor, 0, faults)
    assert (picture.size, picture.mode) == ((128, 256), mode)
    assert np.asarray(picture).std() > 10


def test_a_picture_does_not_depend_on_what_was_drawn_before(renderer: Renderer) -> None:
    shots = [(invent(number), sensor, n) for number in (2, 4) for sensor in SENSORS for n in (0, 5)]
    pictures = [renderer.shoot(*shot).tobytes() for shot in shots]
    another = Renderer()
    assert [another.shoot(*shot).tobytes() for shot in reversed(shots)] == pictures[::-1]
    assert renderer.shoot(*shots[0]).tobytes() == pictures[0]
    assert len(set(pictures)) == len(shots)


@pytest.mark.parametrize("sensor", SENSORS)
def test_faults_spoil_the_same_shot(renderer: Renderer, sensor: str) -> None:
    clean, spoilt = (np.asarray(renderer.shoot(invent(3), sensor, 1, faults)).ravel() for faults in (False, True))
    assert 0.9 < np.corrcoef(clean, spoilt)[0, 1] < 0.9999


def test_bad_arguments_are_named(renderer: Renderer) -> None:
    with pytest.raises(ValueError, match="unknown sensor 'visible'"):
        renderer.shoot(invent(0), "visible", 0)
    with pytest.raises(ValueError, match="numbered from 0"):
        renderer.shoot(invent(0), COLOUR, -1)


@pytest.mark.parametrize(("colour", "channel"), [("red", 0), ("green", 1), ("blue", 2)])
def test_a_top_has_the_colour_that_is_named(renderer: Renderer, colour: str, channel: int) -> None:
    person = replace(invent(4), top_colour=colour)
    top = renderer.label(person, COLOUR, 0) == Surface.TOP
    assert top.mean() > 0.05
    assert np.median(np.asarray(renderer.shoot(person, COLOUR, 0))[top], axis=0).argmax() == channel


def test_lettering_shows_from_the_front_only(renderer: Renderer) -> None:
    plain = replace(invent(4), top="t-shirt", top_colour="black", pattern="plain", motif="", pattern_colour="white")
    lettered = replace(plain, pattern="lettering", motif="GOOD DAY")

    def changed_pixels(n: int) -> int:
        before, after = (np.asarray(renderer.shoot(person, COLOUR, n, False), int) for person in (plain, lettered))
        return int((abs(after - before).max(axis=2) > 60).sum())

    assert changed_pixels(0) > 60
    assert changed_pixels(1) == 0


def smallest_gap_to_skin(picture: np.ndarray, labels: np.ndarray) -> float:
    """The grey levels between typical skin and the garment pixels nearest to it, away from blurred outlines."""
    skin = picture[binary_erosion(labels == Surface.SKIN)]
    if len(skin) < 40:
        return np.inf
    gaps = [np.inf]
    for garment in GARMENTS:
        cloth = picture[binary_erosion(labels == garment, iterations=3)]
        if len(cloth) >= 40:
            gaps.append(np.percentile(abs(cloth - np.percentile(skin, 70)), 10))
    return min(gaps)


@pytest.mark.parametrize("sensor", [NEAR_INFRARED, THERMAL])
def test_no_garment_looks_like_skin_in_infrared(renderer: Renderer, sensor: str) -> None:
    measured = 0
    for number in range(7_000_000, 7_000_040):
        person, n = invent(number), number % 3
        labels = renderer.label(person, sensor, n)
        clean, spoilt = (np.asarray(renderer.shoot(person, sensor, n, faults), float) for faults in (False, True))
        gap = smallest_gap_to_skin(clean, labels)
        assert gap > 20, person
        assert smallest_gap_to_skin(spoilt, labels) > 12, person
        measured += gap < np.inf
    assert measured > 30


@pytest.mark.parametrize("strength", [0.2, 30])
def test_no_lamp_is_dim_or_bright_enough_to_hide_clothes(
    renderer: Renderer, monkeypatch: pytest.MonkeyPatch, strength: float
) -> None:
    usual = scene.choose_lighting
    monkeypatch.setattr(scene, "choose_lighting", lambda *args: replace(usual(*args), direct=np.full(3, strength)))
    for number in range(8):
        shot = (replace(invent(number), beard=False), NEAR_INFRARED, 0)
        picture = np.asarray(renderer.shoot(*shot, faults=False), float)
        assert smallest_gap_to_skin(picture, renderer.label(*shot)) > 15


def test_thermal_has_a_dark_background_mid_grey_clothes_and_bright_skin(renderer: Renderer) -> None:
    shots = [(invent(number), THERMAL, 0) for number in range(6)]
    pictures = np.array([renderer.shoot(*shot, faults=False) for shot in shots])
    labels = np.array([renderer.label(*shot) for shot in shots])
    assert np.median(pictures[labels == Surface.GROUND]) < 35
    assert 45 < np.median(pictures[labels == Surface.TOP]) < 130
    assert np.median(pictures[labels == Surface.SKIN]) > 150
