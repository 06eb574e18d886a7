"""Twenty clients at once against the hosted app, with all models: python -m tests.benchmarks.load [REQUESTS]

Each answer must be the one that the same request got alone. Prints the server's memory as the requests go by.
"""

import os
import random
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import httpx
import psutil
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError

from core.gallery import demo
from core.paths import ROOT
from tests.benchmarks.measure import peak_gigabytes
from tests.toys import rendered, street


def ask(client, query, model):
    try:
        if isinstance(query, str):
            return client.predict(query, model=model, api_name="/search_text")
        return client.predict(handle_file(query), model=model, api_name="/search_picture")
    except AppError as error:
        assert query == " ", error
        return str(error)


def mixed_requests(url, texts, pictures, clients, requests, models=(("",), ("",)), each=lambda: None):
    """Descriptions, pictures and mistakes. Returns how many were answered as they are alone."""
    kinds = [(text, model) for text in (*texts, " ") for model in models[0]]
    kinds += [(picture, model) for picture in pictures for model in models[1]]
    with closing(Client(url, verbose=False)) as client:
        alone = {kind: ask(client, *kind) for kind in kinds}

    def work(seed):
        right = 0
        with closing(Client(url, verbose=False)) as client:
            for kind in random.Random(seed).choices(kinds, k=requests // clients):
                right += ask(client, *kind) == alone[kind]
                each()
        return right

    with ThreadPoolExecutor(clients) as pool:
        return sum(pool.map(work, range(clients)))


@contextmanager
def space(checkout, *arguments, **variables):
    """`python app.py` with a Space's variables, but on loopback. Gives its address and its process."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # Not SYSTEM=spaces, with which Gradio opens a port for hot reloading and its page fetches fonts from the internet.
    variables |= {"SPACE_ID": "someone/passerby", "GRADIO_SERVER_PORT": str(port)}
    with subprocess.Popen([sys.executable, "app.py", *arguments], cwd=checkout, env=os.environ | variables) as process:
        try:
            while process.poll() is None:
                with suppress(httpx.TransportError):
                    httpx.get(url := f"http://127.0.0.1:{port}/")
                    break
                time.sleep(0.2)
            assert process.poll() is None
            yield url, psutil.Process(process.pid)
        finally:
            for each in psutil.Process(process.pid).children(recursive=True) if process.poll() is None else ():
                each.kill()
            process.terminate()


def main(requests=1000):
    requests, answered = int(requests), []
    with tempfile.TemporaryDirectory() as folder, space(ROOT) as (url, server):
        people = list(demo.descriptions())[:6]
        pictures = [rendered(who, sensor) for who in people for sensor in ("near-infrared", "colour")]
        paths = [Path(folder, f"{i}.png") for i in range(len(pictures) + 1)]
        for picture, path in zip([*pictures, street((pictures[1], 200))], paths, strict=True):
            picture.save(path)

        def note():
            answered.append(time.perf_counter())
            if (done := len(answered)) % (requests // 10) == 0:
                print(f"{done} requests, {answered[-1] - answered[0]:.0f} s: {server.memory_info().rss / 1e9:.2f} GB")

        texts, models = [demo.descriptions()[who][0] for who in people], ("general", "esfe-isn", "joint-modality")
        right = mixed_requests(url, texts, paths, 20, requests, (models[:2], models[::2]), note)
        print(f"{right} of {requests} answered as alone. At most {peak_gigabytes(server.pid):.2f} GB.")


if __name__ == "__main__":
    main(*sys.argv[1:])
