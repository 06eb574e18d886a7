"""The controls above the tabs, which every tab reads."""

from dataclasses import dataclass

import gradio as gr

from core.ui.visitor import Site


@dataclass(frozen=True)
class Page:
    site: Site
    visitor: gr.State
    which: gr.Radio  # SHARED or OWN
