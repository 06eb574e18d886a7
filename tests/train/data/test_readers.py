import random
import shutil

import pytest

from core.errors import PasserbyError
from tests import layouts
from train.data import recognise
from train.data.base import TO_INFRARED, Options


def identities(samples):
    return sorted({sample.identity for sample in samples})


def protocol(root, split="test", task="infrared", **options):
    return recognise(root).protocol(task, split, Options(**options))


@pytest.mark.parametrize(
    ("layout", "name", "people"),
    [
        ("sysu", "SYSU-MM01", "12345"),
        ("regdb", "RegDB", "123"),
        ("llcm", "LLCM", "012"),
        ("folder", "a folder", "0123"),
    ],
)
def test_each_layout_is_recognised_and_never_trains_or_validates_on_test_people(tmp_path, layout, name, people):
    data = recognise(getattr(layouts, layout)(tmp_path))
    training = data.training("infrared")
    assert data.name.startswith(name)
    assert identities(training.samples) == list(people)
    assert {sample.load().mode for sample in training.samples if sample.infrared} == {"L"}
    assert bool(training.validations) == (layout == "folder")
    seen = [*training.samples, *(query for protocol in training.validations for query in protocol.queries)]
    assert not set(identities(seen)) & set(identities(protocol(tmp_path).queries))


def test_sysu_can_hold_its_validation_people_out(tmp_path):
    training = recognise(layouts.sysu(tmp_path)).training("infrared", hold_out=True)
    assert identities(training.samples) == ["1", "2", "3"]
    assert identities(training.validations[0].queries) == ["4", "5"]


def test_sysu_draws_the_usual_galleries(tmp_path):
    default = protocol(layouts.sysu(tmp_path))
    assert (len(default.queries), {query.camera for query in default.queries}) == (18, {3, 6})
    assert len(default.galleries) == 10
    for trial, gallery in enumerate(default.galleries):
        random.seed(trial)
        folders = [tmp_path / f"cam{camera}/{person:04d}" for person in (6, 7, 10) for camera in (1, 2, 4, 5)]
        expected = [random.choice(sorted(folder.iterdir())) for folder in folders if folder.is_dir()]
        assert [sample.path for sample in gallery] == expected
    assert "54.62" in default.paper


def test_sysu_indoor_and_multi_shot(tmp_path):
    indoor = protocol(layouts.sysu(tmp_path, pictures=12), search="indoor", shots="multi")
    assert {sample.camera for sample in indoor.galleries[0]} == {1, 2}
    assert {len(set(gallery)) for gallery in indoor.galleries} == {5 * 10}
    assert indoor.galleries[0] != indoor.galleries[1]
    assert indoor.paper is None


def test_regdb_knows_people_by_folder_since_labels_restart(tmp_path):
    default = protocol(layouts.regdb(tmp_path))
    assert {query.sensor for query in default.queries} == {"thermal"}
    assert identities(default.queries) == identities(default.galleries[0]) == ["0", "4", "5"]
    other = protocol(tmp_path, trial=10, direction=TO_INFRARED)
    assert {query.sensor for query in other.queries} == {"colour"}
    assert identities(other.queries) == ["1", "2", "3"]


@pytest.mark.parametrize(("direction", "sensor"), [(None, "near-infrared"), (TO_INFRARED, "colour")])
def test_llcm_in_both_directions(tmp_path, direction, sensor):
    found = protocol(layouts.llcm(tmp_path), direction=direction)
    assert [query.sensor for query in found.queries] == [sensor] * 12
    assert [len(gallery) for gallery in found.galleries] == [6] * 10
    assert sensor not in {sample.sensor for sample in found.galleries[0]}


def test_a_folder_by_sensor_and_by_description(tmp_path):
    layouts.folder(tmp_path, test=range(3))
    for debris in ("test/colour/0/._0.jpg", "test/colour/0/Thumbs.db", "test/.DS_Store", "test/colour/.DS_Store"):
        layouts.write(tmp_path / debris, "junk")
    assert [len(part) for part in (protocol(tmp_path).queries, *protocol(tmp_path).galleries)] == [6, 6]
    assert [query.sensor for query in protocol(tmp_path, sensor="thermal").queries] == ["thermal"] * 3
    assert [query.text for query in protocol(tmp_path, task="text").queries] == ["red"] * 3


def test_people_count_as_rendered_only_if_all_are(tmp_path):
    data = recognise(layouts.folder(tmp_path, train=range(2)))
    assert not data.training("infrared").rendered
    layouts.write(tmp_path / "train/rendered.json", '{"0": "basic", "1": "basic"}')
    assert data.training("infrared").rendered
    layouts.put(tmp_path / "train/colour/neighbour/0.jpg", 5)
    assert not data.training("infrared").rendered


def test_a_reader_needs_only_the_split_that_is_asked_for(tmp_path):
    layouts.sysu(tmp_path)
    for name in ("train", "val"):
        (tmp_path / f"exp/{name}_id.txt").unlink()
    shutil.rmtree(tmp_path / "cam6")
    layouts.write(tmp_path / "exp/test_id.txt", "\ufeff6, 7,10,99,\n")
    assert len(protocol(tmp_path).queries) == 9
    with pytest.raises(PasserbyError, match=r"has no exp/train_id\.txt\. Expected: cam1"):
        recognise(tmp_path).training("infrared")


def test_a_wrong_folder_says_what_was_expected(tmp_path):
    with pytest.raises(PasserbyError, match=r"(?s)no known layout.*SYSU-MM01: cam1.*RegDB.*LLCM.*SPLIT/SENSOR"):
        recognise(tmp_path)
    layouts.regdb(tmp_path / "RegDB")
    with pytest.raises(PasserbyError, match=r"Did you mean .*RegDB\?"):
        recognise(tmp_path)
    with pytest.raises(PasserbyError, match="not a folder"):
        recognise(tmp_path / "RegDB.zip")
    (layouts.folder(tmp_path / "own") / "test/colour").rename(tmp_path / "own/test/rgb")
    with pytest.raises(PasserbyError, match="rgb is not named after a sensor"):
        protocol(tmp_path / "own")


@pytest.mark.parametrize(
    ("layout", "options", "message"),
    [
        ("sysu", {"trial": 2}, "--trial does not apply to SYSU-MM01"),
        ("sysu", {"direction": TO_INFRARED}, "one direction"),
        ("regdb", {"search": "indoor"}, "--search does not apply"),
        ("regdb", {"task": "text"}, "no text task"),
        ("llcm", {"split": "val"}, "no protocol for a val split"),
    ],
)
def test_an_option_that_means_nothing_is_refused(tmp_path, layout, options, message):
    with pytest.raises(PasserbyError, match=message):
        protocol(getattr(layouts, layout)(tmp_path), **options)
