"""Each tab in Chromium, with the real models."""

import io
import threading
import zipfile

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from core import hub
from core.api import PasserbyError, find_people
from core.media import detection
from tests.toys import rendered, street, write_video

BLUE, RED = "7000001", "7000010"


def describe(page, words):
    page.locator("#description textarea").fill(words)
    page.keyboard.press("Enter")


def click(page, name):
    page.get_by_role("button", name=name, exact=True).locator("visible=true").click()


def upload(page, *files):
    page.locator("#add-files input[type=file]").set_input_files(files)
    expect(page.locator("#add-files tr")).to_have_count(len(files))
    click(page, "Add to my gallery")


def test_text_search_on_the_demo(serve, visit):
    page = visit(serve())
    hits, heading = page.locator("#text-grid .card"), page.locator("#text-heading")
    expect(page.get_by_text("250 rendered people")).to_be_visible()
    describe(page, " ")
    expect(heading).to_contain_text("description is empty")

    describe(page, "a woman in a green skirt")
    expect(hits).to_have_count(10)
    expect(page.locator("#text-detail")).to_contain_text("green")
    click(page, "Show more")
    expect(hits).to_have_count(20)
    hits.nth(11).click()
    expect(page.locator("#text-detail")).to_contain_text("12, score")
    with page.expect_download() as download:
        click(page, "Export hits")
    assert len(zipfile.ZipFile(download.value.path()).namelist()) == 21

    click(page, "Find this person")
    expect(heading).to_contain_text("the person in people.zip")
    expect(hits.first).to_contain_text("✓ Right")

    page.locator("#text-examples button").first.click()
    expect(heading).to_contain_text(page.locator("#text-examples button").first.inner_text())
    page.get_by_text("Filter by file or time").first.click()
    page.get_by_label("File or folder", exact=True).first.fill(RED)
    page.keyboard.press("Enter")
    expect(hits).to_have_count(6)
    page.get_by_label("Recorded after").first.fill("2026-01-01")
    page.keyboard.press("Enter")
    expect(heading).to_contain_text("Nothing in the gallery passes")


def test_what_is_typed_stays_text(serve, visit):
    page = visit(serve())
    describe(page, words := "<b id=x>red</b> ${1+1} {{value}} `a` @children")
    expect(page.locator("#text-heading")).to_contain_text(words)
    expect(page.locator("#x")).to_have_count(0)


def test_cross_modality_search(serve, visit, tmp_path):
    page = visit(serve(), "Cross-modality search")
    heading, detail = page.locator("#cross-heading"), page.locator("#cross-detail")
    page.locator("#cross-examples .card").first.click()
    expect(page.locator("#cross-grid .mark")).to_have_count(10)
    expect(detail).to_contain_text("/colour-")
    expect(page.locator("#cross-grid")).to_contain_text("✗ Wrong")
    page.locator("#cross-examples .card").last.click()
    expect(heading).to_contain_text("a colour crop")
    expect(detail).not_to_contain_text("/colour-")

    frame = street((rendered(BLUE, "thermal"), 60), (rendered("7000005", "thermal"), 400)).convert("L")
    Image.fromarray(np.asarray(frame, np.uint16) * 20 + 7000).save(tmp_path / "counts.png")
    page.locator("#query-picture").get_by_label("Remove Image").click()
    page.locator("#query-picture input[type=file]").set_input_files(tmp_path / "counts.png")
    expect(heading).to_contain_text("person 1 of an infrared scene with 2 people")
    page.locator("#query-people .card").last.click()
    expect(heading).to_contain_text("person 2 of")
    expect(page.locator("#cross-grid .mark")).to_have_count(0)

    rendered(RED, "thermal").save(tmp_path / "no ending", "HEIF")
    page.locator("#query-picture").get_by_label("Remove Image").click()
    page.locator("#query-picture input[type=file]").set_input_files(tmp_path / "no ending")
    expect(heading).to_contain_text("Top 10 for an infrared crop")
    page.wait_for_function("document.querySelector('#query-picture img')?.naturalWidth == 128")
    assert not [file for file in tmp_path.glob("gradio/**/*") if file.is_file() and file.stat().st_size]

    (tmp_path / "junk.png").write_text("junk")
    page.locator("#query-picture").get_by_label("Remove Image").click()
    page.locator("#query-picture input[type=file]").set_input_files(tmp_path / "junk.png")
    expect(heading).to_contain_text("junk.png: not a picture")


@pytest.mark.parametrize("how", ["keyboard", "button"])
def test_a_picture_can_be_pasted(serve, visit, how):
    page = visit(serve(), "Cross-modality search")
    rendered(RED, "near-infrared").save(png := io.BytesIO(), "PNG")
    expect(page.locator("#cross-examples .card").first).to_be_visible()
    page.evaluate(
        "bytes => navigator.clipboard.write("
        "[new ClipboardItem({'image/png': new Blob([new Uint8Array(bytes)], {type: 'image/png'})})])",
        list(png.getvalue()),
    )
    if how == "keyboard":
        page.keyboard.press("ControlOrMeta+v")
    else:
        page.get_by_label("Paste from clipboard").click()
    expect(page.locator("#cross-heading")).to_contain_text("Top 10 for an infrared crop")


