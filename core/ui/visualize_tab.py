"""The Visualize tab: what the models make of an example, an upload or a hit."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import gradio as gr

from core.errors import PasserbyError
from core.explain import infrared, match
from core.explain.subject import Pair, Subject
from core.gallery.records import Entry
from core.media.crops import Crop, Modality, Sensor
from core.media.people import find_people
from core.progress import Progress
from core.search import search
from core.ui import markup
from core.ui.examples import example_cards, example_crops
from core.ui.page import Page
from core.ui.results import Results, Values
from core.ui.visitor import PICTURES
from core.ui.visualize_text import DescriptionPanels

EXAMPLE_SENSORS: tuple[Sensor, ...] = ("colour",) * 4 + ("near-infrared",) * 2 + ("thermal",) * 2
WELCOME = "Click an example, upload a picture, or press Visualize under any hit."
NO_MODEL = "This needs a joint-modality model, and the app was started without one."


class VisualizeTab:
    def __init__(self, page: Page) -> None:
        self._page, self._examples = page, example_crops(EXAMPLE_SENSORS)
        self._models = {name: model for name, model in page.site.models.items() if infrared.is_infrared_model(model)}
        self._subject = gr.State(None)
        with gr.Row(elem_id="visualize-inputs"):
            with gr.Column(scale=3, min_width=300):
                examples = markup.block(example_cards(self._examples), elem_id="visualize-examples")
            with gr.Column(scale=1, min_width=240):
                upload = gr.UploadButton("Upload a picture", size="md", elem_id="visualize-upload")
                several = len(self._models) > 1
                self._model = gr.Dropdown(list(self._models), label="Model", visible=several, filterable=False)
        self._heading = markup.block(markup.notice(WELCOME), elem_id="visualize-heading", min_height=36)
        self._described = DescriptionPanels(page.site, self._subject)
        self._inside = markup.block(elem_id="inside")
        with gr.Row():
            with gr.Column(min_width=320):
                self._intermediate = markup.block(elem_id="intermediate")
                self._match = markup.block(elem_id="match")
            with gr.Column(min_width=320):
                self._attention = markup.block(elem_id="attention")
                self._opacity = gr.Slider(0, 1, 0.6, step=0.05, label="Opacity of the spatial map", visible=False)
                self._gap = markup.block(elem_id="gap")

        self._inputs: set[Any] = {page.visitor, page.which, self._subject, self._model, self._opacity}
        self._inputs |= self._described.inputs
        self._figures = [self._inside, self._intermediate, self._attention, self._match, self._gap]
        self._figures += self._described.figures
        self._drawn = [self._heading, self._opacity, *self._figures]
        self._outputs = [self._subject, *self._described.controls, *self._drawn]

        def uploaded(values: Values) -> Values:
            visitor, taken = values[page.visitor], None
            try:
                people = find_people(taken := visitor.take(values[upload]))
                title = "the largest person in " * (people.framing == "scene") + str(people)
                return {self._subject: Subject(people.largest(), title)} | self._described.start()
            except PasserbyError as error:
                return self._blank(markup.notice(str(error), problem=True))
            finally:
                visitor.drop(taken)

        self._on(examples.select, self._example)
        self._on(partial(upload.upload, concurrency_id=PICTURES), uploaded, {upload})
        self._on(self._model.change, lambda values: {self._subject: values[self._subject]})
        quiet: Values = {"api_visibility": "private", "show_progress": "hidden", "trigger_mode": "always_last"}
        self._opacity.change(self._draw_attention, self._inputs, self._attention, **quiet)

    def _on(self, trigger: Callable, choose: Callable, inputs: Any = (), outputs: Any = ()) -> None:
        """`choose` sets the subject, and then its figures are drawn."""
        shown: Values = {"api_visibility": "private", "show_progress_on": self._heading, "trigger_mode": "multiple"}
        chosen = trigger(choose, self._inputs | set(inputs), [*self._outputs, *outputs], **shown)
        chosen.success(self._draw, self._inputs, self._drawn, concurrency_id="visualize", **shown)

    def take_hits(self, results: Results, tabs: gr.Tabs) -> None:
        def choose(values: Values) -> Values:
            listing = results.current(values)
            entry, model = listing.entry, listing.side.model
            query = listing.asked.crop if isinstance(listing.asked, Entry) else listing.asked
            pair = Pair(query, entry.crop, model) if isinstance(query, Crop) and model else None
            title = f"the person in {values[self._page.visitor].name(entry.origin.file)}"
            own = model.name if model and model.name in self._models else gr.skip()
            return self._described.start(query if isinstance(query, str) else "", model) | {
                self._subject: Subject(entry.crop, title, pair),
                self._model: own,
                tabs: gr.Tabs(selected="visualize"),
            }

        self._on(results.visualize.click, choose, results.inputs, [self._model, tabs])

    def forget_on(self, trigger: Callable) -> None:
        """For when the pictures shown may have left the gallery."""
        quiet: Values = {"api_visibility": "private", "show_progress": "hidden"}
        trigger(lambda: self._blank(markup.notice(WELCOME)), None, self._outputs, **quiet)

    def _blank(self, heading: str) -> Values:
        emptied = {self._subject: None, self._heading: heading, self._opacity: gr.update(visible=False)}
        return dict.fromkeys(self._figures, "") | emptied | self._described.start(visible=False)

    def _example(self, values: Values, event: gr.EventData) -> Values:
        crop = self._examples[event.pick]
        return {self._subject: Subject(crop, f"example {event.pick + 1}, a rendered person")} | self._described.start()

    def _draw(self, values: Values, progress: Progress = gr.Progress()) -> Iterator[Values]:
        """Each figure is shown as soon as it is ready. The match comes last, since it may index the gallery."""
        if not (subject := values[self._subject]):
            yield {self._heading: gr.skip()}
            return
        model = self._models.get(values[self._model])
        heading = markup.notice(f"Showing {subject.title}")
        yield dict.fromkeys(self._figures, "") | {self._heading: heading}
        yield from self._described.draw(values)
        try:
            inside = markup.notice(f"Inside {model.name}") if model else ""
            shown = {self._inside: inside, self._opacity: gr.update(visible=bool(model))}
            yield shown | {self._attention: self._draw_attention(values)}
            if subject.colour_and_infrared()[0] is None:
                subject = self._matched(values, subject, progress)
            yield {self._intermediate: self._draw_intermediate(model, subject)}
            gap = infrared.gap_figure(model, subject.few_people(), subject.crop) if model else None
            yield {self._gap: markup.drawn("The modality gap", gap, NO_MODEL)}
            yield {self._match: _draw_match(self._matched(values, subject, progress).pair)}
        except PasserbyError as error:
            yield {self._heading: markup.notice(str(error), problem=True)}

    def _matched(self, values: Values, subject: Subject, progress: Progress) -> Subject:
        """A picture that came from no picture search is searched for, in the other modality."""
        site, gallery = self._page.site, values[self._page.visitor].gallery(values[self._page.which])
        other: Modality = "infrared" if subject.crop.modality == "colour" else "colour"
        if subject.pair or other not in gallery.modalities():
            return subject
        model = site.models[values[self._model] or site.answering("picture")[0]]
        hits = search(gallery, subject.crop, model=model, top=1, within=other, progress=progress)
        return replace(subject, pair=Pair(subject.crop, hits[0].crop, model)) if hits else subject

    def _draw_attention(self, values: Values) -> str:
        subject, model = values[self._subject], self._models.get(values[self._model])
        if not subject:
            return ""
        figure = infrared.attention_figure(model, subject.crop, values[self._opacity]) if model else None
        return markup.drawn("CBAM", figure, "This model was trained without CBAM." if model else NO_MODEL)

    def _draw_intermediate(self, model: Any, subject: Subject) -> str:
        title, (colour, same) = "The intermediate modality", subject.colour_and_infrared()
        if not model or not colour:
            return markup.drawn(title, None, "The generator takes a colour picture." if model else NO_MODEL)
        if subject.crop.modality == "infrared" and not same:
            title += ", of the colour match"
        figure = infrared.intermediate_figure(model, colour, same)
        return markup.drawn(title, figure, "This model was trained without the generator.")


def _draw_match(pair: Pair | None) -> str:
    if not pair:
        return markup.drawn("Why they matched", None, "The gallery has no picture of the other modality to match.")
    found = match.match(pair.model, pair.query, pair.hit)
    figure = match.match_figure(found, {"Query": pair.query, "Hit": pair.hit}) if found else None
    return markup.drawn(f"Why {pair.model.name} matched them", figure, "This model has no similarity map.")
