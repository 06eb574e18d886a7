"""The Text search tab."""

import gradio as gr

from core.progress import Progress
from core.ui import markup
from core.ui.filters import Filters
from core.ui.listing import searching
from core.ui.page import Page
from core.ui.results import Results, Values

EXAMPLES = (
    "a man in a plaid shirt and jeans",
    "a blonde woman in a green coat",
    "striped top and a backpack",
    "a yellow jacket and white skirt",
    "grey hoodie and shorts",
)
TITLE_LENGTH = 120


def build(page: Page) -> Results:
    description = gr.Textbox(
        label="Describe the person",
        show_label=False,
        placeholder="Describe the person: clothes, hair, what they carry…",
        lines=1,
        max_lines=5,
        submit_btn="Search",
        autofocus=True,
        elem_id="description",
    )
    chips = (f'<button type="button" data-pick="{i}">{example}</button>' for i, example in enumerate(EXAMPLES))
    examples = markup.block(f'<div class="chips"><span>Try</span>{"".join(chips)}</div>', elem_id="text-examples")
    filters = Filters(offer_modality=True)
    results = Results(page, "text", "Type a description and press Enter, or click an example.")

    def run(values: Values, progress: Progress = gr.Progress()) -> Values:
        query = values[description] or ""
        title = f"“{query[:TITLE_LENGTH].strip()}{'…' * (len(query) > TITLE_LENGTH)}”"
        visitor, which, model = values[page.visitor], values[page.which], values[page.model]
        return results.show(
            values, lambda: searching(visitor.gallery(which), query, title, filters.read(values), model=model), progress
        )

    def run_example(values: Values, event: gr.EventData, progress: Progress = gr.Progress()) -> Values:
        chosen = {description: EXAMPLES[event.pick]}
        return chosen | run(values | chosen, progress)

    for trigger in [description.submit, *filters.submits]:
        results.on(trigger, run, {description, *filters.inputs})
    results.on(examples.select, run_example, filters.inputs, [description])
    return results
