"""Search over a million crops, beside FAISS's flat index. It needs 5 GB of disk. Neither side encodes the query."""

import time
import unicodedata
from unittest import mock

import faiss
import numpy as np
import safetensors.numpy

from core.api import Gallery, add, load_model, search
from core.gallery import demo
from core.gallery.shelf import NO_END, Shelf
from core.media.crops import Appearance, Box, Crop
from core.media.files import MediaFile
from core.media.scanning import Scan
from core.models.base import unit
from tests.benchmarks.general.queries import THINGS
from tests.benchmarks.measure import apart, timed, versus
from tests.benchmarks.queries import TEXTS

VIDEOS, PEOPLE, CROPS = 250, 500, 8  # people in a video, and crops of each, in two appearances


class Crowd:
    """Drawn from Gaussians with the covariances of the demo's colour crops, between people and within one."""

    def __init__(self):
        shipped = safetensors.numpy.load_file(demo.vectors_file("general"))
        spaces = {key.partition("/")[2]: rows for key, rows in shipped.items()}
        self._cut, self._rng = spaces["text"].shape[1], np.random.default_rng(0)
        both = np.hstack([spaces["text"], spaces["picture"]]).astype(np.float32)
        colour = both.reshape(len(demo.descriptions()), 6, -1)[:, :4]  # of each person's pictures, by name
        self._mean, centres = colour.mean((0, 1)), colour.mean(1, keepdims=True)
        self._between, self._within = centres[:, 0] - self._mean, np.vstack(colour - centres)

    def draw(self, people, crops):
        def varied(count, like):
            return self._rng.standard_normal((count, len(like)), np.float32) @ like / len(like) ** 0.5

        rows = self._mean + varied(people, self._between).repeat(crops, 0) + varied(people * crops, self._within)
        features, penalty, picture = np.split(rows, [self._cut - 1, self._cut], 1)
        return {"text": np.hstack([unit(features), penalty]), "picture": unit(picture)}


def build(folder):
    """Gives each space's queries: real descriptions, and crops of people who are not in the gallery."""
    crowd, model = Crowd(), load_model()
    stays = [Appearance([Crop(b"", Box(0, 0, 1, 1), "colour")] * (CROPS // 2))] * (2 * PEOPLE)
    with Gallery(folder) as gallery:
        for i in range(VIDEOS):
            gallery.put(MediaFile.named(f"{i}.mp4"), str(i), 1, Scan("video", "colour", None, stays))
            gallery.vectors.put(model, gallery.vectors.missing(model, i * PEOPLE * CROPS), crowd.draw(PEOPLE, CROPS))
        seconds = timed(lambda _: gallery.vectors.complete(model))[0]
    texts = TEXTS[:40] + [f"a person with a {unicodedata.name(thing).lower()}" for thing in THINGS]  # which nobody has
    return {"text": model.encode_text(texts), "picture": crowd.draw(len(TEXTS), 1)["picture"]}, seconds


def flat(folder, space, queries):
    """Its time for ten crops, and the ten best appearances. Crops and appearances are numbered from 1."""
    index = faiss.IndexFlatIP(queries.shape[1])
    index.codes.resize(VIDEOS * PEOPLE * CROPS * index.code_size)  # so that growing does not double its peak
    index.codes.resize(0)
    with Gallery(folder) as gallery:
        for vectors, _ in Shelf(gallery.db, load_model().fingerprint, space).read([(1, NO_END)]):
            index.add(vectors.astype(np.float32))
    seconds = timed(lambda query: index.search(query[None], 10), queries)[0]
    return seconds, [list(dict.fromkeys(rows // (CROPS // 2) + 1))[:10] for rows in index.search(queries, 40)[1]]


def ours(folder, space, queries):
    def ask(query):
        with mock.patch("core.search._encode", lambda *_: (space, query)):
            return [hit.appearance_id for hit in search(gallery, "encoded already")]

    began = time.perf_counter()
    with Gallery(folder) as gallery:
        ask(queries[0])
        return time.perf_counter() - began, *timed(ask, queries)


def add_ten(folder):
    with Gallery(folder) as gallery:
        load_model().warm_up()
        search(gallery, TEXTS[0])
        whole, before = timed(lambda text: search(gallery, text), TEXTS)[0], gallery.db.rows("SELECT id FROM sketches")
        ten = [str(demo.picture(who, "colour")) for who in list(demo.descriptions())[:10]]
        adding, after = timed(lambda _: add(gallery, *ten))[0], timed(lambda _: search(gallery, TEXTS[0]))[0]
        kept = len(set(before) & set(gallery.db.rows("SELECT id FROM sketches")))
    said = f"a million crops | a description, encoded too, {whole:.3f} s | adding ten {adding:.2f} s"
    return f"{said}, the next search {after:.2f} s, {kept} of {len(before)} sketches kept"


def main(scratch, _):
    queries, seconds = apart(build, scratch).value
    print(f"a million crops | sketching both spaces took {seconds:.0f} s", flush=True)
    for space, asked in queries.items():
        theirs, own = apart(flat, scratch, space, asked), apart(ours, scratch, space, asked)
        (slow, best), (opening, fast, found) = theirs.value, own.value
        recall = np.mean([np.isin(right, hits).mean() for right, hits in zip(best, found, strict=True)])
        note = f"recall@10 {recall:.3f}, opened and searched in {opening:.2f} s"
        versus(f"a million crops, {space} queries", 10, (slow, theirs.gigabytes), (fast, own.gigabytes), note)
    print(apart(add_ten, scratch).value)
