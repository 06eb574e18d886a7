"""The app as others reach it: isolation, deletion, the password and the API."""

import base64
import http.server
import io
import os
import socket
import tempfile
import threading
import time
from urllib.parse import urlsplit

import httpx
import pytest
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError
from PIL import Image
from playwright.sync_api import expect

from core.api import Gallery, add, find_people, search
from core.ui.app import reachable_by_others
from tests.benchmarks.load import mixed_requests
from tests.core.ui.test_app import click, describe, upload
from tests.toys import block, walk

TAG = "<img src=x id=x> =1+1 {{a}}"


@pytest.fixture
def hosted(serve, toy, tmp_path, monkeypatch):
    """A host's gallery of blocks, under the toy model. Visitors' files go to `temporary` and `gradio`."""
    monkeypatch.setattr("core.ui.app.reachable_by_others", lambda: True)
    monkeypatch.setattr("core.ui.sweeping.EVERY", 0.1)
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    with Gallery(tmp_path / "host") as gallery:
        colours = ("red", "green", "blue", "yellow")
        add(gallery, *(block(tmp_path / "secret" / f"{colour}.png", colour) for colour in colours), model=toy)
    return lambda: serve(str(tmp_path / "host"), [toy.name])


def visitors_files(tmp_path):
    found = (*tmp_path.glob("temporary/passerby-*/**/*"), *tmp_path.glob("gradio/**/*"))
    return [file for file in found if file.suffix in (".png", ".mp4", ".sqlite", ".zip")]


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_two_visitors_share_nothing_and_each_ones_files_go_with_them(hosted, visit, tmp_path, monkeypatch):
    monkeypatch.setattr("core.ui.sweeping.AFTER_LEAVING", 0)
    first, second = visit(url := hosted(), "Gallery"), visit(url, "Gallery")
    expect(first.get_by_label("on this computer")).to_be_hidden()
    expect(first.locator("#files tr")).to_have_count(5)
    expect(first.locator("#files button")).to_have_count(0)
    with first.expect_response("**/upload?*") as uploaded:
        first.locator("#add-files input[type=file]").set_input_files(walk(tmp_path / "hers.mp4"))
    (path,) = uploaded.value.json()
    assert second.request.get(f"{url}gradio_api/file={path}").status == 403
    click(first, "Add to my gallery")
    expect(first.locator("#gallery-heading")).to_contain_text("2 appearances in 1 file")
    first.locator("#gallery-grid .card").first.click()
    expect(first.locator("#gallery-detail video")).to_be_visible()
    assert first.evaluate("[...document.querySelectorAll('video, .card img')].every(e => e.src.startsWith('data:'))")

    second.get_by_label("My gallery (until").check()
    expect(second.locator("#gallery-heading")).to_contain_text("Nobody is in this gallery")
    upload(second, block(tmp_path / "his.png", "green"))
    expect(second.locator("#files")).to_contain_text("his.png")
    for page, own, other in ((first, "hers.mp4", "his.png"), (second, "his.png", "hers.mp4")):
        page.get_by_role("tab", name="Text search").click()
        describe(page, "green")
        expect(page.locator("#text-detail")).to_contain_text(own)
        assert other not in page.content() and str(tmp_path) not in page.locator("body").inner_text()

    first.context.close()
    until(lambda: {file.name for file in visitors_files(tmp_path)} == {"his.png", "gallery.sqlite"})
    monkeypatch.setattr("core.ui.sweeping.AFTER_IDLING", 0)
    until(lambda: not visitors_files(tmp_path))
    monkeypatch.setattr("core.ui.sweeping.AFTER_IDLING", 3600)
    describe(second, "green")
    expect(second.locator("#text-heading")).to_contain_text("The gallery is empty")
    assert len(Gallery(tmp_path / "host")) == 4 and not (tmp_path / "own").exists()


def test_what_a_killed_server_left_goes_in_time(hosted, tmp_path):
    old = [block(tmp_path / folder / "a.png", "red") for folder in ("temporary/passerby-visitor-a", f"gradio/{0:032}")]
    fresh = block(tmp_path / "temporary/passerby-visitor-b/a.png", "red")
    for path in (*old, *(file.parent for file in old)):
        os.utime(path, (0, 0))
    hosted()
    until(lambda: visitors_files(tmp_path) == [fresh])


def test_a_files_name_stays_text(serve, visit, toy, tmp_path):
    with Gallery(tmp_path / "own") as gallery:
        add(gallery, block(tmp_path / f"{TAG}.png", "red"), model=toy)
    page = visit(serve(str(tmp_path / "own"), [toy.name]), "Gallery")
    for part in ("#files", "#gallery-detail"):
        expect(page.locator(part)).to_contain_text(TAG)
    expect(page.locator("#x")).to_have_count(0)


