"""Recipes: the settings of a run, from a short TOML file and `--set`."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, NonNegativeInt, PositiveFloat, PositiveInt, ValidationError

from core.errors import PasserbyError
from train.recipes import FOLDER, shipped_recipes

FREE_ON_RESUME = {"workers", "save_minutes"}  # these do not change the result

Share = Annotated[float, Field(ge=0, le=1)]


class Recipe(BaseModel, extra="forbid", frozen=True, allow_inf_nan=False):
    """What the loop reads. Each model adds its own settings."""

    model: str
    seed: NonNegativeInt = 0
    epochs: PositiveInt
    steps_per_epoch: PositiveInt | None = None  # by default, as many as it takes to see the data once
    schedule: Literal["steps", "cosine"] = "steps"  # cosine gets more out of a short run
    warm_up: NonNegativeInt = 10  # epochs
    drops: tuple[PositiveInt, ...] = ()  # after so many epochs, `steps` divides the rate by 10
    validate_every: PositiveInt = 1  # epochs; the last one is always scored
    trial: int = Field(1, ge=1, le=10)  # RegDB's
    hold_out: bool = False  # validate on SYSU-MM01's validation people; papers train on them instead
    precision: Literal["mixed", "float32"] = "mixed"
    workers: NonNegativeInt | None = None  # loading processes; by default none on a CPU, which the model fills
    save_minutes: PositiveFloat = 5  # the most work that a kill can lose


def read_settings(recipe: str, changes: Sequence[str]) -> dict[str, Any]:
    """From a shipped recipe's name or a file, with `KEY=VALUE` changes applied."""
    path = FOLDER / f"{recipe}.toml" if recipe in shipped_recipes() else Path(recipe)
    if not path.is_file():
        raise PasserbyError(f"There is no recipe {recipe!r}. Name {', '.join(shipped_recipes())} or a TOML file.")
    try:
        settings = tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise PasserbyError(f"{path} is not TOML in UTF-8: {error}") from None
    for change in changes:
        key, equals, value = (part.strip() for part in change.partition("="))
        if not equals:
            raise PasserbyError(f"--set takes KEY=VALUE, not {change!r}.")
        try:
            settings[key] = tomllib.loads(f"value = {value}")["value"]
        except ValueError:  # a word needs no quotes
            settings[key] = value
    return settings


def check_settings[AnyRecipe: Recipe](kind: type[AnyRecipe], settings: dict[str, Any]) -> AnyRecipe:
    try:
        return kind.model_validate(settings)
    except ValidationError as error:
        first = error.errors()[0]
        if first["type"] == "extra_forbidden":
            known = ", ".join(sorted(kind.model_fields))
            raise PasserbyError(f"There is no setting {first['loc'][0]!r}. The settings are {known}.") from None
        raise PasserbyError(f"The setting {first['loc'][0]} is wrong: {first['msg'].lower()}.") from None
