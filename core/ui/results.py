"""The panel under each tab: a grid of people, the chosen one in detail, and what can be done with them."""

import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gradio as gr

from core.errors import PasserbyError, UnreadableFile
from core.export import export_hits
from core.gallery.records import Entry
from core.media.video import open_video, write_clip
from core.progress import Progress
from core.search import Hit
from core.ui import markup
from core.ui.listing import Listing, searching
from core.ui.page import Page
from core.ui.visitor import Visitor

CLIP_SECONDS = 60  # of a longer stay, the part round the hit is played
CLIP_MARGIN = 0.5

Values = dict[Any, Any]  # component -> value, as Gradio gives inputs and takes outputs

DOWNLOAD = """href => {
  if (href) Object.assign(document.createElement('a'), {href, download: 'passerby-hits.zip'}).click();
}"""
REVEAL = "() => document.querySelector('#%s')?.scrollIntoView({behavior: 'smooth', block: 'nearest'})"


class Results:
    def __init__(self, page: Page, name: str, welcome: str = "") -> None:
        self._page, self._welcome = page, markup.notice(welcome)
        self.reveal = REVEAL % f"{name}-heading"  # on a phone the panel may be out of view
        self.listing = gr.State(None)
        self.heading = markup.block(self._welcome, elem_id=f"{name}-heading", min_height=36)
        with gr.Row(elem_id=f"{name}-results"):
            with gr.Column(scale=4, min_width=300):
                self._grid = markup.block(elem_id=f"{name}-grid")
                with gr.Row():
                    self._more = gr.Button("Show more", visible=False, size="md", min_width=120)
                    self._export = gr.Button("Export hits", visible=False, size="md", min_width=120)
            with gr.Column(scale=3, min_width=300, elem_id=f"{name}-detail", elem_classes="side"):
                self._detail = markup.block()
                with gr.Row():
                    hidden: Values = {"visible": False, "size": "md", "min_width": 140}
                    self._find = gr.Button("Find this person", variant="primary", **hidden)
                    self.visualize = gr.Button("Visualize", **hidden)
                self._clip = markup.block(elem_classes="clip")
        archive = gr.Textbox(visible="hidden")

        self.inputs: set[Any] = {page.visitor, page.which, self.listing}
        self.outputs = [self.listing, self.heading, self._grid, self._more, self._export]
        self.outputs += [self._detail, self._find, self.visualize, self._clip]
        quiet: Values = {"api_visibility": "private", "show_progress": "hidden"}
        chosen = self._grid.select(
            self._choose, self.inputs, [self._detail, self._clip], trigger_mode="multiple", **quiet
        )
        chosen.then(None, js=REVEAL % f"{name}-detail")
        chosen.then(self._play, self.inputs, self._clip, trigger_mode="always_last", **quiet)
        self.on(self._more.click, self._extend)
        self.on(self._find.click, self._find_chosen).then(None, js=self.reveal)
        self._export.click(self._pack, self.inputs, archive, **quiet).success(None, archive, js=DOWNLOAD)

    def on(self, trigger: Callable, handler: Callable, inputs: Any = (), outputs: Any = ()) -> Any:
        """Run a handler that fills this panel, with its progress over the heading."""
        return trigger(
            handler,
            self.inputs | set(inputs),
            [*self.outputs, *outputs],
            api_visibility="private",
            show_progress_on=self.heading,
            trigger_mode="multiple",  # in order, and each with the inputs of its own moment
        )

    def clear_on(self, switched: Callable, removed: Callable) -> None:
        """Empty the panel when the other gallery is chosen, or files are removed."""

        def clear_if_stale(values: Values) -> Values:
            """A search made right after the switch can be answered before this runs, and must stay."""
            listing, page = values[self.listing], self._page
            stale = listing and listing.gallery is not values[page.visitor].gallery(values[page.which])
            return self.blank(values) if stale else {self.heading: gr.skip()}

        for trigger, handler in ((switched, clear_if_stale), (removed, lambda values: self.blank(values))):
            trigger(handler, self.inputs, self.outputs, api_visibility="private", show_progress="hidden")

    def show(self, values: Values, make: Callable[[], Listing], progress: Progress) -> Values:
        """The updates that show a listing, or why there is none."""
        try:
            listing = make()
            listing.extend(progress)
        except PasserbyError as error:
            return self.blank(values, markup.notice(str(error), problem=True))
        if not listing.entries:
            return self.blank(values, listing.heading())
        return self.blank(values, listing.heading()) | {
            self.listing: listing,
            self._grid: listing.grid(),
            self._more: gr.update(visible=listing.has_more),
            self._export: gr.update(visible=bool(listing.query)),
            self._detail: listing.detail(values[self._page.visitor]),
            self._find: gr.update(visible=True),
            self.visualize: gr.update(visible=True),
        }

    def blank(self, values: Values, heading: str = "") -> Values:
        if values[self.listing]:
            values[self.listing].playing = None
        hidden = {part: gr.update(visible=False) for part in (self._more, self._export, self._find, self.visualize)}
        emptied = {self.listing: None, self.heading: heading or self._welcome, self._grid: "", self._detail: ""}
        return hidden | emptied | {self._clip: ""}

    def current(self, values: Values) -> Listing:
        if values[self.listing] is None:
            raise gr.Error("These results have expired. Search again.", print_exception=False)
        return values[self.listing]

    def _extend(self, values: Values, progress: Progress = gr.Progress()) -> Values:
        return self.show(values, lambda: self.current(values), progress)

    def _choose(self, values: Values, event: gr.EventData) -> tuple[str, str]:
        listing = self.current(values)
        listing.choose(event.pick)
        listing.playing = listing.entry
        return listing.detail(values[self._page.visitor]), ""

    def _find_chosen(self, values: Values, progress: Progress = gr.Progress()) -> Values:
        listing = self.current(values)
        entry, site = listing.entry, self._page.site
        used = [side.model for side in (listing, listing.rival) if side and side.model and side.model.picture_space]
        models = used or [site.models[site.answering("picture")[0]]]
        title = f"the person in {values[self._page.visitor].name(entry.origin.file)}"
        found = searching(listing.gallery, entry, title, listing.filters, models, entry.identity)
        return self.show(values, lambda: found, progress)

    def _play(self, values: Values) -> Any:
        listing = values[self.listing]
        if not (entry := listing and listing.playing):
            return gr.skip()
        try:
            clip = _clip(entry, values[self._page.visitor])
        except UnreadableFile as error:
            gr.Warning(markup.text(f"Cannot play {entry.origin.file.name}: {error}."))
            clip = ""
        if listing.playing is not entry:  # the panel has moved on meanwhile
            return gr.skip()
        return clip

    def _pack(self, values: Values) -> str:
        listing, visitor = self.current(values), values[self._page.visitor]
        hits = [entry for entry in listing.side.entries if isinstance(entry, Hit)]
        archive = export_hits(hits, visitor.scratch / f"{uuid.uuid4()}.zip", listing.query, visitor.name)
        return markup.data_url(_taken(archive), "application/zip")


def _taken(file: Path) -> bytes:
    content = file.read_bytes()
    file.unlink()
    return content


def _clip(entry: Entry, visitor: Visitor) -> str:
    if entry.time is None or entry.start is None or entry.end is None:
        return ""
    if entry.origin.file.size() != entry.origin.size:
        raise UnreadableFile("it has moved or changed. Add it from where it is now")
    start = max(entry.start, min(entry.time - CLIP_SECONDS / 2, entry.end - CLIP_SECONDS))
    end = min(entry.end, start + CLIP_SECONDS)
    out = visitor.scratch / f"{uuid.uuid4()}.mp4"
    with entry.origin.file.open() as stream, open_video(stream) as video:
        write_clip(video, max(start - CLIP_MARGIN, 0), end + CLIP_MARGIN, out)
    return markup.video(_taken(out))
