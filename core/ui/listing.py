"""A list of people as a visitor sees it: hits or a gallery's contents, as cards and as one entry in detail."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from core.gallery import demo
from core.gallery.gallery import Gallery
from core.gallery.records import Entry
from core.models.base import Model
from core.progress import Progress, counted
from core.search import Hit, Query, search
from core.times import calendar, clock, span
from core.ui import markup
from core.ui.markup import text
from core.ui.visitor import Visitor


@dataclass
class Listing:
    gallery: Gallery
    title: str
    fetch: Callable[[int, Progress], Sequence[Entry]]  # the first so many entries
    when_empty: str
    step: int = 10
    query: str = ""  # in words, for the export; empty when this is no search
    identity: str | None = None  # of the person sought, where known
    filters: dict[str, str] = field(default_factory=dict)
    asked: Query | None = None
    model: Model | None = None
    rival: "Listing | None" = None  # the same search by another model, shown beside this one
    rival_chosen: bool = False
    entries: Sequence[Entry] = ()
    has_more: bool = False
    chosen: int = 0
    playing: Entry | None = None  # the entry whose clip is wanted

    def extend(self, progress: Progress) -> None:
        wanted = len(self.entries) + self.step
        found = self.fetch(wanted + 1, progress)
        self.entries, self.has_more = found[:wanted], len(found) > wanted
        self.chosen = max(min(self.chosen, len(self.entries) - 1), 0)
        if self.rival:
            self.rival.extend(progress)

    @property
    def side(self) -> "Listing":
        """The listing that holds the chosen entry."""
        return self.rival if self.rival and self.rival_chosen else self

    @property
    def entry(self) -> Entry:
        return self.side.entries[self.side.chosen]

    def choose(self, pick: int) -> None:
        """A card sends its place, or, in the rival's grid, minus its rank."""
        self.rival_chosen = pick < 0
        self.side.chosen = (~pick if pick < 0 else pick) % len(self.side.entries)

    def heading(self) -> str:
        if not self.entries:
            return markup.notice(self.when_empty)
        if not self.query:
            return markup.notice(self.title)
        facts = [f"Top {len(self.entries)} for {self.title}", *(f"{k}: {v}" for k, v in self.filters.items())]
        return markup.notice(" · ".join(facts if self.rival else [*facts, *self._tally()]))

    def _tally(self) -> list[str]:
        marks = [mark for entry in self.entries if (mark := self._right(entry)) is not None]
        return [f"{counted(sum(marks), 'hit')} of the same person"] if marks else []

    def grid(self) -> str:
        def cards(side: Listing) -> str:
            picks = (i if side is self else ~i for i in range(len(side.entries)))
            shown = zip(picks, side.entries, strict=True)
            return markup.cards((self._card(pick, entry, entry is self.entry) for pick, entry in shown), "hits")

        def column(side: Listing) -> str:
            facts = "".join(f" · {fact}" for fact in side._tally())
            return f"<section><p><b>{text(side.model and side.model.name)}</b>{facts}</p>{cards(side)}</section>"

        return f'<div class="compared">{column(self)}{column(self.rival)}</div>' if self.rival else cards(self)

    def _right(self, entry: Entry) -> bool | None:
        return None if None in (self.identity, entry.identity) else self.identity == entry.identity

    def _card(self, pick: int, entry: Entry, chosen: bool) -> str:
        label, inner, classes = f"Person {pick + 1}", "", ""
        if isinstance(entry, Hit):
            label = f"Hit {entry.rank}"
            inner = f'<span class="line"><b class="rank">{entry.rank}</b><span>{entry.score:.3f}</span></span>'
        if entry.start is not None and entry.end is not None:
            inner += f'<span class="tag">▶ {span(entry.start, entry.end)}</span>'
        if (right := self._right(entry)) is not None:
            classes = "right" if right else "wrong"
            inner += f'<span class="mark">{"✓ Right" if right else "✗ Wrong"}</span>'
        return markup.card(pick, entry.crop, label, inner, chosen, classes)

    def detail(self, visitor: Visitor) -> str:
        """The chosen entry in its source frame, with what is known of it."""
        entry, model = self.entry, self.side.model
        crop = entry.crop
        image = markup.in_frame([crop])
        facts: dict[str, Any] = {"File": visitor.name(entry.origin.file)}
        if isinstance(entry, Hit):
            facts = {"Hit": f"{entry.rank}, score {entry.score:.3f}", "Model": model and model.name} | facts
        if entry.time is not None and entry.start is not None and entry.end is not None:
            facts["Time"] = f"{clock(entry.time)}, in view {span(entry.start, entry.end)}"
        facts |= {"Recorded": calendar(entry.recorded), "Camera": crop.sensor, "Box": crop.frame and list(crop.box)}
        if entry.origin.file.path == demo.PICTURES and entry.identity:
            facts["Described as"] = max(demo.descriptions()[entry.identity], key=len)
        shown = markup.picture(image, 960, "The person in the source picture")
        return f'<div class="detail {"framed" if crop.frame else "alone"}">{shown}{markup.facts(facts)}</div>'


def searching(
    gallery: Gallery,
    query: Query,
    title: str,
    filters: dict[str, str],
    models: Sequence[Model],
    identity: str | None = None,
    **options: Any,
) -> Listing:
    """The hits of a query, by one model or by two side by side. `options` go to `search`."""
    model, *others = models
    settings: dict[str, Any] = filters | options
    timed = " Files without a recording time pass no time filter." * bool(filters.keys() & {"after", "before"})
    return Listing(
        gallery,
        title,
        lambda top, progress: search(gallery, query, model=model, top=top, progress=progress, **settings),
        "Nothing in the gallery passes the filters." + timed if filters else "Nobody else is in the gallery.",
        query=query if isinstance(query, str) else title,
        identity=identity,
        filters=filters,
        asked=query,
        model=model,
        rival=searching(gallery, query, title, filters, others, identity, **options) if others else None,
    )
