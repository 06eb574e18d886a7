"""Dressed and posed figures, before any pixel is drawn."""

import numpy as np
import pytest

from train.render import person as people
from train.render import tones
from train.render.camera import open_shot
from train.render.chance import stream
from train.render.figure import Figure, dress
from train.render.materials import Surface
from train.render.motifs import TILE_SIZE, TILES, draw_tiles
from train.render.pose import pose
from train.render.scene import set_scene
from train.render.sensors import COLOUR, NEAR_INFRARED, THERMAL


@pytest.fixture(scope="module")
def figures() -> list[Figure]:
    return [dress(people.invent(number)) for number in range(60)]


def test_the_sample_wears_the_whole_wardrobe(figures: list[Figure]) -> None:
    wardrobe = {
        "top": people.TOPS["female"],
        "bottom": people.BOTTOMS["female"],
        "shoes": people.SHOES,
        "hat": people.HATS,
        "bag": people.BAGS["female"],
    }
    for kind, cuts in wardrobe.items():
        assert {getattr(figure.person, kind) for figure in figures} - {""} == set(cuts) - {""}


@pytest.mark.parametrize("sensor", [NEAR_INFRARED, THERMAL])
def test_nothing_worn_can_take_a_tone_of_skin(figures: list[Figure], sensor: str) -> None:
    skin = tones.NEAR_INFRARED_SKIN if sensor == NEAR_INFRARED else tones.THERMAL_SKIN
    for figure in figures:
        for part in pose(figure, stream(figure.person.number, "test")):
            tone_range = part.material.looks[sensor].tone_range
            if part.material.surface is Surface.SKIN:
                assert tone_range == skin
            elif part.material.surface is not Surface.HAIR:
                assert max(tone_range.darkest - skin.lightest, skin.darkest - tone_range.lightest) > 0.099


def test_the_trunk_and_hips_have_no_skin_to_show(figures: list[Figure]) -> None:
    for figure in figures:
        (skin,) = (part for part in figure.outfit.parts if part.material.surface is Surface.SKIN)
        x, y, _, bare = skin.texture[:, :4].T
        assert not np.any((bare > 0) & (abs(x) < 0.1) & (y > 0.74) & (y < 1.24)), figure.person


def test_a_posed_figure_stands_on_the_ground_at_about_its_height(figures: list[Figure]) -> None:
    for figure in figures:
        points = np.concatenate([part.vertices for part in pose(figure, stream(figure.person.number, "test"))])
        assert np.isfinite(points).all()
        assert points[:, 1].min() == pytest.approx(0, abs=1e-6)
        assert points[:, 1].max() == pytest.approx(figure.person.height, abs=0.13)


def test_faces_differ_in_shape(figures: list[Figure]) -> None:
    skins = [figure.outfit.body.skin for figure in figures]
    faces = np.array([skin.vertices[(skin.landmarks[:, 1] > 1.44) & (skin.landmarks[:, 2] > 0.08)] for skin in skins])
    faces -= faces.mean(axis=1, keepdims=True)
    for i, face in enumerate(faces[1:], 1):
        assert np.linalg.norm(faces[:i] - face, axis=2).mean(axis=1).min() > 0.001


def test_the_first_colour_views_show_front_back_and_side_with_nobody_else(figures: list[Figure]) -> None:
    for n, heading in enumerate([0, 180, 90]):
        assert all(abs(open_shot(number, COLOUR, n)[2] - heading) < 20 for number in range(50))
    assert all(len(set_scene(figure, COLOUR, n).actors) == 1 for figure in figures[:8] for n in range(4))


def test_every_motif_is_drawn_and_stays_inside_its_tile() -> None:
    tiles = np.asarray(draw_tiles()).reshape(len(TILES), TILE_SIZE, TILE_SIZE)
    for name, tile in zip(TILES, tiles, strict=True):
        assert tile.mean() > 10, name
        assert tile.sum() == tile[3:-3, 3:-3].sum(), name
