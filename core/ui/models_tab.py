"""The Models tab: each model's card, scores and curves."""

from typing import Any

import gradio as gr

from core.explain.curves import SCORES, cmc_curves, training_curves
from core.hub import Lazy
from core.models.base import Model
from core.ui import markup
from core.ui.markup import text
from core.ui.visitor import Site

RENDERED = (
    "Passerby fitted it to rendered people only, with no real surveillance or infrared footage. Real clothes, "
    "bodies and sensors differ from the renderer's, so expect far lower scores on your own footage than those below."
)
OTHER = "Its scores hold for cameras and people like those that it was trained on. Expect lower ones on other footage."


def build(site: Site, tab: gr.Tab) -> None:
    cards = markup.block(markup.notice("Drawing the curves…"), elem_id="models")
    drawn = Lazy(lambda: "".join(map(_section, site.models.values())))
    tab.select(lambda: drawn(), None, cards, api_visibility="private", show_progress="hidden")


def _section(model: Model) -> str:
    try:
        return _described(model)
    except (LookupError, TypeError, ValueError, AttributeError):  # anyone may have written a card from the Hub
        return markup.notice(f"The card of {model.name} is not as docs/formats.md describes.", problem=True)


def _described(model: Model) -> str:
    card, base = model.card, model.card["base"] or {}
    queries = ["descriptions"] * bool(model.text_space) + ["infrared and colour pictures"] * bool(model.picture_space)
    facts = {
        "Searches by": ", ".join(queries),
        "Starts from": " and ".join(part["repo"] for part in (base, base.get("text", {})) if "repo" in part),
        "Trained on": card.get("training_data", "not stated"),
        "Weights of": card.get("epoch") and f"epoch {card['epoch']}",
        "Command": card.get("command"),
        "Fingerprint": model.fingerprint,
    }
    meaning = RENDERED if card.get("trained_on", {}).get("rendered") else OTHER
    return (
        f'<section class="model"><h2>{text(model.name)}</h2><p>{text(model.about)}</p>'
        f'<div class="notice alert"><p>{meaning}</p></div>{markup.facts(facts)}{_results(card)}</section>'
    )


def _results(card: dict[str, Any]) -> str:
    scores, epochs = card.get("scores", []), card.get("curves")
    rows = [[s["protocol"], *(f"{s[key]:.1f}" for key in SCORES), f"{s['queries']:,}"] for s in scores]
    table = markup.table(["Scored on", *SCORES.values(), "Queries"], ([text(cell) for cell in row] for row in rows))
    unscored = "The card records no scores. Add them with: python -m train evaluate --record"
    figures = (
        markup.drawn("CMC", cmc_curves(scores) if scores else None, unscored),
        markup.drawn("Training curves", training_curves(epochs) if epochs else None, "It had no training run."),
    )
    return f'{table if scores else ""}<div class="figures">{"".join(figures)}</div>'
