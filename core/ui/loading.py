"""Loading the models behind the open page, and the line that says how far that is."""

import threading
from typing import Any

import gradio as gr

from core import hub, zero_gpu
from core.errors import PasserbyError
from core.media import detection
from core.ui import markup
from core.ui.visitor import Site


class Loading:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._thread: threading.Thread | None = None
        self._ready = False
        self._problem = ""
        if zero_gpu.ACTIVE:  # its rule: on the GPU before the launch, from the main thread, and without running
            detection.network()
            for model in site.models.values():
                model.load()

    def start(self) -> None:
        if not self._ready and not (self._thread and self._thread.is_alive()):
            self._problem = ""
            self._thread = threading.Thread(target=self._load, daemon=True)
            self._thread.start()

    def _load(self) -> None:
        try:
            self._site.shared()
            for model in () if zero_gpu.ACTIVE else self._site.models.values():
                model.warm_up()
                detection.network()  # right after the default model
            self._ready = True
        except PasserbyError as error:
            self._problem = str(error)
        except Exception as error:  # the page must not wait for ever; the traceback still reaches the log
            self._problem = f"The models could not be loaded: {error}"
            raise

    def _line(self) -> str:
        if self._problem:
            return markup.notice(self._problem, problem=True)
        for repo, (done, size) in list(hub.downloads.items()):
            words = markup.text(f"Downloading {repo}, once only: {done / 1e6:,.0f} of {size / 1e6:,.0f} MB")
            return f'<div class="notice"><p>{words}</p><progress value="{done}" max="{size or 1}"></progress></div>'
        return "" if self._ready else markup.notice("Loading the models. A search made now runs when they are ready.")

    def build(self, blocks: gr.Blocks) -> None:
        line = markup.block(elem_id="loading", visible=False)
        retry = gr.Button("Try again", size="sm", visible=False)
        timer = gr.Timer(1, active=False)

        def look() -> tuple[Any, Any, Any]:
            said, failed = self._line(), bool(self._problem)
            waiting = gr.Timer(active=bool(said) and not failed)
            return gr.update(value=said, visible=bool(said)), gr.update(visible=failed), waiting

        def begin() -> tuple[Any, Any, Any]:
            self.start()
            return look()

        quiet: Any = {"api_visibility": "private", "show_progress": "hidden", "queue": False}
        gr.on([blocks.load, retry.click], begin, None, [line, retry, timer], **quiet)
        timer.tick(look, None, [line, retry, timer], **quiet)
