"""The filters that both search tabs offer."""

from collections.abc import Mapping
from typing import Any

import gradio as gr

SOURCE_HINT = "A name or a pattern: lobby, cam2*.mp4"
CAMERAS = [("Any", ""), ("Colour", "colour"), ("Infrared", "infrared")]


class Filters:
    def __init__(self, offer_modality: bool = False) -> None:
        with gr.Accordion("Filter by file or time", open=False), gr.Row():
            self.boxes: dict[str, Any] = {
                "source": gr.Textbox(label="File or folder", placeholder=SOURCE_HINT, max_lines=1),
                "after": gr.Textbox(label="Recorded after", placeholder="2026-05-31 14:30", max_lines=1),
                "before": gr.Textbox(label="Recorded before", placeholder="2026-06-01", max_lines=1),
            }
            self.submits = [box.submit for box in self.boxes.values()]
            if offer_modality:
                self.boxes["within"] = within = gr.Dropdown(CAMERAS, value="", label="Camera", filterable=False)
                self.submits.append(within.change)
        self.inputs = set(self.boxes.values())

    def read(self, values: Mapping[Any, Any]) -> dict[str, str]:
        """As arguments of `search`."""
        return {name: value for name, box in self.boxes.items() if (value := (values[box] or "").strip())}
