"""Getting models from the Hugging Face Hub, and loading each part once."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download
from tqdm import tqdm

from core.errors import PasserbyError

downloads: dict[str, tuple[int, int]] = {}
"""For each repository being downloaded: the bytes done and the size of its current file. The page shows these."""


def download(repo: str, files: Sequence[str], revision: str | None = None) -> Path:
    """The local folder that holds these files of a repository. Cached files of a pinned revision need no network."""

    class Bar(tqdm):
        def update(self, n: float | None = 1) -> bool | None:
            shown = super().update(n)
            downloads[repo] = (int(self.n), int(self.total or 0))
            return shown

    try:
        paths = [hf_hub_download(repo, name, revision=revision, tqdm_class=Bar) for name in files]
    except Exception as error:  # the Hub client lets through the errors of its HTTP and Xet back ends
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise PasserbyError(
            f"Could not download {repo} from huggingface.co. Check the connection and free disk space, "
            f"then try again; finished files are kept. ({cause})"
        ) from error
    finally:
        downloads.pop(repo, None)
    return Path(paths[0]).parent


_building = threading.Lock()  # transformers changes torch's default dtype while it builds a model


def pretrained(architecture: str, folder: Path, **options: Any) -> Any:
    """A transformers model from a downloaded folder, in float32 on the CPU."""
    with _building:
        import transformers

        transformers.logging.set_verbosity_error()  # a part of a model leaves weights unused, by design
        transformers.logging.disable_progress_bar()
        return getattr(transformers, architecture).from_pretrained(folder, dtype="float32", **options)


def for_inference(model: Any, rounded: str | None) -> Any:
    """A float32 network, on the device and in the compute format. `rounded` is `round_layers`'s pattern, if any."""
    from core.device import compute_dtype, device, precision, round_layers, training_dtype

    if rounded is None:
        return model.to(device(), training_dtype() if precision() == "int8" else compute_dtype()).eval()
    return round_layers(model.to(device(), compute_dtype()).eval(), rounded)


class Lazy[T]:
    """A value made on first call. Other threads wait for it; after a failure the next call tries again."""

    def __init__(self, make: Callable[[], T]) -> None:
        self._make = make
        self._value: T | None = None
        self._lock = threading.Lock()

    def __call__(self) -> T:
        with self._lock:
            if self._value is None:
                self._value = self._make()
            return self._value
