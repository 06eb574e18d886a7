"""Uploading to a mock of the Hub, and running what arrived as a Space would."""

import base64
import hashlib
import http.server
import json
import os
import subprocess
import sys
import threading

import gradio
import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError
from huggingface_hub.repocard import metadata_load
from playwright.sync_api import expect

from core.api import Gallery, add, load_model
from core.media import detection
from core.paths import ROOT
from tests.benchmarks.load import space
from tests.core.ui.test_app import click, upload
from tests.toys import rendered, street


class Hub(http.server.BaseHTTPRequestHandler):
    """The calls of an upload. Large files come by LFS, under their hashes."""

    def log_message(self, *_):
        pass

    def answer(self, value):
        self.send_response(200)
        self.send_header("Content-Length", len(body := json.dumps(value).encode()))
        self.end_headers()
        self.wfile.write(body)

    def body(self):
        return self.rfile.read(int(self.headers["Content-Length"]))

    def do_GET(self):
        if "/tree/" not in self.path:
            return self.send_error(404)
        self.answer([{"type": "file", "path": name, "size": 1, "oid": "0"} for name in ("core/old.py", "notes.md")])

    def do_PUT(self):
        content = self.body()
        self.server.large[hashlib.sha256(content).hexdigest()] = content
        self.answer({})

    def do_POST(self):
        server, lines = self.server, [json.loads(line) for line in self.body().splitlines()]
        server.calls.append((self.path, lines[0]))
        if "/preupload/" in self.path:
            modes = {file["path"]: "lfs" if file["size"] > 1e6 else "regular" for file in lines[0]["files"]}
            return self.answer(
                {"files": [{"path": p, "uploadMode": m, "shouldIgnore": False} for p, m in modes.items()]}
            )
        if self.path.endswith("/batch"):
            put = {"actions": {"upload": {"href": f"{server.url}/large"}}}
            return self.answer({"transfer": "basic", "objects": [each | put for each in lines[0]["objects"]]})
        for line in lines * ("/commit/" in self.path):
            if line["key"] in ("file", "lfsFile"):
                (path := server.folder / (file := line["value"])["path"]).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(server.large[file["oid"]] if "oid" in file else base64.b64decode(file["content"]))
            elif line["key"] == "deletedFile":
                server.deleted.append(line["value"]["path"])
        address = f"{server.url}/spaces/someone/passerby"
        self.answer({"url": address, "commitUrl": f"{address}/commit/0", "commitOid": "0"})


@pytest.fixture(scope="module")
def uploaded(tmp_path_factory):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        hub.url, hub.folder = f"http://127.0.0.1:{hub.server_port}", tmp_path_factory.mktemp("space")
        hub.calls, hub.large, hub.deleted = [], {}, []
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        variables = {"HF_ENDPOINT": hub.url, "HF_TOKEN": "mock", "HF_HUB_DISABLE_XET": "1", "PASSERBY_PASSWORD": "open"}
        variables["HF_HOME"] = str(tmp_path_factory.mktemp("hub-home"))  # the client keeps some of a server's answers
        command = [sys.executable, "-m", "core.space", "someone/passerby"]
        subprocess.run(command, cwd=ROOT, env=os.environ | variables, check=True)
        hub.shutdown()
    return hub


def test_the_upload_is_private_and_holds_the_app_and_its_weights_alone(uploaded):
    calls, folder = dict(uploaded.calls), uploaded.folder
    made = calls["/api/repos/create"]
    assert (made["sdk"], made["hardware"]) == ("gradio", "zero-a10g")
    assert made.get("private") or made["visibility"] == "private"
    assert calls["/api/spaces/someone/passerby/secrets"]["value"] == "open"
    assert uploaded.deleted == ["core/old.py"]
    top = "CHANGELOG.md README.md app.py assets checkpoints core docs requirements.txt"
    assert sorted(path.name for path in folder.iterdir()) == top.split()
    for name in ("general", "esfe-isn", "joint-modality"):
        assert load_model(folder / "checkpoints" / name).fingerprint == load_model(name).fingerprint
    assert "torch<2.12" in (folder / "requirements.txt").read_text()


def test_the_front_matter_preloads_the_pinned_models():
    front = metadata_load(ROOT / "README.md")
    assert (front["sdk"], front["app_file"], front["python_version"]) == ("gradio", "app.py", "3.12")
    assert len(front["short_description"]) <= 60
    assert f"gradio>={front['sdk_version'].removesuffix('.0')}," in (ROOT / "requirements.txt").read_text()
    assert front["sdk_version"][0] == gradio.__version__[0]
    bases = load_model().card["base"], load_model("esfe-isn").card["base"]["text"]
    pinned = {base["repo"]: base["revision"] for base in bases} | {detection.REPO: detection.REVISION}
    assert dict(line.split()[::2] for line in front["preload_from_hub"]) == pinned
    assert front["models"] == list(pinned)


def test_what_was_uploaded_runs_under_zero_gpus_rules_and_writes_nothing_there(uploaded, visit, tmp_path):
    def files():
        return {path for path in uploaded.folder.rglob("*") if "__pycache__" not in path.parts}

    for sensor in ("colour", "thermal"):
        rendered("7000010", sensor).save(tmp_path / f"{sensor}.png")
    street((rendered("7000010"), 100)).save(tmp_path / "street.png")
    with Gallery(tmp_path / "host") as gallery:
        add(gallery, tmp_path / "colour.png", tmp_path / "thermal.png")
    before, variables = files(), {"SPACES_ZERO_GPU": "true", "PYTHONPATH": str(ROOT / "tests/stand_ins")}
    with space(uploaded.folder, "--gallery", tmp_path / "host", **variables) as (url, _):
        page = visit(url, "Gallery")
        expect(page.locator("#gallery-grid .card")).to_have_count(2)
        click(page, "Visualize")
        expect(page.locator("#intermediate img, #attention img, #gap img, #match img")).to_have_count(4)
        page.locator("#visualize-description textarea").fill("a red hoodie")
        page.keyboard.press("Enter")
        expect(page.locator("#words")).to_contain_text("general's score")
        page.locator("#visualize-text-model").get_by_label("esfe-isn").check()
        expect(page.locator("#words")).to_contain_text("esfe-isn's score")
        page.get_by_role("tab", name="Gallery").click()
        upload(page, tmp_path / "street.png")
        expect(page.locator("#add-report")).to_contain_text("1 colour scene: 1 appearance")
        with pytest.raises(AppError, match="BERT's limit"):
            Client(url, verbose=False).predict("a " * 600, model="esfe-isn", api_name="/search_text")
        page.context.close()
    assert files() == before
