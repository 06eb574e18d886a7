"""The command line: `python -m train COMMAND`.

This file only declares the commands, and imports nothing slow, so that `--help` answers at once. `commands.py` runs
them.
"""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from core.errors import PasserbyError
from train.recipes import shipped_recipes, shipped_tables
from train.render import RenderError
from train.render.sensors import PICTURES_PER_PERSON, SENSORS
from train.render.splits import FIRST_NUMBERS

INTERRUPTED = 130  # the shell's status for Ctrl-C
DATA = "a benchmark as released, a folder of people, or pictures with a CSV or JSON file of descriptions"


def add_training(commands: argparse._SubParsersAction, name: str, summary: str) -> None:
    parser = commands.add_parser(name, help=summary)
    if name == "table":
        parser.add_argument("table", choices=list(shipped_tables()), metavar="TABLE", help=", ".join(shipped_tables()))
    recipes = ", ".join(shipped_recipes())
    parser.add_argument("recipe", metavar="RECIPE", help=f"{recipes}, or a TOML file")
    parser.add_argument("--data", type=Path, required=True, metavar="DIR", help=DATA)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="for the checkpoint and the curves")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="change a setting; repeats")
    parser.add_argument("--resume", action="store_true", help="go on from the last save in --out")


def add_evaluate(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser("evaluate", help="score a model: CMC, mAP and mINP")
    parser.add_argument("model", metavar="MODEL", help="a model's name, a checkpoint folder or a Hub repository")
    parser.add_argument("--data", type=Path, required=True, metavar="DIR", help=DATA)
    parser.add_argument("--split", choices=list(FIRST_NUMBERS), default="test", help="default: test")
    parser.add_argument("--task", choices=["text", "infrared"], help="default: the model's own")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--save", type=Path, metavar="DIR", help="write embeddings and rankings there")
    parser.add_argument("--record", action="store_true", help="add the scores to the model's card, for the Models tab")
    protocol = parser.add_argument_group("protocol options", "The first choice is the default.")
    protocol.add_argument("--direction", choices=["infrared-to-visible", "visible-to-infrared"])
    protocol.add_argument("--search", choices=["all", "indoor"], help="SYSU-MM01")
    protocol.add_argument("--shots", choices=["single", "multi"], help="SYSU-MM01")
    protocol.add_argument("--trial", type=int, choices=range(1, 11), metavar="{1..10}", help="RegDB")
    protocol.add_argument("--sensor", choices=["near-infrared", "thermal"], help="a folder of people; default: both")


def add_curves(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser("curves", help="draw the curves of several runs in one picture")
    parser.add_argument("runs", nargs="+", metavar="RUN", help="a folder that fit wrote")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the PNG to write")


def add_render(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser(
        "render",
        help="draw a data set of synthetic people",
        description="Draw pictures and 2 descriptions of each person. What is in OUT is kept, so a rerun resumes.",
    )
    defaults = ", ".join(f"{first} for {split}" for split, first in FIRST_NUMBERS.items())
    parser.add_argument("out", type=Path, metavar="OUT", help="the folder to write")
    parser.add_argument("--people", type=int, required=True, metavar="N", help="how many people to draw")
    parser.add_argument("--first", type=int, metavar="NUMBER", help=f"the first person's number (default: {defaults})")
    parser.add_argument("--split", choices=list(FIRST_NUMBERS), default="train", help="default: train")
    parser.add_argument("--style", choices=["basic", "wide"], default="basic", help="how varied (default: basic)")
    parser.add_argument(
        "--pictures",
        type=int,
        nargs=len(SENSORS),
        default=PICTURES_PER_PERSON,
        metavar=tuple(map(str.upper, SENSORS)),
        help=f"how many of each person (default: {' '.join(map(str, PICTURES_PER_PERSON))})",
    )


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m train", description="Make and score Passerby's models and data.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND", dest="command")
    add_training(commands, "fit", "train a model")
    add_evaluate(commands)
    add_training(commands, "trials", "train and score RegDB's ten trials")
    add_training(commands, "table", "train and score each row of one of the text paper's tables")
    add_curves(commands)
    add_render(commands)
    args = parser.parse_args(argv)
    try:
        getattr(import_module("train.commands"), args.command)(args)
    except (PasserbyError, RenderError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return INTERRUPTED
    return 0


if __name__ == "__main__":
    sys.exit(main())
