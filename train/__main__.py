"""The command line: `python -m train COMMAND`.

Each command has one function that declares it and one that runs it. Only the second imports anything slow, so that
`--help` answers at once.
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from train.render import RenderError
from train.render.splits import FIRST_NUMBERS

INTERRUPTED = 130  # the shell's status for Ctrl-C


def add_render(commands: argparse._SubParsersAction) -> None:
    parser = commands.add_parser(
        "render",
        help="draw a data set of synthetic people",
        description="Draw 6 colour, 4 near-infrared and 3 thermal pictures and 2 descriptions of each person. "
        "What is already in OUT is kept, so a rerun resumes.",
    )
    defaults = ", ".join(f"{first} for {split}" for split, first in FIRST_NUMBERS.items())
    parser.add_argument("out", type=Path, metavar="OUT", help="the folder to write")
    parser.add_argument("--people", type=int, required=True, metavar="N", help="how many people to draw")
    parser.add_argument("--first", type=int, metavar="NUMBER", help=f"the first person's number (default: {defaults})")
    parser.add_argument("--split", choices=list(FIRST_NUMBERS), default="train", help="default: train")
    parser.add_argument("--style", choices=["basic"], default="basic", help="the range of clothes (default: basic)")
    parser.set_defaults(run=run_render)


def run_render(args: argparse.Namespace) -> None:
    from train.render.folder import render_folder

    render_folder(args.out, args.people, args.first, args.split)


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m train", description="Make and score Passerby's models and data.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    add_render(commands)
    args = parser.parse_args(argv)
    try:
        args.run(args)
    except (RenderError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return INTERRUPTED
    return 0


if __name__ == "__main__":
    sys.exit(main())
