"""Times each interface: python -m tests.benchmarks.speed [VIDEO]..."""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from core.api import Gallery, demo_gallery, load_model, search
from core.gallery import demo
from core.gallery.vectors import BATCH
from core.media.crops import Appearance, Box, Crop
from core.media.files import MediaFile
from core.media.scanning import Scan
from core.paths import ROOT
from tests.browser import chromium

TEXTS = [texts[0] for texts in demo.descriptions().values()][:21]


def report(name, work, cases=(None,)):
    """Prints the median time of `work` over the cases."""
    times = []
    for case in cases:
        began = time.perf_counter()
        work(case)
        times.append(time.perf_counter() - began)
    print(f"{name:60}{statistics.median(times):8.3f} s", flush=True)


def passerby(*args):
    subprocess.run([Path(sys.executable).with_name("passerby"), *args], check=True, capture_output=True)


def command_line(scratch, videos):
    report("passerby --help", lambda _: passerby("--help"), range(5))
    report("passerby search --text, demo", lambda text: passerby("search", "--text", text), TEXTS[:3])
    paper = "search", "--model", "esfe-isn", "--text"
    report("passerby search --text, esfe-isn, demo", lambda text: passerby(*paper, text), TEXTS[:3])
    thermal = "search", "--model", "joint-modality", "--image", str(demo.picture("7000000", "thermal"))
    report("passerby search --image, joint-modality, demo", lambda _: passerby(*thermal), range(3))
    for i, path in enumerate([demo.picture("7000000", "colour"), demo.PICTURES, *videos]):
        name = f"passerby add {Path(str(path)).name}"
        report(name, lambda folder, path=path: passerby("add", "--gallery", folder, str(path)), [scratch / str(i)])


def python(scratch):
    model = load_model()
    crops = [demo.read_crop(demo.picture(identity, "thermal")) for identity in list(demo.descriptions())[:21]]
    with demo_gallery() as gallery:
        report("Python, description, demo", lambda text: search(gallery, text), TEXTS)
        report("Python, infrared crop, demo", lambda crop: search(gallery, crop), crops)
        paper = load_model("joint-modality")
        report("Python, infrared crop, joint-modality, demo", lambda crop: search(gallery, crop, model=paper), crops)
        stored = [entry.crop for entry in gallery.browse(0, len(gallery))]
        batches = [stored[at : at + BATCH] for at in range(0, len(stored), BATCH)]
        striped = load_model("esfe-isn")
        report("Python, description, esfe-isn, demo", lambda text: search(gallery, text, model=striped), TEXTS)
        for each in (paper, striped):
            report(f"Python, {each.name}, encoding 1,500 crops", lambda m: list(map(m.encode_image, batches)), [each])
    with Gallery(scratch / "large") as gallery:
        stays = [Appearance([Crop(b"", Box(0, 0, 1, 1), "colour")] * 4)] * 25_000
        gallery.put(MediaFile.named("a.mp4"), "", 1, Scan("video", "colour", None, stays))
        vectors = np.random.default_rng(0).standard_normal((100_000, model.encode_text(["a"]).shape[1]), np.float32)
        gallery.vectors.put(model, gallery.vectors.missing(model), {model.text_space: vectors})
        report("Python, description, 100,000 random vectors, first", lambda _: search(gallery, "a"))
        report("Python, description, 100,000 random vectors, later", lambda text: search(gallery, text), TEXTS)


def app():
    server = subprocess.Popen([sys.executable, "-u", ROOT / "app.py"], stdout=subprocess.PIPE, text=True)
    try:
        with chromium() as browser:
            page = browser.new_page()

            def start(_):
                page.goto(next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line))))
                page.locator("#description textarea").wait_for()

            def ask(text):
                page.locator("#description textarea").fill(text)
                page.keyboard.press("Enter")
                page.wait_for_function(
                    "text => document.querySelector('#text-heading').innerText.includes(text)", arg=text[:100].strip()
                )

            report("app, from start to page", start)
            report("app, from page to first hits", ask, ["a red coat"])
            page.locator("#loading").wait_for(state="hidden")
            report("app, from Enter to ten hits", ask, TEXTS)

            def visualize(example):
                page.locator("#visualize-examples .card").nth(example).click()
                page.locator("#visualize-heading").get_by_text(f"example {example + 1}").wait_for()
                page.wait_for_function("document.querySelector('#match img')")

            page.get_by_role("tab", name="Visualize").click()
            report("app, from a click to Visualize's four figures", visualize, range(7))

            def explain(text):
                box = page.locator("#visualize-description textarea")
                box.fill(text)
                box.press("Enter")
                shown = "[...document.querySelectorAll('#words bdi')].map(word => word.innerText).join(' ')"
                page.wait_for_function(f"text => {shown} == text", arg=text)

            for model in ("general", "esfe-isn"):
                page.locator("#visualize-text-model").get_by_label(model).check()
                report(f"app, from Enter to a description's figures, {model}", explain, TEXTS[:7])
                report(f"app, the same for 90 words, {model}", explain, [" ".join(" ".join(TEXTS).split()[:90])])
    finally:
        server.terminate()


if __name__ == "__main__":
    print(f"{os.cpu_count()} cores")
    demo_gallery().close()
    app()
    with tempfile.TemporaryDirectory() as folder:
        command_line(Path(folder), sys.argv[1:])
        python(Path(folder))
