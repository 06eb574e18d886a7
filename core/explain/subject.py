"""One picture to explain, and the other pictures that its figures need."""

from dataclasses import dataclass

from core.gallery import demo
from core.media.crops import Crop
from core.models.base import Model

GAP_PEOPLE = 5


@dataclass(frozen=True)
class Pair:
    query: Crop
    hit: Crop
    model: Model  # that matched them


@dataclass(frozen=True)
class Subject:
    crop: Crop
    title: str
    pair: Pair | None = None  # the search that it came from, or else its own best match

    def _same_person(self) -> list[Crop]:
        """This picture first. Only in the demo is it known who is who."""
        known = self.crop.identity in demo.descriptions()
        return [self.crop, *(demo.person(str(self.crop.identity)) if known else [])]

    def colour_and_infrared(self) -> tuple[Crop | None, Crop | None]:
        """Of one person. An infrared stranger has no colour picture, so the one matched to them stands in, alone."""
        own = self._same_person()
        colour, infrared = (next((c for c in own if c.modality == side), None) for side in ("colour", "infrared"))
        if colour:
            return colour, infrared
        matched = (self.pair.hit, self.pair.query) if self.pair else ()
        return next((crop for crop in matched if crop.modality == "colour"), None), None

    def few_people(self) -> list[list[Crop]]:
        """Of the demo's, and this one among them if it is known."""
        known = demo.descriptions()
        identities = dict.fromkeys(i for i in (self.crop.identity, *known) if i is not None and i in known)
        return [demo.person(identity) for identity in list(identities)[:GAP_PEOPLE]]
