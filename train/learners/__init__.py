"""One learner a model that `fit` can train."""

from collections.abc import Sequence

from core.errors import PasserbyError
from train.learners.base import Learner
from train.learners.esfe_isn import EsfeIsnLearner
from train.learners.general.learner import GeneralLearner
from train.learners.joint_modality import JointModalityLearner
from train.recipe import Recipe, check_settings, read_settings

LEARNERS: dict[str, type[Learner]] = {
    "general": GeneralLearner,
    "esfe-isn": EsfeIsnLearner,
    "joint-modality": JointModalityLearner,
}


def load_recipe(recipe: str, changes: Sequence[str] = ()) -> Recipe:
    settings = read_settings(recipe, changes)
    if (model := str(settings.get("model"))) not in LEARNERS:
        raise PasserbyError(f"A recipe's `model` must be one of: {', '.join(LEARNERS)}.")
    return check_settings(LEARNERS[model].recipe_type, settings)
