"""The command line in a process of its own, with the toy model and detector, and under a resource limit."""

import os
import resource
import subprocess
import sys

from core.paths import ROOT


def command(*arguments):
    return [sys.executable, "-m", __spec__.name, *map(str, arguments)]


def run(*arguments, **caps):
    """`caps` are such as AS=bytes."""
    environment = os.environ | {f"CAP_{name}": str(cap) for name, cap in caps.items()} | {"OPENBLAS_NUM_THREADS": "1"}
    return subprocess.run(command(*arguments), cwd=ROOT, env=environment, capture_output=True, text=True, check=False)


if __name__ == "__main__":
    from core import cli, commands, models  # noqa: F401, loaded before the caps
    from core.media import detection
    from tests import toys

    models.ARCHITECTURES["general"], detection._predict = toys.ToyModel, toys.predict_blocks
    for name, cap in os.environ.items():
        if name.startswith("CAP_"):
            resource.setrlimit(getattr(resource, name.replace("CAP", "RLIMIT")), (int(cap), int(cap)))
    sys.exit(cli.main())
