"""`python -m train render`."""

import json
import subprocess
import sys
from pathlib import Path

import moderngl
import pytest
from PIL import Image

from train.__main__ import main
from train.data import recognise
from train.render.describe import describe
from train.render.person import Person, invent
from train.render.renderer import Renderer
from train.render.splits import choose_numbers
from train.render.wide.people import invent_wide


def render(out: Path, options: str) -> int:
    return main(["render", str(out), *options.split()])


def descriptions(split: Path) -> dict[str, list[str]]:
    return json.loads((split / "descriptions.json").read_text())


def test_layout_then_resuming_and_adding(tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> None:
    assert render(tmp_path, "--people 1 --first 5") == 0
    printed = capsys.readouterr()
    assert printed.out == "" and "1/1" in printed.err
    train = tmp_path / "train"
    counts = {"colour": 6, "near-infrared": 4, "thermal": 3}
    pictures = {train / sensor / "5" / f"{n}.jpg" for sensor, count in counts.items() for n in range(count)}
    assert set(train.glob("*/*/*")) == pictures
    with Image.open(train / "thermal/5/0.jpg") as picture:
        assert (picture.format, picture.size, picture.mode) == ("JPEG", (128, 256), "L")

    kept, lost = train / "colour/5/0.jpg", train / "colour/5/1.jpg"
    written_at, content = kept.stat().st_mtime_ns, lost.read_bytes()
    lost.unlink()
    assert render(tmp_path, "--people 1 --first 5") == 0
    assert (kept.stat().st_mtime_ns, lost.read_bytes()) == (written_at, content)

    assert render(tmp_path, "--people 1 --first 9") == 0
    assert descriptions(train) == {str(i): [describe(invent(i), 0), describe(invent(i), 1)] for i in (5, 9)}
    training = recognise(tmp_path).training("infrared")
    assert (len(training.samples), training.rendered) == (26, True)


def test_a_number_keeps_its_style(tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> None:
    assert render(tmp_path, "--people 1 --style wide") == 0
    assert descriptions(tmp_path / "train") == {"0": [describe(invent_wide(0), n) for n in (0, 1)]}
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.j*")}
    assert render(tmp_path, "--people 2") == 1
    assert "person 0 in the wide style" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.j*")} == before
    assert render(tmp_path, "--people 1 --first 1") == 0
    assert recognise(tmp_path).training("text").styles == {"0": "wide", "1": "basic"}


def test_an_interrupted_run_describes_the_people_it_finished(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    def shoot(self: Renderer, person: Person, sensor: str, n: int) -> Image.Image:
        if person.number == 2:
            raise KeyboardInterrupt
        return Image.new("L", (128, 256))

    monkeypatch.setattr(Renderer, "shoot", shoot)
    assert render(tmp_path, "--people 5") == 130
    assert list(descriptions(tmp_path / "train")) == ["0", "1"]


def test_default_numbers_keep_the_splits_and_the_demo_apart(tmp_path: Path) -> None:
    train, val, test = (choose_numbers(tmp_path, split, 1_000_000) for split in ("train", "val", "test"))
    assert train[-1] < 7_000_000
    assert val[0] > 7_000_999
    assert test[0] > val[-1]
    assert choose_numbers(tmp_path, "train", 1, first=6_999_999) == range(6_999_999, 7_000_000)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("--people 1 --first 7000000", "never trained on"),
        ("--people 2 --first 6999999", "never trained on"),
        ("--people 0", "--people must be at least 1"),
        ("--people 1 --first -1", "--first must be at least 0"),
        ("--people 5 --first 10", "Person 12 is already in"),
        ("--people 5 --first 10 --split test", "Person 12 is already in"),
    ],
)
def test_refusals(tmp_path: Path, capsys: pytest.CaptureFixture[str], options: str, complaint: str) -> None:
    (tmp_path / "val/colour/12").mkdir(parents=True)
    assert render(tmp_path, options) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert complaint in line
    assert [path.name for path in tmp_path.iterdir()] == ["val"]


def test_damaged_descriptions_are_not_overwritten(tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> None:
    path = tmp_path / "train/descriptions.json"
    path.parent.mkdir()
    path.write_text("{")
    assert render(tmp_path, "--people 1") == 1
    assert "not a JSON object" in capsys.readouterr().err
    assert path.read_text() == "{"


@pytest.mark.parametrize("package", ["moderngl", "anny"])
def test_a_missing_extra_gives_one_line(tmp_path: Path, package: str) -> None:
    code = f"import sys; sys.modules['{package}'] = None; from train.__main__ import main; sys.exit(main())"
    command = [sys.executable, "-c", code, "render", str(tmp_path), "--people", "1"]
    result = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True)
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert 'pip install ".[render]"' in line


def test_missing_egl_gives_one_line(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    def create_context(**settings: object) -> None:
        raise Exception("libEGL.so not loaded")

    monkeypatch.setattr(moderngl, "create_context", create_context)
    assert render(tmp_path, "--people 1") == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "libegl1" in line
    assert not list(tmp_path.iterdir())