def test_the_api_is_the_two_searches_and_answers_as_python_does(hosted, toy, tmp_path):
    client, query = Client(hosted(), verbose=False), block(tmp_path / "query.png", "olive")
    described = client.view_api(return_format="dict")
    assert (list(described["named_endpoints"]), described["unnamed_endpoints"]) == (
        ["/search_text", "/search_picture"],
        {},
    )
    answers = {
        "olive": client.predict("olive", top=3, api_name="/search_text"),
        find_people(query).largest(): client.predict(handle_file(query), top=3, api_name="/search_picture"),
    }
    for asked, answer in answers.items():
        hits = search(Gallery(tmp_path / "host"), asked, model=toy, top=3)
        crops = [base64.b64decode(hit.pop("crop").partition(",")[2]) for hit in answer["hits"]]
        assert answer["hits"] == [hit.as_dict() | {"source": hit.origin.file.name} for hit in hits]
        assert Image.open(io.BytesIO(crops[0])).size == (40, 100)
        assert "/" not in answer["model"]
    assert not visitors_files(tmp_path)
    assert len(client.predict("red", source="bl*", api_name="/search_text")["hits"]) == 1
    assert not client.predict("red", source="secret", api_name="/search_text")["hits"]  # folders cannot be guessed at
    for options, said in (
        ({"model": toy.name}, "model must be one of"),
        ({"model": "someone/model"}, "model must be one of"),
        ({"top": 101}, "limit of 100"),
        ({"source": 5}, "must be text"),
        ({"after": "soon"}, "soon"),
    ):
        with pytest.raises(AppError, match=said):
            client.predict("red", **options, api_name="/search_text")


def test_a_path_on_the_server_or_an_address_is_not_read(hosted, tmp_path):
    url, fetched = hosted(), []

    class Counting(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            fetched.append(self.path)
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), Counting) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        address, secret = f"http://127.0.0.1:{other.server_port}/a.png", tmp_path / "secret/red.png"
        for path in (address, str(secret), f"{tmp_path}/gradio/../secret/red.png"):
            assert httpx.get(f"{url}gradio_api/file={path}").status_code == 403
            for meta in ({}, {"meta": {"_type": "gradio.FileData"}}):
                call = f"{url}gradio_api/call/search_picture"
                sent = httpx.post(call, json={"data": [{"path": path} | meta, "", 1, "", "", "", "", "", ""]})
                assert sent.status_code == 403 or "event: error" in httpx.get(f"{call}/{sent.json()['event_id']}").text
        other.shutdown()
    assert secret.exists() and not fetched


def test_too_much_is_refused_before_it_is_read(hosted):
    address = urlsplit(url := hosted())
    with socket.create_connection((address.hostname, address.port)) as connection:
        connection.sendall(b"POST /gradio_api/upload HTTP/1.1\r\nHost: a\r\nContent-Length: 2000000001\r\n\r\n")
        assert connection.recv(12) == b"HTTP/1.1 413"
    assert httpx.post(f"{url}gradio_api/call/search_text", json={"data": ["a" * 10**6]}).status_code == 413


def test_a_full_queue_refuses(hosted, monkeypatch):
    monkeypatch.setattr("core.ui.app.QUEUE", 2)
    monkeypatch.setattr("core.ui.endpoints.search", lambda *_, **__: go.wait(60) and [])
    url, go, asked = hosted(), threading.Event(), {"data": ["red", "", 1, "", "", "", ""]}
    statuses = [httpx.post(f"{url}gradio_api/call/search_text", json=asked).status_code for _ in range(5)]
    go.set()
    assert (statuses[0], statuses[-1]) == (200, 503)


def test_twenty_clients_each_get_their_own_answers(hosted, tmp_path):
    colours = ("red", "green", "blue", "yellow")
    pictures = [block(tmp_path / colour / "same name.png", colour) for colour in colours]
    assert mixed_requests(hosted(), colours, pictures, clients=20, requests=100) == 100
    assert not visitors_files(tmp_path)


def test_a_password_guards_the_page_and_the_api(hosted, monkeypatch):
    monkeypatch.setenv("PASSERBY_PASSWORD", "sésame")
    url = hosted()
    assert httpx.post(f"{url}gradio_api/call/search_text", json={"data": ["red"]}).status_code == 401
    assert httpx.post(f"{url}gradio_api/upload", files={"files": b"a"}).status_code == 401
    with pytest.raises(ValueError, match="Could not login"):
        Client(url, auth=("me", "wrong"), verbose=False)
    assert Client(url, auth=("me", "sésame"), verbose=False).predict("red", api_name="/search_text")["hits"]


def test_on_ones_own_computer_it_answers_loopback_alone_and_sends_no_analytics(serve, toy):
    url = serve(models=[toy.name])
    assert urlsplit(url).hostname == "127.0.0.1"
    assert httpx.get(f"{url}config").json()["analytics_enabled"] is False
    for headers in ({"Host": "example.org"}, {"X-Forwarded-For": "192.0.2.1"}):
        assert httpx.get(f"{url}config", headers=headers).status_code == 403


@pytest.mark.parametrize("variable", ["SPACE_ID=a/b", "GRADIO_SERVER_NAME=0.0.0.0", "GRADIO_SHARE=True"])
def test_what_makes_it_public(monkeypatch, variable):
    assert not reachable_by_others()
    monkeypatch.setenv(*variable.split("="))
    assert reachable_by_others()
