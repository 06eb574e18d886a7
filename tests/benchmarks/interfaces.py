"""What a user waits for in the app and on the command line."""

import re
import statistics
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path

from core.api import demo_gallery
from core.gallery import demo
from core.paths import ROOT
from tests.benchmarks.measure import timed
from tests.browser import chromium

TEXTS = [texts[0] for texts in demo.descriptions().values()][:21]


def report(name, work, cases=(None,)):
    print(f"{name} | {timed(work, cases)[0]:.2f} s", flush=True)


def passerby(*args):
    subprocess.run([Path(sys.executable).with_name("passerby"), *args], check=True, capture_output=True)


def command_line():
    report("passerby --help", lambda _: passerby("--help"), range(5))
    report("passerby search --text, demo", lambda text: passerby("search", "--text", text), TEXTS[:3])
    paper = "search", "--model", "esfe-isn", "--text"
    report("passerby search --text, esfe-isn, demo", lambda text: passerby(*paper, text), TEXTS[:3])
    thermal = "search", "--model", "joint-modality", "--image", str(demo.picture("7000000", "thermal"))
    report("passerby search --image, joint-modality, demo", lambda _: passerby(*thermal), range(3))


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
                """The longest wait for the next figure."""
                times = [time.perf_counter()]
                page.locator("#visualize-examples .card").nth(example).click()
                page.locator("#visualize-heading").get_by_text(f"example {example + 1}").wait_for()
                for figure in ("attention", "intermediate", "gap", "match"):
                    page.wait_for_function(f"document.querySelector('#{figure} img')")
                    times.append(time.perf_counter())
                return max(later - earlier for earlier, later in pairwise(times))

            page.get_by_role("tab", name="Visualize").click()
            seconds, waits = timed(visualize, range(7))
            print(f"app, Visualize's four figures | {seconds:.2f} s, the slowest {statistics.median(waits):.2f} s")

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


def main(*_):
    demo_gallery().close()
    command_line()
    app()
