"""What every reader of a data set gives: pictures to train on, and protocols to score under."""

import random
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import ClassVar

import numpy as np
from PIL import Image

from core.errors import PasserbyError
from core.media.crops import Sensor
from core.media.files import MediaFile, hidden, read_picture
from core.media.infrared import as_seen
from core.media.listing import is_picture

SPLITS = ("train", "val", "test")
TRIALS = 10
TO_VISIBLE, TO_INFRARED = "infrared-to-visible", "visible-to-infrared"


@dataclass(frozen=True)
class Sample:
    path: Path
    identity: str
    sensor: Sensor
    camera: int = 0
    black_hot: bool = False

    @property
    def infrared(self) -> bool:
        return self.sensor != "colour"

    def load(self) -> Image.Image:
        """As a gallery would hold it: upright, 8 bits, and grey if infrared."""
        image = read_picture(MediaFile(self.path), str(self.path)).image
        if not self.infrared:
            return image
        return as_seen(image, "black-hot" if self.black_hot else "infrared")[0].convert("L")


@dataclass(frozen=True)
class Description:
    text: str
    identity: str
    camera: int = 0
    pictures: tuple[Sample, ...] = ()  # those that it may be paired with in training


@dataclass(frozen=True)
class Options:
    """Which of a data set's protocols to take. None is its default."""

    direction: str | None = None
    search: str | None = None  # all or indoor
    shots: str | None = None  # single or multi
    trial: int | None = None
    sensor: str | None = None  # only this kind of infrared


Ignored = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
"""Query cameras (Q, 1), gallery cameras (G,) and whether the identities match (Q, G) -> the pairs to leave out."""


@dataclass(frozen=True)
class Protocol:
    name: str
    queries: Sequence[Sample] | Sequence[Description]
    galleries: Sequence[Sequence[Sample]]  # one a trial
    ignored: Ignored | None = None
    by_identity: bool = False  # whether CMC counts each identity once
    paper: str | None = None  # what the paper prints for this protocol

    def pictures(self) -> list[Sample]:
        """Each once, the queries first."""
        items = (item for part in (self.queries, *self.galleries) for item in part)
        return list(dict.fromkeys(item for item in items if isinstance(item, Sample)))


@dataclass(frozen=True)
class Training:
    samples: list[Sample]
    splits: list[str]
    validations: list[Protocol] = field(default_factory=list)  # one a task, and never of the test split
    trial: int | None = None
    rendered: bool = False
    descriptions: list[Description] = field(default_factory=list)  # for the text task
    styles: dict[str, str] = field(default_factory=dict)  # of the rendered people, by identity


class DataSet(ABC):
    name: ClassVar[str]
    layout: ClassVar[str]  # for the message about a wrong folder
    marks: ClassVar[Sequence[str]]  # globs, any of which tells this layout from the others
    options: ClassVar[Sequence[str]]  # the fields of `Options` that mean something here
    tasks: ClassVar[Sequence[str]] = ("infrared",)

    def __init__(self, root: Path) -> None:
        self.root = root

    @abstractmethod
    def _training(self, task: str, trial: int, hold_out: bool) -> Training: ...

    @abstractmethod
    def _protocol(self, task: str, split: str, options: Options) -> Protocol: ...

    def _require(self, task: str) -> None:
        if task not in self.tasks:
            raise PasserbyError(f"{self.root} is {self.name}, which has no {task} task.")

    def training(self, task: str, trial: int = 1, hold_out: bool = False) -> Training:
        """`trial` is RegDB's. `hold_out` keeps SYSU-MM01's validation people, whom papers train on, for validation."""
        self._require(task)
        training = self._training(task, trial, hold_out)
        if not training.samples:
            raise self.lacks("pictures in its train split")
        if task == "text" and not training.descriptions:
            raise self.lacks("descriptions in its train split")
        return training

    def _offered(self) -> Sequence[str]:
        """The tasks that the train split has the files for."""
        return self.tasks

    def training_for_all_tasks(self, trial: int = 1, hold_out: bool = False) -> Training:
        parts = [self.training(task, trial, hold_out) for task in self._offered()]
        return replace(
            parts[0],
            samples=list(dict.fromkeys(sample for part in parts for sample in part.samples)),
            descriptions=[description for part in parts for description in part.descriptions],
            validations=[protocol for part in parts for protocol in part.validations],
        )

    def protocol(self, task: str, split: str, options: Options) -> Protocol:
        self._require(task)
        for option in fields(options):
            if getattr(options, option.name) is not None and option.name not in self.options:
                raise PasserbyError(f"--{option.name} does not apply to {self.name}.")
        protocol = self._protocol(task, split, options)
        for part, found in (("queries", protocol.queries), ("gallery pictures", protocol.galleries[0])):
            if not found:
                raise self.lacks(f"{part} in its {split} split")
        return protocol

    def lacks(self, what: str) -> PasserbyError:
        return PasserbyError(f"{self.root} looks like {self.name}, but has no {what}. Expected: {self.layout}")

    def text(self, name: str) -> str:
        if not (self.root / name).is_file():
            raise self.lacks(name)
        try:
            return (self.root / name).read_text("utf-8-sig")
        except UnicodeDecodeError:
            raise PasserbyError(f"{self.root / name} is not UTF-8 text.") from None

    def numbers(self, name: str) -> list[int]:
        """A file of comma-separated identities, sorted."""
        words = self.text(name).replace(",", " ").split()
        if not all(word.isdecimal() for word in words):
            raise PasserbyError(f"{self.root / name} should hold numbers with commas between them.")
        return sorted(set(map(int, words)))

    def listed(self, name: str) -> list[tuple[Path, str]]:
        """A file of `path label` lines."""
        rows = [line.strip().rsplit(maxsplit=1) for line in self.text(name).splitlines() if line.strip()]
        if not all(len(row) == 2 and row[1].isdecimal() for row in rows):
            raise PasserbyError(f"Each line of {self.root / name} should hold a path and a number.")
        return [(self.root / path.replace("\\", "/"), label) for path, label in rows]


def pictures_in(folder: Path) -> list[Path]:
    """Sorted by name; none if the folder is absent."""
    return sorted(file for file in folder.glob("*") if not hidden(file.name) and is_picture(MediaFile(file)))


def draw_galleries(samples: Iterable[Sample], shots: int) -> list[list[Sample]]:
    """Ten galleries of `shots` pictures for each identity and camera. Samples come by identity, camera, then name.

    The single-shot draw is the one that published figures use, so it must not change.
    """
    groups = defaultdict(list)
    for sample in samples:
        groups[sample.identity, sample.camera].append(sample)

    def draw(rng: random.Random) -> list[Sample]:
        if shots == 1:
            return [rng.choice(group) for group in groups.values()]
        return [sample for group in groups.values() for sample in rng.sample(group, min(shots, len(group)))]

    return [draw(random.Random(trial)) for trial in range(TRIALS)]


def directed(direction: str | None, samples: Sequence[Sample]) -> tuple[str, list[Sample], list[Sample]]:
    """The direction in words, the queries, and the pictures that they search."""
    infrared, visible = [s for s in samples if s.infrared], [s for s in samples if not s.infrared]
    if direction == TO_INFRARED:
        return "visible to infrared", visible, infrared
    return "infrared to visible", infrared, visible
