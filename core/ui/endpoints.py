"""The API for `gradio_client`, described in docs/hosting.md."""

from collections.abc import Callable
from typing import Any, Literal

import gradio as gr

from core.errors import PasserbyError, check_choice
from core.media.people import find_people
from core.search import Query, search
from core.ui.markup import data_url
from core.ui.visitor import PICTURES, Site, Visitor

MOST_HITS = 100
OPTIONS = ("model", "top", "within", "source", "after", "before")


def build(site: Site, which: str) -> None:
    """They search the gallery that the page opens on."""

    def answer(kind: Literal["text", "picture"], ask: Callable[[Visitor], tuple[str, Query]], *given: Any) -> dict:
        visitor, names = Visitor(site), site.answering(kind)
        options = {name: value for name, value in zip(OPTIONS, given, strict=True) if value not in ("", None)}
        try:
            asked, query = ask(visitor)
            check_choice("model", model := options.pop("model", names[0]), names)
            if not (isinstance(top := options.get("top", 1), int) and top <= MOST_HITS):
                raise PasserbyError(f"top must be a whole number, up to the limit of {MOST_HITS}.")
            if not all(isinstance(value, str) for name, value in options.items() if name != "top"):
                raise PasserbyError("Every argument but top and picture must be text.")
            hits = search(visitor.gallery(which), query, model=site.models[model], **options)
        except PasserbyError as error:
            raise gr.Error(str(error), print_exception=False) from None
        finally:
            visitor.leave()
        shown = [
            {"source": visitor.name(hit.origin.file), "crop": data_url(hit.crop.jpeg, "image/jpeg")} for hit in hits
        ]
        return {"query": asked, "model": model, "hits": [h.as_dict() | own for h, own in zip(hits, shown, strict=True)]}

    def search_text(
        description: str,
        model: str = "",
        top: int = 10,
        within: str = "",
        source: str = "",
        after: str = "",
        before: str = "",
    ) -> dict:
        """Rank the gallery's people against a description."""
        return answer("text", lambda _: (description, description), model, top, within, source, after, before)

    def search_picture(
        picture: gr.FileData,
        model: str = "",
        top: int = 10,
        framing: str = "",
        modality: str = "",
        within: str = "",
        source: str = "",
        after: str = "",
        before: str = "",
    ) -> dict:
        """Rank the gallery's people against the largest person in an infrared or colour picture."""

        def ask(visitor: Visitor) -> tuple[str, Query]:
            path = visitor.take(picture.get("path", "") if isinstance(picture, dict) else "")
            named: Any = {"framing": framing or None, "modality": modality or None}
            return path.name, find_people(path, **named)

        return answer("picture", ask, model, top, within, source, after, before)

    gr.api(search_text, api_name="search_text")
    gr.api(search_picture, api_name="search_picture", concurrency_id=PICTURES)
