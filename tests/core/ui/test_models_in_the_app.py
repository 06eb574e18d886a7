"""The choice of model, and the Visualize and Models tabs, in Chromium."""

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from core.api import load_model
from core.models.checkpoint import read_checkpoint, write_checkpoint
from core.paths import CHECKPOINTS
from tests.toys import rendered

FIGURES = ("intermediate", "attention", "match", "gap")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True).locator("visible=true")


def expect_figures(page):
    for name in FIGURES:
        expect(page.locator(f"#{name} img")).to_be_visible()


def test_two_models_side_by_side_and_a_hit_visualized(serve, visit):
    page = visit(serve(), "Cross-modality search")
    detail, sides = page.locator("#cross-detail"), page.locator("#cross-grid section")
    page.locator("#cross-examples .card").first.click()
    expect(detail).to_contain_text("general")
    page.get_by_label("joint-modality", exact=True).check()
    expect(detail).to_contain_text("joint-modality")

    page.locator("#picture-model").get_by_label("Side by side").check()
    expect(sides.locator("p b")).to_have_text(["general", "joint-modality"])
    button(page, "Show more").click()
    expect(sides.last.locator(".card")).to_have_count(20)
    sides.last.locator(".card").nth(1).click()
    expect(detail).to_contain_text("2, score")
    expect(detail).to_contain_text("joint-modality")

    button(page, "Visualize").click()
    expect_figures(page)
    expect(page.locator("#match")).to_contain_text("Why joint-modality matched them")
    before = page.locator("#attention img").get_attribute("src")
    page.get_by_label("number input for Opacity").fill("0.1")
    page.wait_for_function("old => document.querySelector('#attention img').src != old", arg=before)
    with page.expect_download() as download:
        page.locator("#attention").get_by_text("Download PNG").click()
    assert download.value.suggested_filename == "passerby-cbam.png"
    assert Image.open(download.value.path()).format == "PNG"

    page.get_by_label("My gallery", exact=True).check()
    expect(page.locator("#match img")).to_have_count(0)
    page.get_by_role("tab", name="Cross-modality search").click()
    expect(page.locator("#cross-heading")).to_contain_text("Upload or paste")


def test_visualize_takes_an_example_an_upload_and_a_text_hit(serve, visit, tmp_path):
    page = visit(serve(), "Visualize", viewport={"width": 390, "height": 844})
    heading = page.locator("#visualize-heading")
    page.locator("#visualize-examples .card").last.click()
    expect_figures(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    upload = page.locator("#visualize-inputs input[type=file]")
    (tmp_path / "junk.png").write_text("junk")
    upload.set_input_files(tmp_path / "junk.png")
    expect(heading).to_contain_text("junk.png: not a picture")
    expect(page.locator("#gap img")).to_have_count(0)
    counts = np.asarray(rendered("7000010", "thermal").convert("L"), np.uint16) * 20 + 7000
    Image.fromarray(counts).save(tmp_path / "counts.png")
    upload.set_input_files(tmp_path / "counts.png")
    expect(heading).to_contain_text("an infrared crop")
    expect_figures(page)
    expect(page.locator("#intermediate")).to_contain_text("of the colour match")

    page.get_by_role("tab", name="Text search").click()
    page.locator("#text-examples button").first.click()
    button(page, "Visualize").click()
    expect(heading).to_contain_text("the person in people.zip")
    expect_figures(page)


def test_two_text_models_side_by_side_and_each_explained(serve, visit):
    page = visit(serve())
    sides, words = page.locator("#text-grid section"), page.locator("#words")
    page.locator("#text-model").get_by_label("Side by side").check()
    expect(page.locator("#text-heading")).to_contain_text("Type a description")
    page.locator("#text-examples button").first.click()
    expect(sides.locator("p b")).to_have_text(["general", "esfe-isn"])
    sides.last.locator(".card").nth(1).click()
    expect(page.locator("#text-detail")).to_contain_text("esfe-isn")
    shown = float(sides.last.locator(".card .line span").nth(1).inner_text())

    button(page, "Visualize").click()
    expect(words.locator("bdi")).to_have_text(["a", "man", "in", "a", "plaid", "shirt", "and", "jeans"])
    assert float(words.locator("h3").inner_text().split()[-1]) == pytest.approx(shown, abs=0.005)
    expect(page.locator("#places")).to_contain_text("Each stripe's share")
    expect(page.locator("#isn img")).to_be_visible()

    page.locator("#visualize-text-model").get_by_label("general").check()
    expect(words).to_contain_text("general's score")
    expect(page.locator("#places")).to_contain_text("Where the picture matched")
    expect(page.locator("#isn img")).to_have_count(0)
    box = page.locator("#visualize-description").get_by_role("textbox")
    box.fill("<b>red</b> ${1+1} 红")
    box.press("Enter")
    expect(words.locator("bdi")).to_have_text(["<b>red</b>", "${1+1}", "红"])

    page.locator("#visualize-examples .card").first.click()
    expect(box).to_have_value("")
    expect(words).to_be_empty()

    page.get_by_role("tab", name="Text search").click()
    button(page, "Find this person").click()  # esfe-isn takes no picture, so general answers alone
    expect(page.locator("#text-heading")).to_contain_text("the person in people.zip")
    expect(page.locator("#text-detail")).to_contain_text("general")


def test_the_models_tab_shows_each_card(serve, visit):
    page = visit(serve(), "Models")
    expect(page.locator("#models h2")).to_have_text(["general", "esfe-isn", "joint-modality"])
    section, card = page.locator("#models section").last, load_model("joint-modality").card
    for fact in ("rendered people only", card["training_data"], f"{card['scores'][-1]['rank1']:.1f}"):
        expect(section).to_contain_text(fact)
    expect(section.locator("img")).to_have_count(2)


@pytest.fixture
def own_run(tmp_path):
    shipped = read_checkpoint(CHECKPOINTS / "joint-modality", "")
    card = shipped.card | {"training_data": "<b id=x>mine</b>", "trained_on": {"rendered": False}, "scores": []}
    write_checkpoint(tmp_path / "run", card, shipped.tensors)
    return str(tmp_path / "run")


def test_a_runs_folder_is_served_and_text_search_still_works(serve, visit, own_run):
    page = visit(serve(models=[own_run]), "Models")
    expect(page.locator("#models h2")).to_have_text([own_run, "general"])
    expect(page.locator("#models section").first).to_contain_text("<b id=x>mine</b>")
    expect(page.locator("#models section").first).not_to_contain_text("rendered people only")
    page.get_by_role("tab", name="Cross-modality search").click()
    page.locator("#cross-examples .card").first.click()
    expect(page.locator("#cross-detail")).to_contain_text(own_run)
    page.get_by_role("tab", name="Text search").click()
    page.locator("#text-examples button").first.click()
    expect(page.locator("#text-grid .card")).to_have_count(10)
