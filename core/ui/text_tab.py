"""The Text search tab."""

import gradio as gr

from core.progress import Progress
from core.ui import markup
from core.ui.filters import Filters
from core.ui.listing import Listing, searching
from core.ui.model_choice import ModelChoice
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
    models = ModelChoice(page.site, "text")
    filters = Filters(offer_modality=True)
    results = Results(page, "text", "Type a description and press Enter, or click an example.")

    def run(values: Values, progress: Progress = gr.Progress()) -> Values:
        query = values[description] or ""
        title = f"“{query[:TITLE_LENGTH].strip()}{'…' * (len(query) > TITLE_LENGTH)}”"

        def listing() -> Listing:
            gallery = values[page.visitor].gallery(values[page.which])
            return searching(gallery, query, title, filters.read(values), models.read(values))

        return results.show(values, listing, progress)

    def run_example(values: Values, event: gr.EventData, progress: Progress = gr.Progress()) -> Values:
        chosen = {description: EXAMPLES[event.pick]}
        return chosen | run(values | chosen, progress)

    def switch(values: Values, progress: Progress = gr.Progress()) -> Values:
        """Choosing a model before typing is no mistake."""
        return run(values, progress) if (values[description] or "").strip() else results.blank(values)

    inputs = {description, *filters.inputs, models.box}
    for trigger in [description.submit, *filters.submits]:
        results.on(trigger, run, inputs)
    results.on(models.box.change, switch, inputs)
    results.on(examples.select, run_example, inputs, [description])
    return results
