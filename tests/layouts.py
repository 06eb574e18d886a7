"""The demo's rendered people, written small in each data set's layout."""

import json
from functools import cache

from core.gallery import demo
from tests import toys

TINY = ["size=[32,16]", "padding=2", "identities=2", "pictures=2", "steps_per_epoch=2", "epochs=2"]
TINY_TEXT = ["size=[32,16]", "parts=2", "width=16", "bert_layers=2", "batch=4", "steps_per_epoch=2", "epochs=2"]


@cache
def _picture(person, sensor, n):
    shot = toys.rendered(str(7_000_000 + person), sensor, n % 4 if sensor == "colour" else 0)
    return shot.crop((n, n, 128, 256)).resize((32, 64))


def put(path, person, sensor="colour", n=0):
    path.parent.mkdir(parents=True, exist_ok=True)
    _picture(person, sensor, n).save(path)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def folder(root, **splits):
    """Each split is a range of people, who have 2 colour pictures, 1 near-infrared, 1 thermal and a description."""
    for split, people in (splits or {"train": range(4), "val": range(4, 7), "test": range(7, 10)}).items():
        for person in people:
            for sensor, n in (("colour", 0), ("colour", 1), ("near-infrared", 0), ("thermal", 0)):
                put(root / split / sensor / str(person) / f"{n}.jpg", person, sensor, n)
        write(root / split / "descriptions.json", json.dumps({str(person): ["red"] for person in people}))
    return root


def sysu(root, pictures=3):
    for split, people in {"train": [1, 2, 3], "val": [4, 5], "test": [10, 6, 7]}.items():
        write(root / f"exp/{split}_id.txt", ",".join(map(str, people)) + "\r\n")
        for person in people:
            for camera in range(1, 7):
                for n in range(pictures * ((person, camera) != (7, 1))):  # not every camera saw everyone
                    sensor = "near-infrared" if camera in (3, 6) else "colour"
                    put(root / f"cam{camera}/{person:04d}/{n + 1:04d}.jpg", person, sensor, n)
    return root


def regdb(root):
    """Six people. Trial t trains on t, t + 1 and t + 2, round the six."""
    for kind, sensor in (("Visible", "colour"), ("Thermal", "thermal")):
        for person in range(6):
            for n in range(2):
                put(root / f"{kind}/{person}/a person_{n}.bmp", person, sensor, n)
        for trial in range(1, 11):
            for split, first in (("train", trial), ("test", trial + 3)):
                people = [(first + i) % 6 for i in range(3)][:: 1 if kind == "Visible" else -1]
                lines = [f"{kind}/{p}/a person_{n}.bmp {label}\n" for label, p in enumerate(people) for n in range(2)]
                write(root / f"idx/{split}_{kind.lower()}_{trial}.txt", "".join(lines))
    return root


def llcm(root):
    write(root / "idx/test_id.txt", "5,6,7")
    for kind, sensor in (("vis", "colour"), ("nir", "near-infrared")):
        lines = [(f"{kind}/{person:04d}/{n}.jpg", person, n) for person in range(3) for n in range(2)]
        for path, person, n in lines:
            put(root / path, person, sensor, n)
        write(root / f"idx/train_{kind}.txt", "".join(f"{path} {person}\n" for path, person, _ in lines))
        for person in (5, 6, 7):
            for camera in (1, 9):
                for n in range(2):
                    put(root / f"test_{kind}/cam{camera}/{person:04d}/{n}.jpg", person, sensor, n)
    return root


def pedes(root, file="reid_raw.json"):
    """People with 2 pictures each, and ids with gaps. ICFG-PEDES has one caption a picture and no validation."""
    icfg, records = file.startswith("ICFG"), []
    for person, split in enumerate(["train"] * 4 + ["val"] * 2 + ["test"] * 2):
        for n in range(0 if icfg and split == "val" else 2):
            put(root / "imgs" / (path := f"test_query/p{person}_s{n}.{('jpg', 'png', 'bmp')[person % 3]}"), person, n=n)
            captions = [f"{text} {n}" for text in demo.descriptions()[str(7_000_000 + person)][: 2 - icfg]]
            key = "img_path" if file == "data_captions.json" else "file_path"
            records.append({"split": split, "captions": captions, key: path, "processed_tokens": [], "id": 3 * person})
    write(root / file, json.dumps(records))
    return root


def fitting_text(data, out, *changes, recipe="cuhk-pedes"):
    return fitting(data, out, *changes, recipe=recipe, tiny=TINY_TEXT)


def fitting(data, out, *changes, recipe="infrared-strong", command="fit", tiny=TINY):
    """The arguments of a very short run."""
    settings = [word for change in (*tiny, *changes) for word in ("--set", change)]
    return [command, recipe, "--data", str(data), "--out", str(out), *settings]
