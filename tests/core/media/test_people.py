"""With the real detector."""

import pytest
from PIL import Image

from core.api import PasserbyError, find_people
from core.gallery import demo
from core.media.infrared import as_seen
from core.media.listing import list_files
from tests.toys import rendered, street


@pytest.mark.parametrize(
    ("sensor", "modality"), [("colour", "colour"), ("near-infrared", "infrared"), ("thermal", "infrared")]
)
def test_people_are_found_in_a_scene(sensor, modality):
    people = find_people(street((rendered("7000001", sensor), 60), (rendered("7000005", sensor), 400)))
    assert (people.framing, people.modality) == ("scene", modality)
    centres = sorted((crop.box.left + crop.box.right) / 2 for crop in people.crops)
    assert centres == pytest.approx([124, 464], abs=25)


@pytest.mark.parametrize("size", [(128, 256), (20, 50), (512, 1024)])
def test_a_crop_of_any_size_is_taken_whole(size):
    people = find_people(rendered("7000001", n=2).resize(size).crop((size[0] // 8, 0, size[0] * 7 // 8, size[1])))
    assert people.framing == "crop"
    assert people.largest().box.height == size[1]


def test_choices_override_the_guess():
    people = find_people(street((rendered("7000001"), 60)), framing="crop", modality="infrared")
    assert (str(people), people.largest().box) == ("an infrared crop", (0, 0, 640, 360))
    with pytest.raises(PasserbyError, match="colour, infrared"):
        find_people(rendered("7000001"), modality="thermal")


def test_an_empty_scene_says_so():
    with pytest.raises(PasserbyError, match="No person was found"):
        find_people(Image.new("RGB", (640, 480), "skyblue")).largest()


def test_every_demo_picture_gets_its_modality():
    with list_files([demo.PICTURES]) as listing:
        for file in listing.files:
            assert (as_seen(file.picture().image)[1] == "colour") == ("colour" in file.name), file
