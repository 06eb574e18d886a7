"""The Cross-modality search tab: an infrared picture finds colour crops, and a colour picture infrared ones."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import gradio as gr
from PIL import Image

from core.errors import PasserbyError
from core.media.crops import Sensor
from core.media.people import People, find_people
from core.progress import Progress
from core.saving import replacing
from core.ui import markup
from core.ui.examples import example_cards, example_crops
from core.ui.filters import Filters
from core.ui.listing import Listing, searching
from core.ui.model_choice import ModelChoice
from core.ui.page import Page
from core.ui.results import Results, Values
from core.ui.visitor import PICTURES

warnings.filterwarnings("ignore", "Watermarking for SVG")  # Gradio says so even where there is no watermark

DIRECTIONS = [
    ("Automatic", ""),
    ("Infrared → colour", "infrared"),
    ("Black-hot → colour", "black-hot"),
    ("Colour → infrared", "colour"),
]
FRAMINGS = [("Automatic", ""), ("One person", "crop"), ("A whole frame", "scene")]
EXAMPLE_SENSORS: tuple[Sensor, ...] = ("near-infrared",) * 4 + ("thermal",) * 2 + ("colour",) * 2

# Gradio's picture box pastes only through its button, and refuses a file whose ending the browser does not know, as
# Windows does not HEIC's. This hands both to a hidden file box.
PASTE = """
const hand = file => {
  const input = document.querySelector('#pasted input[type=file]'), files = new DataTransfer();
  files.items.add(file);
  input.files = files.files;
  input.dispatchEvent(new Event('change', {bubbles: true}));
};
const known = file => file.type.startsWith('image/');
document.addEventListener('paste', event => {
  const file = [...event.clipboardData.files].find(known);
  if (file && element.offsetParent) hand(file);
});
for (const kind of ['click', 'change', 'drop']) document.addEventListener(kind, event => {
  if (!event.target.closest?.('#query-picture')) return;
  if (kind == 'click') return event.target.removeAttribute('accept');
  const file = (event.dataTransfer ?? event.target).files?.[0];
  if (!file || known(file)) return;
  event.preventDefault();
  event.stopPropagation();
  hand(file);
}, true);
"""


@dataclass(frozen=True)
class Asked:
    """The picture being searched for."""

    people: People
    chosen: int = 0


class CrossTab:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._examples = example_crops(EXAMPLE_SENSORS)
        self._asked, self._upload = gr.State(None), gr.State(None)
        with gr.Row():
            with gr.Column(scale=1, min_width=300):
                self._image = gr.Image(
                    label="Infrared or colour picture",
                    show_label=False,
                    placeholder="Drop or paste an infrared or colour picture, or click to upload",
                    sources=["upload", "clipboard"],
                    height=270,
                    buttons=[],
                    elem_id="query-picture",
                )
                self._people = markup.block(elem_id="query-people")
                examples = markup.block(example_cards(self._examples), elem_id="cross-examples")
                self._direction = gr.Dropdown(DIRECTIONS, label="Direction", filterable=False)
                self._framing = gr.Dropdown(FRAMINGS, label="The picture shows", filterable=False)
            with gr.Column(scale=3, min_width=300):
                self._models = ModelChoice(page.site, "picture")
                self._filters = Filters()
                self.results = Results(page, "cross", "Upload or paste a picture, or click an example.")
        gr.HTML(js_on_load=PASTE, elem_id="paste-listener")
        with gr.Column(elem_id="pasted"):
            pasted = gr.UploadButton()

        inputs = {self._asked, self._upload, self._direction, self._framing, *self._filters.inputs, self._models.box}
        outputs = [self._asked, self._upload, self._image, self._people]
        for box in (self._image, pasted):
            # Gradio's own decoding turns 16-bit pictures white and drops EXIF rotation; take the file as it came.
            uploaded = partial(box.upload, preprocess=False, concurrency_id=PICTURES)
            read = self.results.on(uploaded, self._reader(box), {*inputs, box}, outputs)
            read.then(None, js=self.results.reveal)
        for trigger in [self._direction.change, self._framing.change]:  # `input` fires twice for one choice
            self.results.on(partial(trigger, concurrency_id=PICTURES), self._read, inputs, outputs)
        self.results.on(self._image.clear, self._cleared, inputs, outputs)
        self.results.on(examples.select, self._example, inputs, outputs).then(None, js=self.results.reveal)
        self.results.on(self._people.select, self._picked, inputs, outputs)
        for trigger in [*self._filters.submits, self._models.box.change]:
            self.results.on(trigger, self._search, inputs, outputs)

    def _reader(self, box: object) -> Callable[..., Values]:
        def uploaded(values: Values, progress: Progress = gr.Progress()) -> Values:
            try:
                upload = self._replace_upload(values, values[self._page.visitor].take((values[box] or {}).get("path")))
            except PasserbyError as error:
                return self._refused(values, error)
            return self._read(values | upload, progress) | upload

        return uploaded

    def _replace_upload(self, values: Values, taken: Path | None = None) -> Values:
        values[self._page.visitor].drop(values[self._upload])
        return {self._upload: taken}

    def _refused(self, values: Values, error: PasserbyError) -> Values:
        said = markup.notice(str(error), problem=True)
        return self.results.blank(values, said) | {self._asked: None, self._people: ""}

    def _read(self, values: Values, progress: Progress = gr.Progress()) -> Values:
        if not values[self._upload]:
            return self._search(values, progress)
        framing, modality = values[self._framing] or None, values[self._direction] or None
        try:
            progress(0, "Looking for people")
            people = find_people(values[self._upload], framing=framing, modality=modality)
            people.largest()
        except PasserbyError as error:
            return self._refused(values, error)
        return self._search(values | {self._asked: Asked(people)}, progress)

    def _cleared(self, values: Values) -> Values:
        return self.results.blank(values) | {self._asked: None, self._people: ""} | self._replace_upload(values)

    def _example(self, values: Values, event: gr.EventData, progress: Progress = gr.Progress()) -> Values:
        crop = self._examples[event.pick]
        asked = Asked(People("crop", crop.modality, [crop]))
        return self._search(values | {self._asked: asked}, progress) | self._replace_upload(values)

    def _picked(self, values: Values, event: gr.EventData, progress: Progress = gr.Progress()) -> Values:
        asked = values[self._asked]
        return self._search(values | {self._asked: asked and replace(asked, chosen=event.pick)}, progress)

    def _search(self, values: Values, progress: Progress = gr.Progress()) -> Values:
        if not (asked := values[self._asked]):
            return self.results.blank(values)
        page, crops = self._page, asked.people.crops
        crop = crops[asked.chosen]
        title = f"person {asked.chosen + 1} of {asked.people}" if len(crops) > 1 else str(asked.people)
        within = "infrared" if crop.modality == "colour" else "colour"

        def listing() -> Listing:
            gallery = values[page.visitor].gallery(values[page.which])
            lacking = f" (this gallery has no {within} crops)" * (within not in gallery.modalities())
            filters, models = self._filters.read(values), self._models.read(values)
            return searching(gallery, crop, title + lacking, filters, models, crop.identity, within=within)

        shown = _inside_the_page(markup.in_frame(crops, asked.chosen), values[page.visitor].scratch)
        query = {self._asked: asked, self._image: shown, self._people: _people_cards(asked)}
        return self.results.show(values, listing, progress) | query


def _inside_the_page(image: Image.Image, scratch: Path) -> str:
    """As an SVG file: Gradio sends that within the page, and gives any other picture an address."""
    size = f'width="{image.width}" height="{image.height}"'
    inner = f'<image {size} href="{markup.picture_url(image, 960)}"/>'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {image.width} {image.height}">{inner}</svg>'
    with replacing(path := scratch / "query.svg", durable=False) as file:
        file.write(svg.encode())
    return str(path)


def _people_cards(asked: Asked) -> str:
    if asked.people.framing == "crop":
        return ""
    cards = (
        markup.card(i, crop, f"Person {i + 1}", f"<small>{i + 1}</small>", i == asked.chosen)
        for i, crop in enumerate(asked.people.crops)
    )
    return '<p class="caption">People found: pick one</p>' + markup.cards(cards, "strip")