def test_a_choice_reads_the_picture_once_and_leaves_a_later_pick_alone(serve, visit, tmp_path, monkeypatch):
    readings = []
    monkeypatch.setattr(
        "core.ui.cross_tab.find_people",
        lambda path, **choices: readings.append(choices) or find_people(path, **choices),
    )
    street((rendered(BLUE), 60), (rendered(RED), 400)).save(tmp_path / "two.png")
    page = visit(serve(), "Cross-modality search")
    heading = page.locator("#cross-heading")
    page.locator("#query-picture input[type=file]").set_input_files(tmp_path / "two.png")
    expect(heading).to_contain_text("a colour scene")
    page.get_by_label("Direction").click()
    page.get_by_role("option", name="Infrared → colour").click()
    expect(heading).to_contain_text("an infrared scene")
    page.locator("#query-people .card").last.click()
    expect(heading).to_contain_text("person 2 of")
    assert [choices["modality"] for choices in readings] == [None, "infrared"]


def test_add_play_and_remove(serve, visit, tmp_path):
    video = write_video(tmp_path / "hall.mkv", [street((rendered(RED), 40 + 20 * i)) for i in range(12)], rate=4)
    (tmp_path / "junk.jpg").write_text("junk")
    (tmp_path / "folder").mkdir()
    rendered(BLUE).save(tmp_path / "folder/blue.png")
    page = visit(url := serve(), "Gallery")
    expect(page.locator("#gallery-heading")).to_contain_text("all rendered")
    expect(page.locator("#files button")).to_have_count(0)

    upload(page, video, tmp_path / "junk.jpg")
    expect(page.locator("#add-report")).to_contain_text("Skipped junk.jpg")
    expect(page.locator("#gallery-grid .card")).to_have_count(1)
    page.locator("#add-folder").locator("xpath=..").locator("input[webkitdirectory]").set_input_files(
        tmp_path / "folder"
    )
    expect(page.locator("#gallery-grid .card")).to_have_count(2)

    page = visit(url)  # the gallery outlasts the page
    page.get_by_label("My gallery", exact=True).check()
    describe(page, "a red hoodie")
    expect(page.locator("#text-grid .card")).to_have_count(2)
    page.locator("#text-grid .card").first.click()
    expect(page.locator("#text-detail")).to_contain_text("hall.mkv")
    page.wait_for_function("document.querySelector('#text-detail video')?.currentTime > 0.3")

    page.get_by_role("tab", name="Gallery").click()
    page.on("dialog", lambda dialog: dialog.accept())
    page.locator("#files tr", has_text="hall.mkv").get_by_text("Remove").click()
    expect(page.locator("#gallery-heading")).to_contain_text("1 appearance in 1 file")
    click(page, "Remove all")
    expect(page.locator("#gallery-heading")).to_contain_text("Nobody is in this gallery")
    assert not list(tmp_path.glob("own/uploads/*"))


def test_adding_shows_progress_and_can_be_cancelled(serve, visit, tmp_path):
    video = write_video(tmp_path / "long.mp4", [street((rendered(RED), i * 37 % 500)) for i in range(400)], rate=2)
    page = visit(serve(str(tmp_path / "named")), "Gallery")
    page.get_by_label("on this computer").fill(str(video))
    click(page, "Add to my gallery")
    expect(page.get_by_text("Reading long.mp4")).to_be_visible()
    click(page, "Cancel")
    expect(page.locator("#add-report")).to_contain_text("Cancelled")
    expect(page.get_by_role("button", name="Add to my gallery")).to_be_enabled()


def test_the_page_shows_a_download_its_failure_and_a_second_try(serve, visit, monkeypatch):
    fail, network = threading.Event(), detection.network

    def download():
        monkeypatch.setitem(hub.downloads, "some/model", (40_000_000, 160_000_000))
        fail.wait(120)
        monkeypatch.delitem(hub.downloads, "some/model")
        raise PasserbyError("Could not download some/model")

    monkeypatch.setattr(detection, "network", download)
    page = visit(serve())
    expect(page.locator("#loading")).to_contain_text("40 of 160 MB")
    fail.set()
    expect(page.locator("#loading")).to_contain_text("Could not download")
    monkeypatch.setattr(detection, "network", network)
    click(page, "Try again")
    expect(page.locator("#loading")).to_be_hidden()


def test_a_phone_needs_no_sideways_scrolling(serve, visit):
    page = visit(serve(), viewport={"width": 390, "height": 844}, color_scheme="dark")
    page.locator("#text-examples button").first.click()
    expect(page.locator("#text-grid .card")).to_have_count(10)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    expect(page.get_by_role("tab")).to_have_count(5)
