"""The models, and the one loader for shipped, local and Hub checkpoints."""

from functools import lru_cache
from pathlib import Path

from core.errors import PasserbyError
from core.media.files import PathLike
from core.models.base import Model
from core.models.checkpoint import CARD, WEIGHTS, Checkpoint, locate, read_checkpoint
from core.models.esfe_isn.model import EsfeIsn
from core.models.general.model import General
from core.models.joint_modality.model import JointModality

DEFAULT = "general"
ARCHITECTURES: dict[str, type[Model]] = {"general": General, "esfe-isn": EsfeIsn, "joint-modality": JointModality}

ModelLike = Model | PathLike


def load_model(model: ModelLike = DEFAULT) -> Model:
    """A model by name, checkpoint folder or Hub repository id. Its networks load on first use, once a process."""
    if isinstance(model, Model):
        return model
    folder = locate(str(model))
    written = tuple(file.stat().st_mtime_ns for name in (CARD, WEIGHTS) for file in folder.glob(name))
    return _load(folder, str(model), written)


@lru_cache(maxsize=8)
def _load(folder: Path, name: str, written: tuple[int, ...]) -> Model:
    """`written` only keys the cache, so that a checkpoint saved anew is read anew."""
    return model_of(read_checkpoint(folder, name))


def model_of(checkpoint: Checkpoint) -> Model:
    """A model that, unlike those of `load_model`, is not kept once its user is done with it."""
    name = checkpoint.name
    if (architecture := checkpoint.card["architecture"]) not in ARCHITECTURES:
        raise PasserbyError(f"The checkpoint {name} is of a kind that this version does not know: {architecture}.")
    try:
        return ARCHITECTURES[architecture](checkpoint)
    except (LookupError, TypeError, AttributeError) as error:
        raise PasserbyError(f"The checkpoint {name} is damaged: its card and weights disagree ({error!r}).") from error
