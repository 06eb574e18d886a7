"""What the data sets of described pictures share, once their files have been read into records."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from train.data.base import DataSet, Description, Options, Protocol, Sample, Training


@dataclass(frozen=True)
class Record:
    sample: Sample
    texts: Sequence[str]


class Captioned(DataSet):
    options = ()
    tasks = ("text",)

    @abstractmethod
    def _records(self, split: str) -> list[Record]: ...

    @abstractmethod
    def _has(self, split: str) -> bool: ...

    def _title(self, split: str) -> str:
        return f"{self.name} {split}"

    def _read(self, split: str) -> tuple[list[Sample], list[Description]]:
        records = self._records(split)
        descriptions = [
            Description(text.strip(), record.sample.identity, pictures=(record.sample,))
            for record in records
            for text in record.texts
            if text.strip()
        ]
        return list(dict.fromkeys(record.sample for record in records)), descriptions

    def _training(self, task: str, trial: int, hold_out: bool) -> Training:
        samples, descriptions = self._read("train")
        validations = [self.protocol(task, "val", Options())] if self._has("val") else []
        return Training(samples, ["train"], validations, descriptions=descriptions)

    def _protocol(self, task: str, split: str, options: Options) -> Protocol:
        samples, descriptions = self._read(split)
        return Protocol(f"{self._title(split)}, description to visible", descriptions, [samples])
