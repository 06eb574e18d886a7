"""The `passerby` command: its arguments and exit status. The commands are imported late, so that help is instant."""

import argparse
import os
import sys
from collections.abc import Sequence

from core.errors import PasserbyError

MODEL = "a shipped model's name, a checkpoint folder or a Hub repository id (default: general)"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="passerby", description="Find a person in pictures and video, from a description or an infrared picture."
    )
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str, demo: bool = False) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary)
        about = "the gallery's folder" + " (default: the demo gallery)" * demo
        sub.add_argument("--gallery", metavar="DIR", required=not demo, help=about)
        return sub

    serve = command("serve", "open the app", demo=True)
    serve.add_argument(
        "--model",
        metavar="M",
        action="append",
        help=f"{MODEL}; repeat it to offer several (default: all that are shipped)",
    )

    add = command("add", "add pictures, videos, folders and zips to a gallery")
    _picture_options(add)
    add.add_argument("paths", metavar="PATH", nargs="+")

    search = command("search", "rank a gallery's people against descriptions or pictures", demo=True)
    for kind, metavar, about in (("text", "T", "a description"), ("image", "FILE", "a picture")):
        search.add_argument(
            f"--{kind}",
            metavar=metavar,
            dest="queries",
            action="append",
            type=lambda value, kind=kind: (kind, value),  # type: ignore[misc]
            help=f"{about}; may be repeated",
        )
    search.add_argument("--model", metavar="M", default="general", help=MODEL)
    search.add_argument("--top", metavar="N", type=int, default=10, help="hits for each query (default: 10)")
    search.add_argument("--json", action="store_true", help="print one line of JSON for each query")
    _picture_options(search)
    search.add_argument(
        "--in",
        dest="within",
        choices=["colour", "infrared", "all"],
        help="which crops to search (default: colour for an infrared query, otherwise all)",
    )
    search.add_argument("--source", metavar="GLOB", help="only files or folders that match")
    search.add_argument("--after", metavar="WHEN", help="only what was recorded from then on, as '2026-05-31 14:30'")
    search.add_argument("--before", metavar="WHEN", help="only what was recorded before then")

    command("list", "list a gallery's files")
    command("remove", "take files, folders or zips out of a gallery").add_argument("paths", metavar="PATH", nargs="+")
    return parser


def _picture_options(parser: argparse.ArgumentParser) -> None:
    framing, modality = parser.add_mutually_exclusive_group(), parser.add_mutually_exclusive_group()
    for group, flag, dest, value, about in (
        (framing, "--crops", "framing", "crop", "each picture is one person"),
        (framing, "--scenes", "framing", "scene", "look for people in each picture"),
        (modality, "--infrared", "modality", "infrared", "the pictures are infrared"),
        (modality, "--colour", "modality", "colour", "the pictures are from a colour camera"),
    ):
        group.add_argument(flag, dest=dest, action="store_const", const=value, help=about)
    parser.add_argument("--black-hot", action="store_true", help="the pictures are infrared, and warm things are dark")


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    args = parser.parse_args(argv)
    if args.command == "search" and not args.queries:
        parser.error("search needs --text or --image")
    if args.gallery == "":
        parser.error("--gallery needs a folder")
    if getattr(args, "black_hot", False):
        args.modality = parser.error("--black-hot is for infrared") if args.modality == "colour" else "black-hot"
    try:
        from core.commands import COMMANDS

        return COMMANDS[args.command](args)
    except PasserbyError as error:
        print(error, file=sys.stderr)
        return 1
    except MemoryError:
        print("Out of memory. What was finished is kept.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Stopped. What was finished is kept.", file=sys.stderr)
        return 130
    except BrokenPipeError:  # as in `passerby list | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
