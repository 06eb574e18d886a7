"""Putting the page together and serving it."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import gradio as gr

from core.errors import PasserbyError
from core.gallery import demo
from core.gallery.gallery import Gallery
from core.hub import Lazy
from core.models import DEFAULT, load_model
from core.models.checkpoint import shipped
from core.paths import own_gallery_folder
from core.ui import markup, models_tab, text_tab
from core.ui.cross_tab import CrossTab
from core.ui.gallery_tab import GalleryTab
from core.ui.loading import Loading
from core.ui.page import Page
from core.ui.visitor import OWN, SHARED, Site, Visitor
from core.ui.visualize_tab import VisualizeTab

HOUR = 3600
TITLE = """<header class="title"><h1>Passerby</h1>
<p>Find a person in pictures and video, from a description or an infrared picture.</p></header>"""
CAUTION = """<p class="caution">Hits are leads from clothing and build, never an identification.
The best matches are shown even when the person is not in the gallery.</p>"""


def reachable_by_others() -> bool:
    """Going by the variables that Gradio and Spaces go by."""
    listens_on = os.getenv("GRADIO_SERVER_NAME", "127.0.0.1")
    shared = os.getenv("GRADIO_SHARE", "").lower() == "true" or any(map(os.getenv, ("SPACE_ID", "GRADIO_ROOT_PATH")))
    return shared or listens_on not in ("127.0.0.1", "localhost", "[::1]")


def make_site(folder: str | None, models: Sequence[str]) -> Site:
    loaded = {name: load_model(name) for name in models or [DEFAULT, *shipped()]}
    if not (any(m.text_space for m in loaded.values()) and any(m.picture_space for m in loaded.values())):
        loaded[DEFAULT] = load_model(DEFAULT)  # so that both search tabs work
    if not reachable_by_others():
        return Site(loaded, Lazy(demo.demo_gallery), True, Lazy(lambda: Gallery(folder or own_gallery_folder())))
    shared = Lazy(lambda: Gallery(folder, create=False) if folder else demo.demo_gallery())
    return Site(loaded, shared, shares_demo=not folder, own=None)


def build(site: Site, loading: Loading, first: str = SHARED) -> gr.Blocks:
    shared = f"Demo: {len(demo.descriptions())} rendered people" if site.shares_demo else "This site's gallery"
    own = "My gallery" if site.private else "My gallery (until this page is closed)"
    with gr.Blocks(title="Passerby", analytics_enabled=False, delete_cache=(HOUR, 6 * HOUR)) as blocks:
        visitor = gr.State(Visitor(site), delete_callback=Visitor.leave)
        with gr.Row(elem_id="top"):
            markup.block(TITLE, min_width=300)
            which = gr.Radio(
                [(shared, SHARED), (own, OWN)], value=first, label="Gallery", container=False, elem_id="which"
            )
        page = Page(site, visitor, which)
        loading.build(blocks)
        with gr.Tabs(overflow_behavior="wrap") as tabs:
            with gr.Tab("Text search"):
                text_results = text_tab.build(page)
            with gr.Tab("Cross-modality search"):
                cross_results = CrossTab(page).results
            with gr.Tab("Gallery") as tab:
                gallery_tab = GalleryTab(page, tab)
            with gr.Tab("Visualize", id="visualize"):
                visualize_tab = VisualizeTab(page)
            with gr.Tab("Models") as tab:
                models_tab.build(site, tab)
        markup.block(CAUTION)
        for results in (text_results, cross_results, gallery_tab.results):
            visualize_tab.take_hits(results, tabs)
        for results in (text_results, cross_results):
            results.clear_on(which.change, gallery_tab.removed.then)
        for outdated in (which.change, gallery_tab.removed.then):
            visualize_tab.forget_on(outdated)
    return blocks


def launch(folder: str | None, models: Sequence[str], **options: Any) -> gr.Blocks:
    """Start serving and return. `options` go to Gradio."""
    site = make_site(folder, models)
    if folder:
        (site.own or site.shared)()  # a gallery that cannot be opened is refused now, on the command line
    loading = Loading(site)
    blocks = build(site, loading, OWN if folder and site.private else SHARED)
    theme = gr.themes.Default(
        primary_hue="indigo", neutral_hue="slate", font=["system-ui", "sans-serif"], font_mono=["monospace"]
    )
    try:
        blocks.launch(
            theme=theme,
            css_paths=Path(__file__).with_name("style.css"),
            footer_links=["gradio", "settings"],
            run_history=False,
            enable_monitoring=False,
            ssr_mode=False,
            prevent_thread_lock=True,
            **options,
        )
    except OSError as error:
        raise PasserbyError(f"Cannot start the app: {error}") from error
    loading.start()
    return blocks


def serve(folder: str | None, models: Sequence[str]) -> None:
    """Serve until interrupted. Started from a desktop's terminal, it opens the page in the browser."""
    desktop = sys.platform != "linux" or any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY")))
    launch(folder, models, inbrowser=desktop and sys.stdout.isatty()).block_thread()
