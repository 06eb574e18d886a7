import pytest
from playwright.sync_api import expect

from core.ui.app import launch
from tests.browser import chromium

expect.set_options(timeout=90_000)


@pytest.fixture(scope="package")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """Starts the app with the real models and an empty gallery of one's own, and gives its address."""
    monkeypatch.setattr("core.ui.app.own_gallery_folder", lambda: tmp_path / "own")
    monkeypatch.setenv("GRADIO_TEMP_DIR", str(tmp_path / "gradio"))
    running = []

    def serve(folder=None, models=()):
        running.append(launch(folder, models, quiet=True))
        return running[-1].local_url

    yield serve
    for blocks in running:
        blocks.close(verbose=False)


@pytest.fixture
def visit(browser, serve):
    """Opens an address as a new visitor. A script error or a request to another host fails the test."""
    contexts, faults = [], []

    def visit(url, tab=None, **options):
        contexts.append(browser.new_context(permissions=["clipboard-read", "clipboard-write"], **options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url.startswith((url, "blob:")) or faults.append(request.url))
        page.goto(url)
        page.get_by_role("tab", name=tab or "Text search").click()
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults
