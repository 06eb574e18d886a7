"""Deleting what visitors leave behind. Gradio itself keeps a session until ten thousand newer ones have come."""

import tempfile
import threading
import time
from pathlib import Path

import gradio as gr
from gradio.utils import get_upload_folder

from core.paths import delete_unused
from core.ui.visitor import SCRATCH, Site, Visitor

EVERY = 10  # seconds
AFTER_LEAVING = 120  # a phone drops the connection while its owner picks a file
AFTER_IDLING = 3600


class Sweeper:
    def __init__(self, blocks: gr.Blocks, site: Site) -> None:
        self._blocks, self._site = blocks, site
        self._left: dict[str, float] = {}  # when each closed session was first seen so

    def start(self) -> None:
        def run() -> None:
            while self._blocks.is_running:
                self._sweep_sessions()
                self._sweep_folders()
                time.sleep(EVERY)

        threading.Thread(target=run, daemon=True).start()

    def _sweep_sessions(self) -> None:
        holder, now = self._blocks.state_holder, time.time()
        assert holder
        for name, used in list(holder.time_last_used.items()):
            if not (session := holder.session_data.get(name)):
                continue
            visitors = [value for value in list(session.state_data.values()) if isinstance(value, Visitor)]
            left = self._left.setdefault(name, now) if session.is_closed else None
            if left and used.timestamp() > left:  # only the connection had gone
                session.is_closed, left = False, None
                del self._left[name]
            idle = now - max([used.timestamp(), *(visitor.busy_at for visitor in visitors)])
            if self._site.private:  # an `add` goes on without its page, and an open page keeps its hits
                over = left and idle >= AFTER_LEAVING
            else:
                over = idle >= AFTER_IDLING or (left and now - left >= AFTER_LEAVING)
            if over:
                with holder.lock:
                    for kept in (holder.session_data, holder.time_last_used, self._left):
                        kept.pop(name, None)
            for visitor in visitors:
                (visitor.leave if over else visitor.show_life)()

    def _sweep_folders(self) -> None:
        """Uploads that were cut off or never added, and what a killed server left of its visitors."""
        uploads = Path(get_upload_folder()).glob("[0-9a-f]" * 32)
        delete_unused([*uploads, *Path(tempfile.gettempdir()).glob(f"{SCRATCH}*")], AFTER_IDLING)
