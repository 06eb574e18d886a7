"""CUHK-PEDES (Li et al., 2017), ICFG-PEDES (Ding et al., 2021) and RSTPReid (Zhu et al., 2021).

imgs/
FILE.json     a list of {"split", "captions", "id", PATH_KEY}, the path being from imgs/

CUHK-PEDES's test split has 3,074 pictures and 6,156 captions; RSTPReid's has 1,000 and 2,000. The names of
CUHK-PEDES's folders, such as `test_query`, are not splits.
"""

import json
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

from pydantic import AliasChoices, BaseModel, Field, TypeAdapter, ValidationError

from core.errors import PasserbyError
from train.data.base import Options, Protocol, Sample
from train.data.captioned import Captioned, Record


class Entry(BaseModel):
    split: str
    captions: list[str]
    id: int | str
    path: str = Field(validation_alias=AliasChoices("file_path", "img_path"))


class Pedes(Captioned):
    paper: ClassVar[str | None] = None

    def _file(self) -> str:
        return next(name for name in self.marks if (self.root / name).exists())

    @cached_property
    def _entries(self) -> list[Entry]:
        path = self.root / self._file()
        try:
            return TypeAdapter(list[Entry]).validate_python(json.loads(self.text(path.name)))
        except ValidationError as error:
            first = error.errors()[0]
            place = "".join(f"[{part!r}]" for part in first["loc"])
            raise PasserbyError(f"{path}{place} is not as {self.name} has it: {first['msg'].lower()}.") from None
        except ValueError as error:
            raise PasserbyError(f"{path} is not JSON ({error}).") from None

    def _has(self, split: str) -> bool:
        return any(entry.split == split for entry in self._entries)

    def _records(self, split: str) -> list[Record]:
        entries, pictures = [entry for entry in self._entries if entry.split == split], self.root / "imgs"
        if not pictures.is_dir():
            raise self.lacks("imgs folder")
        return [Record(Sample(pictures / e.path.replace("\\", "/"), str(e.id), "colour"), e.captions) for e in entries]

    def _protocol(self, task: str, split: str, options: Options) -> Protocol:
        return replace(super()._protocol(task, split, options), paper=self.paper if split == "test" else None)


class CuhkPedes(Pedes):
    name = "CUHK-PEDES"
    layout = "imgs/ and reid_raw.json"
    marks = ("reid_raw.json", "caption_all.json")
    paper = "Rank-1 61.97, Rank-5 81.01"

    def _file(self) -> str:
        if (name := super()._file()) == "caption_all.json":
            raise PasserbyError(
                f"{self.root / name} has no splits. They are in reid_raw.json, which is a separate download from "
                "CUHK-PEDES's authors. Put it beside imgs/."
            )
        return name


class IcfgPedes(Pedes):
    name = "ICFG-PEDES"
    layout = "imgs/ and ICFG-PEDES.json"
    marks = ("ICFG-PEDES.json", "ICFG_PEDES.json")


class RstpReid(Pedes):
    name = "RSTPReid"
    layout = "imgs/ and data_captions.json"
    marks = ("data_captions.json",)
    paper = "Rank-1 43.88, Rank-5 76.60, Rank-10 80.20"
