"""One's own people, and what `render` writes.

{train,val,test}/{colour,near-infrared,thermal,black-hot,infrared}/IDENTITY/PICTURE
{train,val,test}/descriptions.json     optional: {"IDENTITY": ["A woman with ...", ...], ...}
"""

import json
import unicodedata
from collections import defaultdict
from typing import Any, get_args

from core.errors import PasserbyError
from core.media.crops import Sensor
from core.media.files import hidden
from train.data.base import SPLITS, DataSet, Description, Options, Protocol, Sample, Training, directed, pictures_in

SENSORS: dict[str, Sensor] = {sensor: sensor for sensor in get_args(Sensor)} | {"black-hot": "thermal"}  # by folder
DESCRIPTIONS, RENDERED = "descriptions.json", "rendered.json"


class Folder(DataSet):
    name = "a folder of people"
    layout = (
        f"SPLIT/SENSOR/IDENTITY/*.jpg, with SPLIT one of {', '.join(SPLITS)} and SENSOR one of {', '.join(SENSORS)}"
    )
    marks = tuple(f"{split}/{sensor}" for split in SPLITS for sensor in SENSORS)
    options = ("direction", "sensor")
    tasks = ("infrared", "text")

    def _samples(self, split: str) -> list[Sample]:
        for folder in (self.root / split).glob("*"):
            if folder.is_dir() and folder.name not in SENSORS and not hidden(folder.name):  # or it would go unread
                raise PasserbyError(f"{folder} is not named after a sensor: {', '.join(SENSORS)}.")
        return [
            Sample(path, unicodedata.normalize("NFC", person.name), sensor, black_hot=folder == "black-hot")
            for folder, sensor in SENSORS.items()
            for person in sorted((self.root / split / folder).glob("*"))
            if not hidden(person.name)
            for path in pictures_in(person)
        ]

    def _by_identity(self, name: str) -> dict[str, Any]:
        try:
            return {**json.loads(unicodedata.normalize("NFC", self.text(name)))}  # macOS names folders in NFD
        except (ValueError, TypeError) as error:
            raise PasserbyError(f"{self.root / name} is not a JSON object with an entry a person ({error}).") from None

    def _styles(self, split: str) -> dict[str, str]:
        return self._by_identity(f"{split}/{RENDERED}") if (self.root / split / RENDERED).exists() else {}

    def _descriptions(self, split: str, colour: list[Sample]) -> list[Description]:
        name = f"{split}/{DESCRIPTIONS}"
        entries = self._by_identity(name)
        if not all(isinstance(texts, list) and all(isinstance(t, str) for t in texts) for texts in entries.values()):
            raise PasserbyError(f"{self.root / name} should give each person a list of descriptions.")
        pictures = defaultdict(list)
        for sample in colour:
            pictures[sample.identity].append(sample)
        return [Description(t, who, pictures=tuple(pictures[who])) for who in sorted(entries) for t in entries[who]]

    def _offered(self) -> list[str]:
        has = {
            "infrared": any(sample.infrared for sample in self._samples("train")),
            "text": (self.root / "train" / DESCRIPTIONS).exists(),
        }
        if not any(has.values()):
            raise self.lacks(f"infrared pictures and no {DESCRIPTIONS} in its train split")
        return [task for task in self.tasks if has[task]]

    def _training(self, task: str, trial: int, hold_out: bool) -> Training:
        samples = [sample for sample in self._samples("train") if task == "infrared" or not sample.infrared]
        texts = [d for d in self._descriptions("train", samples) if d.pictures] if task == "text" and samples else []
        validations = [self.protocol(task, "val", Options())] if (self.root / "val").is_dir() else []
        styles = self._styles("train")
        rendered = _all_rendered(samples, styles)
        return Training(samples, ["train"], validations, rendered=rendered, descriptions=texts, styles=styles)

    def _protocol(self, task: str, split: str, options: Options) -> Protocol:
        samples = [s for s in self._samples(split) if not s.infrared or options.sensor in (None, s.sensor)]
        people = len({sample.identity for sample in samples})
        name = f"{people:,} {'rendered ' * _all_rendered(samples, self._styles(split))}people, {split} split"
        if task == "text":
            if options != Options():
                raise PasserbyError("--direction and --sensor belong to --task infrared.")
            colour = [sample for sample in samples if not sample.infrared]
            return Protocol(f"{name}, description to visible", self._descriptions(split, colour), [colour])
        direction, queries, gallery = directed(options.direction, samples)
        return Protocol(f"{name}, {direction.replace('infrared', options.sensor or 'infrared')}", queries, [gallery])


def _all_rendered(samples: list[Sample], styles: dict[str, str]) -> bool:
    return all(sample.identity in styles for sample in samples)
