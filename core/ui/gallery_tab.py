"""The Gallery tab: add, browse and remove."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import gradio as gr

from core.errors import PasserbyError
from core.gallery.adding import Cancelled, add
from core.gallery.records import Source
from core.limits import HOUR, Limits, gigabytes
from core.progress import Progress, counted
from core.search import matching_sources
from core.times import calendar
from core.ui import markup
from core.ui.filters import SOURCE_HINT
from core.ui.listing import Listing
from core.ui.markup import text
from core.ui.page import Page
from core.ui.results import Results, Values
from core.ui.sweeping import AFTER_IDLING, AFTER_LEAVING
from core.ui.visitor import OWN, Visitor

FRAMINGS = [("Automatic", ""), ("One person each", "crop"), ("Whole frames", "scene")]
MODALITIES = [("Automatic", ""), ("Colour", "colour"), ("Infrared", "infrared"), ("Black-hot infrared", "black-hot")]
ROWS = 200  # of the table of files; the filter reaches the rest
ALL = -1  # what the button that removes every listed file sends in place of a source's id


class GalleryTab:
    def __init__(self, page: Page, tab: gr.Tab) -> None:
        self._page = page
        with gr.Row():
            with gr.Column(scale=2, min_width=300):
                self._files = gr.File(
                    label="Add pictures, videos or zips", file_count="multiple", height=170, elem_id="add-files"
                )
                self._path = gr.Textbox(
                    label="Or a file or folder on this computer, read where it is",
                    placeholder="~/Videos/lobby",
                    max_lines=1,
                    visible=page.site.private,
                )
                markup.block(_terms(page.site.limits), visible=not page.site.private)
                with gr.Accordion("Options", open=False), gr.Row():
                    self._framing = gr.Dropdown(FRAMINGS, label="Pictures show", filterable=False, min_width=120)
                    self._modality = gr.Dropdown(MODALITIES, label="Camera", filterable=False, min_width=120)
                with gr.Row():
                    self._add = gr.Button("Add to my gallery", variant="primary", size="md", min_width=170)
                    folder = gr.UploadButton(
                        "Upload a folder", file_count="directory", size="md", min_width=140, elem_id="add-folder"
                    )
                    self._cancel = gr.Button("Cancel", variant="stop", size="md", visible=False, min_width=90)
                self._report = markup.block(elem_id="add-report", min_height=56)
            with gr.Column(scale=3, min_width=300):
                self._pattern = gr.Textbox(label="Show file or folder", placeholder=SOURCE_HINT, max_lines=1)
                self._table = markup.block(elem_id="files")
        self.results = Results(page, "gallery")
        self._listed = gr.State([])  # the ids in the table, so that "remove all" means what was seen

        browsing: Any = {self._pattern, self._listed}, [self._table, self._listed]
        self.removed = self.results.on(self._table.select, self._remove, *browsing)
        added = [
            self._wire_adding([self._add.click, self._path.submit], self._files),
            self._wire_adding([folder.upload], folder),
        ]
        refreshers = [tab.select, page.which.change, self._pattern.submit, *(event.then for event in added)]
        for refresher in refreshers:
            self.results.on(refresher, self._browse, *browsing)
        self._cancel.click(lambda visitor: visitor.cancel.set(), page.visitor, queue=False, api_visibility="private")

    def _wire_adding(self, triggers: Sequence[Any], uploads: Any) -> Any:
        page = self._page

        def run(values: Values, progress: Progress = gr.Progress()) -> Values:
            return self._run_add(values, values[uploads] or [], progress) | {uploads: None}

        def busy(on: bool) -> Any:
            def switch(visitor: Visitor) -> Any:
                visitor.cancel.clear()
                return gr.update(interactive=not on), gr.update(visible=on)

            return switch

        buttons: Values = {"inputs": page.visitor, "outputs": [self._add, self._cancel], "api_visibility": "private"}
        return (
            gr.on(triggers, busy(True), **buttons)
            .then(
                run,
                {page.visitor, uploads, self._path, self._framing, self._modality},
                [self._report, page.which, self._path, uploads],
                api_visibility="private",
                show_progress_on=self._report,
                concurrency_id="adding",
                concurrency_limit=2,  # one visitor's long video must not hold up all others
            )
            .then(busy(False), **buttons)
        )

    def _run_add(self, values: Values, uploads: list[str], progress: Progress) -> Values:
        page = self._page
        visitor: Visitor = values[page.visitor]
        typed = (values[self._path] or "").strip().strip('"')  # Windows copies a path with quotes round it
        paths = [typed] if typed and page.site.private else []
        if not uploads and not paths:
            return {self._report: markup.notice("Choose some files first.", problem=True)}

        def watch(share: float, doing: str) -> None:
            if visitor.cancel.is_set():
                raise Cancelled
            visitor.busy_at = time.time()
            progress(share, doing)

        options: Values = {"framing": values[self._framing] or None, "modality": values[self._modality] or None}
        taken: list[Path] = []
        try:
            taken.extend(map(visitor.take, dict.fromkeys(uploads)))
            gallery = visitor.gallery(OWN)
            model = next(iter(page.site.models.values()))  # the others embed the new crops on first use
            report = add(
                gallery, *paths, uploads=taken, model=model, progress=watch, limits=page.site.limits, **options
            )
        except PasserbyError as error:
            return {self._report: markup.notice(str(error), problem=True)}
        finally:
            for path in taken:
                visitor.drop(path)
        said = markup.notice(*report.lines(visitor.name), problem=bool(report.skipped))
        return {self._report: said, page.which: OWN, self._path: ""}

    def _browse(self, values: Values, progress: Progress = gr.Progress()) -> Values:
        visitor, which = values[self._page.visitor], values[self._page.which]
        pattern = (values[self._pattern] or "").strip()
        shown: Values = {self._table: "", self._listed: []}

        def listing() -> Listing:
            gallery = visitor.gallery(which)
            sources = matching_sources(gallery, pattern) if pattern else gallery.sources()
            shown[self._table] = _table(sources, visitor, removable=which == OWN)
            shown[self._listed] = [source.id for source in sources if which == OWN]
            found = counted(sum(source.appearances for source in sources), "appearance")
            title = f"{found} in {counted(len(sources), 'file')}{', all rendered' * visitor.sees_demo(which)}"
            empty = "Nobody is in a file of that name." if pattern else "Nobody is in this gallery yet. Add some files."
            return Listing(gallery, title, lambda top, _: gallery.browse(0, top, sources), empty, step=30)

        return self.results.show(values, listing, progress) | shown

    def _remove(self, values: Values, event: gr.EventData, progress: Progress = gr.Progress()) -> Values:
        gallery = values[self._page.visitor].gallery(OWN)
        going = {listed for listed in values[self._listed] if event.pick in (listed, ALL)}
        gallery.discard(source for source in gallery.sources() if source.id in going)
        return self._browse(values, progress)


def _terms(limits: Limits) -> str:
    return (
        f'<p class="caption">No other visitor sees your files. They are deleted {AFTER_LEAVING // 60} minutes after '
        f"you close this page, or after {AFTER_IDLING // 60} idle minutes. Up to {gigabytes(limits.upload)} at a time, "
        f"and {limits.video // HOUR} hours a video.</p>"
    )


def _table(sources: list[Source], visitor: Visitor, removable: bool) -> str:
    def remove(pick: int, what: str, label: str) -> str:
        question = text(f"Remove {what} from the gallery? Your own files are not touched.")
        button = f'<button type="button" data-pick="{pick}" data-confirm="{question}">{label}</button>'
        return button if removable else ""

    def row(source: Source) -> list[str]:
        facts = visitor.name(source.file), f"{source.modality} {source.kind}", source.appearances
        return [*map(text, facts), calendar(source.recorded), remove(source.id, source.file.name, "Remove")]

    if not sources:
        return ""
    head = "File", "Kind", "People", "Recorded", remove(ALL, counted(len(sources), "file"), "Remove all")
    return markup.table(head, map(row, sources[:ROWS]), f"and {len(sources) - ROWS:,} more" * (len(sources) > ROWS))
