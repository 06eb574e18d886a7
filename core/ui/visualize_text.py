"""The part of the Visualize tab that shows how a description fits the picture."""

from collections.abc import Iterator

import gradio as gr

from core.errors import PasserbyError
from core.explain import match, stripes
from core.explain.words import Words, word_effects
from core.media.crops import Crop
from core.models.base import Model
from core.search import checked_description
from core.ui import markup
from core.ui.markup import text
from core.ui.results import Values
from core.ui.visitor import Site

WORDS_CAPTION = (
    "Red words raise the score and blue ones lower it. Each number is what the score loses without that word."
)


class DescriptionPanels:
    def __init__(self, site: Site, subject: gr.State) -> None:
        self._site, self._subject, names = site, subject, site.answering("text")
        with gr.Row(visible=False, elem_id="visualize-describe") as self._row:
            self._description = gr.Textbox(
                label="Description",
                placeholder="Describe this person, to see which words and places match",
                lines=1,
                max_lines=4,
                submit_btn="Explain",
                scale=3,
                min_width=300,
                elem_id="visualize-description",
            )
            self._model = gr.Radio(
                names, value=names[0], label="Explained by", visible=len(names) > 1, elem_id="visualize-text-model"
            )
        self._words = markup.block(elem_id="words")
        with gr.Row():
            with gr.Column(min_width=320):
                self._places = markup.block(elem_id="places")
            with gr.Column(min_width=320):
                self._weights = markup.block(elem_id="isn")
        self.inputs = {subject, self._description, self._model}
        self.figures = [self._words, self._places, self._weights]
        self.controls = [self._row, self._description, self._model]
        gr.on(
            [self._description.submit, self._model.input],
            self.draw,
            self.inputs,
            self.figures,
            api_visibility="private",
            show_progress="minimal",
            trigger_mode="always_last",
            concurrency_id="visualize",
        )

    def start(self, description: str = "", model: Model | None = None, visible: bool = True) -> Values:
        """The controls, for a new picture."""
        chosen = model.name if description and model else gr.skip()
        return {self._row: gr.update(visible=visible), self._description: description, self._model: chosen}

    def draw(self, values: Values) -> Iterator[Values]:
        """The figures first, since the words take longest."""
        blank: Values = dict.fromkeys(self.figures, "")
        if not (values[self._subject] and (values[self._description] or "").strip()):
            yield blank
            return
        model, crop = self._site.models[values[self._model]], values[self._subject].crop
        try:
            description = checked_description(values[self._description])
            yield blank | self._draw_places(model, description, crop)
            yield {self._words: _draw_words(model, word_effects(model, description, crop))}
        except PasserbyError as error:
            yield blank | {self._words: markup.notice(str(error), problem=True)}

    def _draw_places(self, model: Model, description: str, crop: Crop) -> Values:
        if not stripes.has_stripes(model):
            found = match.text_match(model, description, crop)
            figure = match.match_figure(found, {"Picture": crop}) if found else None
            return {self._places: markup.drawn("Where the picture matched", figure, "This model has no such map.")}
        seen = stripes.stripes(model, description, crop)
        weights = stripes.weights_figure(seen, crop)
        return {
            self._places: markup.drawn("Each stripe's share", stripes.shares_figure(seen, crop), ""),
            self._weights: markup.drawn("ISN's weights", weights, "This model was trained without ISN."),
        }


def _draw_words(model: Model, words: Words) -> str:
    """As text and not as a picture, so that it wraps, and shows in any script."""
    reach = float(abs(words.effects).max()) or 1
    spans = "".join(
        f'<span class="{"raises" if effect > 0 else "lowers"}" style="--strength: {abs(effect) / reach:.0%}">'
        f"<bdi>{text(span)}</bdi><small>{round(effect, 3) + 0:+.3f}</small></span>"
        for span, effect in zip(words.spans, words.effects.tolist(), strict=True)
    )
    title = f"The words behind {model.name}'s score of {words.score:.3f}"
    return markup.panel(title, f'<div class="words">{spans}</div><p class="caption">{WORDS_CAPTION}</p>')
