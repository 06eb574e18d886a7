"""A search tab's choice of model, and of a second one to show beside it."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any, Literal

import gradio as gr

from core.models.base import Model
from core.ui.visitor import Site

MOST_BUTTONS = 4  # with more choices than this, a list


class ModelChoice:
    def __init__(self, site: Site, kind: Literal["text", "picture"]) -> None:
        names = site.answering(kind)
        options = [(name,) for name in names] + list(combinations(names, 2))
        self._models = [[site.models[name] for name in option] for option in options]
        labels = [f"Side by side: {' and '.join(option)}" if option[1:] else option[0] for option in options]
        control: Any = gr.Radio if len(options) <= MOST_BUTTONS else gr.Dropdown
        choices = [(label, i) for i, label in enumerate(labels)]
        self.box = control(choices, value=0, label="Model", visible=len(names) > 1, elem_id=f"{kind}-model")

    def read(self, values: Mapping[Any, Any]) -> list[Model]:
        """One model, or two."""
        return self._models[values[self.box] or 0]
