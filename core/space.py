"""Uploads the app, weights included, as a Hugging Face Space: python -m core.space USER/NAME"""

import argparse
import os
import sys
from collections.abc import Sequence

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, get_token

from core.errors import PasserbyError
from core.paths import ROOT

# Named, so that no gallery, footage or training run in the checkout goes along.
FILES = (
    *("app.py", "README.md", "CHANGELOG.md", "docs/*.md", "docs/*.jpg", "docs/*.png"),
    *("core/**/*.py", "core/**/*.css", "core/**/*.sql"),
    *("assets/demo/people.zip", "assets/demo/descriptions.json", "assets/demo/vectors-*.safetensors"),
    *("checkpoints/*/card.json", "checkpoints/*/model.safetensors"),
)
OURS = ("core/", "docs/", "assets/", "checkpoints/")  # what an earlier upload left in these is deleted
ZERO_GPU = "zero-a10g"  # the Hub's name for it, whatever the card
ZERO_GPU_REQUIREMENTS = b"spaces\ntorch<2.12\n"


def upload(space: str, hardware: str, public: bool) -> str:
    """Makes the Space if need be, and returns its address."""
    if not (ROOT / "app.py").is_file():
        raise PasserbyError("A Space is uploaded from a checkout of the repository, and this is an installed package.")
    if not get_token():
        raise PasserbyError("Sign in first, with a token that may write: hf auth login")
    files = {path.relative_to(ROOT).as_posix(): path for pattern in FILES for path in sorted(ROOT.glob(pattern))}
    requirements = (ROOT / "requirements.txt").read_bytes() + ZERO_GPU_REQUIREMENTS * (hardware == ZERO_GPU)
    changes: list = [CommitOperationAdd(name, path) for name, path in files.items()]
    changes.append(CommitOperationAdd("requirements.txt", requirements))
    hub = HfApi()
    try:
        made = hub.create_repo(
            space,
            repo_type="space",
            space_sdk="gradio",
            space_hardware=hardware,  # type: ignore[arg-type]
            private=not public,
            exist_ok=True,
        )
        there = hub.list_repo_files(made.repo_id, repo_type="space")
        changes += [CommitOperationDelete(name) for name in there if name.startswith(OURS) and name not in files]
        if password := os.getenv("PASSERBY_PASSWORD"):  # before the app is there to be opened
            hub.add_space_secret(made.repo_id, "PASSERBY_PASSWORD", password)
        hub.create_commit(made.repo_id, changes, repo_type="space", commit_message="Upload Passerby")
    except Exception as error:  # the Hub client lets through the errors of its HTTP and Xet back ends
        raise PasserbyError(f"Could not upload {space}: {' '.join(str(error).split())}") from error
    return str(made)


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m core.space", description="Upload the app as a Hugging Face Space.")
    parser.add_argument("space", metavar="USER/NAME")
    parser.add_argument("--hardware", default=ZERO_GPU, help=f"of a new Space, such as cpu-basic (default: {ZERO_GPU})")
    parser.add_argument("--public", action="store_true", help="let anyone open a new Space (default: only you)")
    args = parser.parse_args(argv)
    try:
        print(upload(args.space, args.hardware, args.public))
    except PasserbyError as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
