import json
import shutil

import pytest

from core import hub
from core.api import PasserbyError, load_model
from core.models.checkpoint import read_checkpoint, write_checkpoint
from core.paths import CHECKPOINTS


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(CHECKPOINTS / "general", tmp_path / "copy")


def edit(folder, **changes):
    card = folder / "card.json"
    card.write_text(json.dumps(json.loads(card.read_text()) | changes))


def test_a_folder_or_a_repository_loads_like_a_name(copy, monkeypatch):
    edit(copy, command="another wording, the same vectors")
    monkeypatch.setattr(hub, "hf_hub_download", lambda repo, name, **_: copy / name)
    assert load_model(copy).fingerprint == load_model("someone/model").fingerprint == load_model().fingerprint


def test_another_revision_of_the_base_is_another_fingerprint(copy):
    edit(copy, base={"repo": "google/siglip2-base-patch16-224", "revision": "other"})
    assert load_model(copy).fingerprint != load_model().fingerprint


@pytest.mark.parametrize(("change", "said"), [({"format": 99}, "newer"), ({"architecture": "x"}, "does not know")])
def test_a_checkpoint_from_the_future_is_refused(copy, change, said):
    edit(copy, **change)
    with pytest.raises(PasserbyError, match=said):
        load_model(copy)


def test_damaged_and_unknown_models_are_refused(copy):
    (copy / "model.safetensors").write_bytes(b"junk")
    with pytest.raises(PasserbyError, match="not a whole checkpoint"):
        load_model(copy)
    with pytest.raises(PasserbyError, match="Name esfe-isn, general, joint-modality"):
        load_model("genral")


def test_a_failed_download_is_a_plain_message(monkeypatch):
    def fail(*_, **__):
        raise ConnectionError("no route")

    monkeypatch.setattr(hub, "hf_hub_download", fail)
    with pytest.raises(PasserbyError, match=r"Could not download a/b .*no route"):
        hub.download("a/b", ["config.json"])


def test_one_flipped_bit_or_a_missing_tensor_is_refused_by_name(copy):
    whole = read_checkpoint(copy, "copy")
    write_checkpoint(copy, whole.card, whole.tensors)
    weights = bytearray((copy / "model.safetensors").read_bytes())
    weights[-9] ^= 1
    (copy / "model.safetensors").write_bytes(weights)
    with pytest.raises(PasserbyError, match=r"copy is damaged: .* checksum"):
        load_model(copy)
    write_checkpoint(copy, whole.card, {})
    with pytest.raises(PasserbyError, match=r"copy is damaged: .*bank"):
        load_model(copy)
