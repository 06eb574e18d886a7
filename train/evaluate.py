"""Scoring a model under a protocol, through the same encoders that search uses."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from core.errors import PasserbyError
from core.media.crops import Crop
from core.models.base import Model
from train.data.base import DataSet, Description, Options, Protocol, Sample
from train.scoring import IGNORED, Scores, ranking, score

BATCH = 32


def choose_protocol(model: Model, data: DataSet, task: str | None, split: str, options: Options) -> Protocol:
    """Refuses what would leak training people into a score."""
    able = [name for name, space in (("text", model.text_space), ("infrared", model.picture_space)) if space]
    if task and task not in able:
        raise PasserbyError(f"The model {model.name} has no {task} task.")
    if not task:
        task = next((name for name in able if name in data.tasks), able[0])
    trained = model.card.get("trained_on", {})
    if trained.get("data_set") == data.name and trained.get("trial") not in (None, options.trial or 1):
        raise PasserbyError(
            f"{model.name} was trained on trial {trained['trial']}, whose training people are in other trials' test "
            f"splits. Score it with --trial {trained['trial']}."
        )
    return data.protocol(task, split, options)


@dataclass(frozen=True)
class Embedded:
    """A protocol's vectors. A picture that is in several trials is embedded once."""

    protocol: Protocol
    queries: np.ndarray  # (Q, width)
    pictures: list[Sample]
    vectors: np.ndarray  # (len(pictures), width)

    @classmethod
    def by(cls, model: Model, protocol: Protocol) -> "Embedded":
        return cls.all_by(model, [protocol])[0]

    @classmethod
    def all_by(cls, model: Model, protocols: Sequence[Protocol]) -> list["Embedded"]:
        """A picture that several of them share is embedded once too."""
        wanted = [sample for protocol in protocols for sample in protocol.pictures()]
        distinct = {(sample.path, sample.sensor): sample for sample in wanted}
        samples, place = list(distinct.values()), {key: i for i, key in enumerate(distinct)}
        row = {sample: place[sample.path, sample.sensor] for sample in wanted}
        spaces = _embed(
            model, samples, lambda batch: model.encode_image([Crop.whole(s.load(), s.sensor) for s in batch])
        )
        results = []
        for protocol in protocols:
            if texts := [query.text for query in protocol.queries if isinstance(query, Description)]:
                vectors = spaces[str(model.text_space)]
                queries = _embed(model, texts, lambda batch: {"": model.encode_text(batch)})[""]
            else:
                vectors = spaces[str(model.picture_space)]
                queries = vectors[[row[query] for query in protocol.queries if isinstance(query, Sample)]]
            pictures = list(dict.fromkeys(sample for gallery in protocol.galleries for sample in gallery))
            results.append(cls(protocol, queries, pictures, vectors[[row[sample] for sample in pictures]]))
        return results

    def _trials(self) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]]:
        """Each one's rows of `pictures` and their labels, (G,), and its similarities and matches, (Q, G)."""
        everything = self.queries @ self.vectors.T
        identities = [item.identity for items in (self.protocol.queries, self.pictures) for item in items]
        asked, labels = np.split(np.unique(identities, return_inverse=True)[1].astype(np.int32), [len(self.queries)])
        row = {sample: i for i, sample in enumerate(self.pictures)}
        cameras = [np.array([item.camera for item in items]) for items in (self.protocol.queries, self.pictures)]
        for gallery in self.protocol.galleries:
            rows = np.array([row[sample] for sample in gallery], np.int32)
            whole = len(self.protocol.galleries) == 1 and gallery == self.pictures
            similarity, same = everything if whole else everything.take(rows, 1), asked[:, None] == labels[rows]
            if self.protocol.ignored:
                np.copyto(similarity, IGNORED, where=self.protocol.ignored(cameras[0][:, None], cameras[1][rows], same))
            yield rows, labels[rows], similarity, same

    def rankings(self) -> Iterator[np.ndarray]:
        """For each trial, (Q, G): rows of `pictures`, best first, then -1 for each that the protocol ignores."""
        return (np.append(rows, np.int32(-1))[ranking(similarity)] for rows, _, similarity, _ in self._trials())

    def scores(self) -> Scores:
        once = self.protocol.by_identity
        return Scores.mean([score(alike, same, who if once else None) for _, who, alike, same in self._trials()])

    def save(self, folder: Path, root: Path) -> None:
        """docs/training.md describes the files."""

        def facts(item: Sample | Description) -> dict[str, Any]:
            if isinstance(item, Description):
                return {"text": item.text, "identity": item.identity}
            path = item.path.relative_to(root) if item.path.is_relative_to(root) else item.path
            return {"path": path.as_posix(), "identity": item.identity, "sensor": item.sensor, "camera": item.camera}

        items = {"queries": list(map(facts, self.protocol.queries)), "gallery": list(map(facts, self.pictures))}
        (folder / "items.json").write_text(json.dumps(items, indent=1))
        np.savez(folder / "embeddings.npz", queries=self.queries, gallery=self.vectors)
        np.save(folder / "rankings.npy", np.stack(list(self.rankings())))


def _embed(
    model: Model, items: Sequence[Any], encode: Callable[[Sequence[Any]], dict[str, np.ndarray]]
) -> dict[str, np.ndarray]:
    starts = tqdm(range(0, len(items), BATCH), "Embedding", unit_scale=BATCH, leave=False, disable=None)
    parts = [encode(items[at : at + BATCH]) for at in starts]
    spaces = {space: np.vstack([part[space] for part in parts]) for space in parts[0]}
    if not all(np.isfinite(vectors).all() for vectors in spaces.values()):
        raise PasserbyError(f"The model {model.name} gives vectors that are not numbers.")
    return spaces
