"""Putting the page together and serving it."""

import os
import secrets
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import gradio as gr
from starlette.middleware import Middleware

from core.errors import PasserbyError
from core.gallery import demo
from core.gallery.gallery import Gallery
from core.hub import Lazy
from core.limits import HOUR, QUEUE
from core.models import DEFAULT, load_model, model_of
from core.models.base import Model
from core.models.checkpoint import locate, read_checkpoint, shipped
from core.paths import own_gallery_folder
from core.ui import endpoints, markup, models_tab, text_tab
from core.ui.cross_tab import CrossTab
from core.ui.gallery_tab import GalleryTab
from core.ui.gate import LOOPBACK, Gate
from core.ui.loading import Loading
from core.ui.page import Page
from core.ui.sweeping import Sweeper
from core.ui.visitor import OWN, SHARED, Site, Visitor
from core.ui.visualize_tab import VisualizeTab

TITLE = """<header class="title"><h1>Passerby</h1>
<p>Find a person in pictures and video, from a description or an infrared picture.</p></header>"""
CAUTION = """<p class="caution">Hits are leads from clothing and build, never an identification.
The best matches are shown even when the person is not in the gallery.</p>"""


def _tunnelled() -> bool:
    return os.getenv("GRADIO_SHARE", "").lower() == "true"


def reachable_by_others() -> bool:
    """Going by the variables that Gradio and Spaces go by."""
    listens_on = os.getenv("GRADIO_SERVER_NAME", "127.0.0.1").strip("[]")
    return _tunnelled() or any(map(os.getenv, ("SPACE_ID", "GRADIO_ROOT_PATH"))) or listens_on not in LOOPBACK


def make_site(folder: str | None, models: Sequence[str]) -> Site:
    loaded = {name: load_model(name) for name in models or [DEFAULT, *shipped()]}
    if not (any(m.text_space for m in loaded.values()) and any(m.picture_space for m in loaded.values())):
        loaded[DEFAULT] = load_model(DEFAULT)  # so that both search tabs work
    if not reachable_by_others():
        return Site(loaded, Lazy(demo.demo_gallery), True, Lazy(lambda: Gallery(folder or own_gallery_folder())))

    def offered() -> Gallery:
        gallery = Gallery(folder, create=False) if folder else demo.demo_gallery()
        gallery.fixed, gallery.hides_folders = "This site's gallery cannot be changed.", True
        return gallery

    return Site(_without_paths(loaded), Lazy(offered), shares_demo=not folder, own=None)


def _without_paths(models: dict[str, Model]) -> dict[str, Model]:
    """Visitors see a checkpoint under its folder's name."""
    named: dict[str, Model] = {}
    for name, model in models.items():
        if name not in shipped() and Path(name).expanduser().is_dir():
            short = locate(name).name
            short += f" ({len(named) + 1})" * (short in named or short in shipped())
            name, model = short, model_of(read_checkpoint(locate(name), short))
        named[name] = model
    return named


def build(site: Site, loading: Loading, first: str = SHARED) -> gr.Blocks:
    shared = f"Demo: {len(demo.descriptions())} rendered people" if site.shares_demo else "This site's gallery"
    own = "My gallery" if site.private else "My gallery (until this page is closed)"
    with gr.Blocks(title="Passerby", analytics_enabled=False, delete_cache=(HOUR, 2 * HOUR)) as blocks:
        visitor = gr.State(Visitor(site))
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
        endpoints.build(site, first)
    return blocks.queue(max_size=QUEUE, api_open=False)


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
            footer_links=["api", "gradio", "settings"],
            share=_tunnelled(),  # in a hosted notebook, Gradio would open a tunnel unasked
            auth=_password_check(),
            auth_message="Passerby. Any user name will do.",
            max_file_size=site.limits.upload,
            app_kwargs={"middleware": [Middleware(Gate, site)]},
            run_history=False,
            enable_monitoring=False,
            ssr_mode=False,
            prevent_thread_lock=True,
            **options,
        )
    except OSError as error:
        raise PasserbyError(f"Cannot start the app: {error}") from error
    loading.start()
    Sweeper(blocks, site).start()
    return blocks


def _password_check() -> Callable[[str, str], bool] | None:
    """Any user name will do."""
    password = os.fsencode(os.getenv("PASSERBY_PASSWORD", ""))
    return (lambda _, given: secrets.compare_digest(given.encode(), password)) if password else None


def serve(folder: str | None, models: Sequence[str]) -> None:
    """Serve until interrupted. Started from a desktop's terminal, it opens the page in the browser."""
    desktop = sys.platform != "linux" or any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY")))
    launch(folder, models, inbrowser=desktop and sys.stdout.isatty()).block_thread()
