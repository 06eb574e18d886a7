"""The command line with the real models."""

import json
import os
import subprocess
import sys
import zipfile

import pytest

from core.cli import main
from core.gallery import demo
from core.paths import ROOT
from tests.toys import rendered, street, write_video

BLUE, RED = "7000001", "7000010"  # a blue shirt and a red hoodie


@pytest.fixture
def run(capsys):
    def run(*args):
        status = main(list(map(str, args)))
        return status, *capsys.readouterr()

    return run


def test_add_search_list_remove(run, tmp_path):
    frames = [street((rendered(BLUE), 40 + 20 * i)) for i in range(8)] + [street()] * 12
    video = write_video(tmp_path / "a.mp4", frames + [street((rendered(RED), 400 - 20 * i)) for i in range(8)], rate=4)
    (tmp_path / "bad.jpg").write_text("junk")
    rendered(RED, "near-infrared").save(tmp_path / "night.png")
    gallery = "--gallery", tmp_path / "gallery"

    status, out, err = run("add", *gallery, tmp_path / "bad.jpg", video)
    assert (status, out) == (1, "")
    assert f"Skipped {tmp_path / 'bad.jpg'}" in err
    assert "Added 1 colour video: 2 appearances." in err

    queries = "--text", "a red hoodie", "--image", tmp_path / "night.png", "--text", "a blue shirt"
    status, out, err = run("search", *gallery, *queries, "--json")
    red, night, blue = map(json.loads, out.splitlines())
    assert (status, red["query"], red["model"], len(night["hits"])) == (0, "a red hoodie", "general", 2)
    assert "night.png: an infrared crop" in err
    assert list(red["hits"][0]) == ["rank", "score", "source", "box", "time", "start", "end", "identity"]
    assert [(hits["hits"][0]["start"], hits["hits"][0]["source"]) for hits in (red, blue)] == [
        (5, str(video)),
        (0, str(video)),
    ]

    assert run("list", *gallery)[1].startswith(f"{video}\tcolour video\t2 appearances")
    assert run("remove", *gallery, video)[0] == 0
    assert run("search", *gallery, "--text", "red")[::2] == (
        1,
        "The gallery is empty. Add pictures or videos that show people.\n",
    )


def test_one_bad_query_does_not_stop_the_others(run):
    status, out, err = run("search", "--text", "", "--image", "gone.jpg", "--text", "a red hoodie", "--top", 3)
    assert (status, len(out.splitlines())) == (1, 4)
    assert f"{demo.PICTURES}!/" in out
    assert "description is empty" in err
    assert "gone.jpg: no such file" in err


def test_help_loads_no_model_library():
    shown = subprocess.run([sys.executable, "-X", "importtime", ROOT / "app.py", "-h"], capture_output=True, text=True)
    assert "--gallery" in shown.stdout
    assert not {"torch", "gradio", "numpy"} & set(shown.stderr.split())


def test_the_wheel_searches_away_from_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path, ROOT], check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site := tmp_path / "site")
    assert (site / "core/ui/style.css").exists()
    assert (site / "train/recipes/sysu-mm01.toml").exists()
    assert (site / "checkpoints/joint-modality/model.safetensors").exists()
    assert list(site.glob("train/render/shaders/*/*.glsl"))
    script = (
        "import pathlib, sys, core.paths; core.paths.cache_folder = pathlib.Path.cwd; import core.cli; "
        "status = core.cli.main(['search', '--text', 'a red hoodie']); sys.exit(status or 'train' in sys.modules)"
    )
    environment = os.environ | {"PYTHONPATH": str(site)}
    out = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment, text=True)
    assert out.count(f"{site}/assets/demo/people.zip!/") == 10
