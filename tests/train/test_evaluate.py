import json
import statistics
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from core.api import load_model
from core.models.checkpoint import write_card
from tests import layouts
from train.__main__ import main
from train.data.base import Sample


def evaluate(model, data, *options):
    return main(["evaluate", str(model.name), "--data", str(data), *map(str, options)])


def test_json_saved_files_and_the_card(toy, tmp_path, capsys):
    """To the toy, every infrared picture is nearest the greyest colour: so b, then a."""
    for who, colour in (("a", "red"), ("b", "rosybrown")):
        for sensor in ("colour", "thermal"):
            (folder := tmp_path / "test" / sensor / who).mkdir(parents=True)
            Image.new("RGB", (20, 40), colour).save(folder / "0.png")
    layouts.write(tmp_path / "test/descriptions.json", '{"a": ["red"], "b": ["gray", "darkred"]}')
    assert evaluate(toy, tmp_path, "--task", "infrared", "--json", "--save", tmp_path / "saved", "--record") == 0
    expected = {"rank1": 50, "rank5": 100, "rank10": 100, "mAP": 75, "mINP": 75, "queries": 2, "gallery": 2}
    assert json.loads(capsys.readouterr().out) == expected | {"protocol": "2 people, test split, infrared to visible"}
    items = json.loads((tmp_path / "saved/items.json").read_text())
    assert [item["path"] for item in items["gallery"]] == ["test/colour/a/0.png", "test/colour/b/0.png"]
    assert np.load(tmp_path / "saved/rankings.npy").tolist() == [[[1, 0], [1, 0]]]
    assert np.load(tmp_path / "saved/embeddings.npz")["gallery"][0] == pytest.approx([1, 0, 0], abs=0.02)

    for _ in range(2):
        assert evaluate(toy, tmp_path, "--record") == 0
    assert "description to visible: 3 queries, 2 gallery pictures\nRank-1 66.67" in capsys.readouterr().out
    recorded = load_model(toy.name)
    assert [entry["cmc"][0] for entry in recorded.card["scores"]] == [50, 66.67]
    assert recorded.fingerprint == toy.fingerprint


@pytest.mark.parametrize(
    ("layout", "protocol", "paper"),
    [
        ("sysu", "all-search, single-shot, infrared to visible, mean of 10 trials: 18 queries, 11 gallery", "54.62"),
        ("regdb", "trial 1, infrared to visible: 6 queries, 6 gallery", "77.84"),
        ("llcm", "infrared to visible, mean of 10 trials: 12 queries, 6 gallery", None),
    ],
)
def test_defaults_and_the_papers_figure(toy, tmp_path, capsys, layout, protocol, paper):
    assert evaluate(toy, getattr(layouts, layout)(tmp_path)) == 0
    printed = capsys.readouterr().out
    assert protocol in printed
    assert f"The paper: Rank-1 {paper}" in printed if paper else "paper" not in printed


def test_another_trial_than_the_models_own_is_refused(toy, tmp_path, capsys):
    write_card(Path(toy.name), toy.card | {"trained_on": {"data_set": "RegDB", "splits": ["train"], "trial": 3}})
    assert evaluate(toy, layouts.regdb(tmp_path)) == 1
    assert "--trial 3" in capsys.readouterr().err
    assert evaluate(toy, tmp_path, "--trial", 3) == 0


def test_a_task_that_the_model_lacks_is_refused(people, capsys):
    assert evaluate(load_model("joint-modality"), people, "--task", "text") == 1
    assert "has no text task" in capsys.readouterr().err


def test_training_data_is_read_as_cameras_save_it(tmp_path):
    ramp = np.tile(np.arange(0, 256, 8, dtype=np.uint16), (64, 1))
    Image.fromarray(ramp * 20 + 7000).save(tmp_path / "counts.png")
    loaded = np.asarray(Sample(tmp_path / "counts.png", "a", "thermal").load())
    assert abs(loaded - ramp / 248 * 255).max() <= 1


def test_one_command_trains_and_scores_regdbs_ten_trials(out, capsys):
    data = layouts.regdb(out / "data")
    arguments = layouts.fitting(data, out / "runs", "epochs=1", "steps_per_epoch=1", recipe="regdb", command="trials")
    assert main(arguments) == 0
    printed, summary = capsys.readouterr().out, json.loads((out / "runs/trials.json").read_text())
    assert list(summary) == ["infrared-to-visible", "visible-to-infrared"]
    for direction, result in summary.items():
        aps = [trial["mAP"] for trial in result["trials"]]
        assert f"mAP {statistics.mean(aps):.2f} +- {statistics.stdev(aps):.2f}" in printed
        assert evaluate(load_model(out / "runs/trial-10"), data, "--trial", 10, "--direction", direction, "--json") == 0
        assert (len(aps), json.loads(capsys.readouterr().out)["mAP"]) == (10, aps[-1])
