"""Query -> ranked hits. The app, the command line and Python all search through here."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, get_args

import numpy as np

from core.errors import PasserbyError, check_choice
from core.gallery.gallery import Gallery
from core.gallery.records import Entry, Source
from core.gallery.scope import Scope
from core.limits import DESCRIPTION_CHARACTERS
from core.media.crops import Crop, Modality
from core.media.files import MediaFile
from core.media.people import People
from core.models import DEFAULT, ModelLike, load_model
from core.models.base import Model
from core.progress import Progress, silent
from core.times import timestamp

Within = Literal["colour", "infrared", "all"]
Query = str | People | Crop | Entry


@dataclass(frozen=True)
class Hit(Entry):
    """An appearance, shown by its crop that fits the query best."""

    rank: int
    score: float

    def as_dict(self) -> dict[str, Any]:
        fields = {"rank": self.rank, "score": round(self.score, 4), "source": self.source, "box": list(self.box)}
        return fields | {"time": self.time, "start": self.start, "end": self.end, "identity": self.identity}


def search(
    gallery: Gallery,
    query: Query,
    *,
    model: ModelLike = DEFAULT,
    top: int = 10,
    within: Within | None = None,
    source: str | None = None,
    after: str | datetime | None = None,
    before: str | datetime | None = None,
    progress: Progress = silent,
) -> list[Hit]:
    """The `top` appearances that fit a description, a picture's largest person, a crop or an earlier hit."""
    check_choice("within", within, get_args(Within))
    if top < 1:
        raise PasserbyError("Ask for at least one hit.")
    asked = _subject(query)
    if not (present := gallery.modalities()):
        raise PasserbyError("The gallery is empty. Add pictures or videos that show people.")
    # An earlier hit would only find itself. Ids repeat between galleries, so see that it is from this one.
    own = isinstance(query, Entry) and [entry.source for entry in gallery.entries([query.crop_id])] == [query.source]
    scope = Scope(
        _modality(asked, within, present),
        [found.id for found in matching_sources(gallery, source)] if source else None,
        timestamp(after) if after else None,
        timestamp(before) if before else None,
        query.appearance_id if isinstance(query, Entry) and own else None,
    )
    if scope.after is not None and scope.before is not None and scope.after >= scope.before:
        raise PasserbyError("The 'after' time must be earlier than the 'before' time.")
    model = load_model(model)
    space, vector = _encode(model, asked)
    scores = gallery.vectors.index(model, space, progress).nearest(vector, top, scope)
    entries = gallery.entries(scores)
    return [Hit(**vars(entry), rank=rank, score=scores[entry.crop_id]) for rank, entry in enumerate(entries, 1)]


def matching_sources(gallery: Gallery, pattern: str) -> list[Source]:
    """Those that a name, a glob or a path from the current folder picks out."""
    if gallery.hides_folders:
        return [source for source in gallery.sources() if source.matches(pattern, with_folders=False)]
    patterns = pattern, str(MediaFile.named(pattern))
    return [source for source in gallery.sources() if any(map(source.matches, patterns))]


def _subject(query: Query) -> str | Crop:
    if isinstance(query, People):
        return query.largest()
    if isinstance(query, Entry):
        return query.crop
    if isinstance(query, Crop):
        return query
    if not isinstance(query, str):
        raise PasserbyError("A query is a description, a hit, or what find_people() makes of a picture.")
    return checked_description(query)


def checked_description(text: str) -> str:
    if not text.strip():
        raise PasserbyError("The description is empty. Say what the person wears or carries.")
    if len(text) > DESCRIPTION_CHARACTERS:
        raise PasserbyError(f"The description is longer than the limit of {DESCRIPTION_CHARACTERS:,} characters.")
    return text.encode(errors="replace").decode()  # half a surrogate pair is no text to a tokenizer


def _modality(asked: str | Crop, within: Within | None, present: set[Modality]) -> Modality | None:
    if len(present) == 1 or within == "all":
        return None
    return within or ("colour" if isinstance(asked, Crop) and asked.modality == "infrared" else None)


def _encode(model: Model, asked: str | Crop) -> tuple[str, np.ndarray]:
    if isinstance(asked, str):
        if not model.text_space:
            raise PasserbyError(f"The model {model.name} does not search by description.")
        return model.text_space, model.encode_text([asked])[0]
    if not model.picture_space:
        raise PasserbyError(f"The model {model.name} does not search by picture.")
    return model.picture_space, model.encode_image([asked])[model.picture_space][0]
