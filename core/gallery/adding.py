"""Adding files to a gallery. Each file goes in whole or not at all, so stopping at any point loses nothing."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate
from pathlib import Path

from core.errors import PasserbyError, UnreadableFile
from core.gallery.gallery import Gallery
from core.gallery.records import Source
from core.gallery.vectors import BATCH
from core.limits import OWN_COMPUTER, Limits, gigabytes
from core.media.crops import Framing
from core.media.files import MediaFile, PathLike, cause
from core.media.infrared import Camera
from core.media.listing import list_files
from core.media.people import check_choices
from core.media.scanning import scan
from core.models import DEFAULT, ModelLike, load_model
from core.progress import Progress, counted, silent

FILE_WEIGHT = 50_000  # for the progress bar: what any file costs, in bytes of video
ROUND = 136  # crops that are embedded in one go: an odd number of batches, and a few seconds' work


class Cancelled(Exception):
    """Raise this from `progress` to make `add` stop and return what it has done."""


@dataclass
class Report:
    added: list[Source] = field(default_factory=list)
    unchanged: list[MediaFile] = field(default_factory=list)  # the gallery had their content already
    skipped: list[tuple[MediaFile, str]] = field(default_factory=list)  # with the cause
    notes: list[tuple[MediaFile, str]] = field(default_factory=list)
    others: list[MediaFile] = field(default_factory=list)  # neither pictures nor videos, by their names
    cancelled: bool = False

    def lines(self, name: Callable[[MediaFile], str] = str) -> Iterator[str]:
        """What was done and decided, in words."""
        if self.cancelled:
            yield "Cancelled. Files that were finished are kept."
        if self.added:
            kinds = Counter(f"{source.modality} {source.kind}" for source in self.added)
            found = counted(sum(source.appearances for source in self.added), "appearance")
            yield f"Added {', '.join(counted(number, kind) for kind, number in kinds.items())}: {found}."
        if self.unchanged:
            yield f"Already in the gallery: {counted(len(self.unchanged), 'file')}."
        if self.others:
            some = ", ".join(file.name for file in self.others[:5]) + ", ..." * (len(self.others) > 5)
            yield f"Passed over {counted(len(self.others), 'file')} of other kinds: {some}"
        if not (self.cancelled or self.added or self.unchanged or self.skipped):
            yield "No pictures or videos were found."
        yield from (f"{name(file)}: {note}" for file, note in self.notes)
        yield from (f"Skipped {name(file)}: {why}" for file, why in self.skipped)


def add(
    gallery: Gallery,
    *paths: PathLike,
    uploads: Iterable[PathLike] = (),
    framing: Framing | None = None,
    modality: Camera | None = None,
    model: ModelLike = DEFAULT,
    progress: Progress = silent,
    limits: Limits = OWN_COMPUTER,
) -> Report:
    """Add pictures, videos, folders and zips. `uploads` are temporary files, of which the gallery keeps copies."""
    check_choices(framing, modality)
    gallery.check_changeable()
    if "" in paths:  # as a path this is the current folder, which nobody meant
        raise PasserbyError("The path to add is empty.")
    model, report = load_model(model), Report()
    copies: list[Path] = []
    try:
        for upload in map(Path, uploads):
            progress(0, f"Copying {upload.name}")
            try:
                _check_room(gallery, upload.stat().st_size, limits)
                copies.append(gallery.uploads.keep(upload))
            except (OSError, UnreadableFile) as error:
                report.skipped.append((MediaFile(upload), cause(error)))
        with list_files([*paths, *copies], limits) as listing:
            report.skipped += listing.unreadable
            report.others = [file for file in listing.others if file.path.parent != gallery.folder]
            embedded = 0  # the last crop id that needs no second look
            for file, tick in _paced(listing.files, progress):
                tick(0)
                try:
                    _check_room(gallery, 0, limits)
                    _add_file(gallery, file, framing, modality, tick, limits, report)
                except UnreadableFile as error:
                    report.skipped.append((file, str(error)))
                if len(waiting := gallery.vectors.missing(model, embedded)) >= max(ROUND, BATCH):
                    gallery.vectors.embed(model, waiting, lambda *_, tick=tick: tick(1))
                    embedded = waiting[-1]
        gallery.vectors.complete(model, lambda _, doing: progress(1, doing))
    except Cancelled:
        report.cancelled = True
    finally:
        gallery.drop_unused_uploads([*copies, *gallery.uploads.stale()])
    return report


def _check_room(gallery: Gallery, more: int, limits: Limits) -> None:
    if limits.stored and gallery.db.size() + gallery.uploads.size() + more > limits.stored:
        raise UnreadableFile(f"the gallery would pass its limit of {gigabytes(limits.stored)}")


def _paced(files: list[MediaFile], progress: Progress) -> Iterator[tuple[MediaFile, Callable[[float], None]]]:
    """Each file with a function that reports a share of that file as a share of the whole."""
    weights = [(file.size() or 0) + FILE_WEIGHT for file in files]
    total = sum(weights)

    def tick(file: MediaFile, before: int, weight: int, share: float) -> None:
        progress((before + share * weight) / total, f"Reading {file.name}")

    for file, weight, through in zip(files, weights, accumulate(weights), strict=True):
        yield file, partial(tick, file, through - weight, weight)


def _add_file(
    gallery: Gallery,
    file: MediaFile,
    framing: Framing | None,
    modality: Camera | None,
    tick: Callable[[float], None],
    limits: Limits,
    report: Report,
) -> None:
    digest, size = file.digest()
    if not size:
        raise UnreadableFile("the file is empty")
    if known := gallery.source_with(digest):
        if known.file != file and known.file.size() != size:
            gallery.relocate(known, file)
            report.notes.append((file, "found in its new place"))
        elif known.file != file and known.file.name != file.name:
            report.notes.append((file, f"the same as {known.file.name}"))
        # Naming another framing or modality than the stored one is how a wrong guess is put right.
        if modality in (None, known.camera) and (framing in (None, known.kind) or known.kind == "video"):
            report.unchanged.append(file)
            return
    found = scan(file, framing, modality, tick, limits)
    if found.recorded is None and (file.member or not gallery.uploads.holds(file.path)):
        found = replace(found, recorded=file.modified())  # an upload's own date is only when it was sent
    if gallery.put(file, digest, size, found):
        report.notes.append((file, "replaces what was added from it before"))
        gallery.drop_unused_uploads([known.file.path] if known else [])
    if found.warning:
        report.notes.append((file, found.warning))
    if not found.appearances:
        report.notes.append((file, "no person found"))
    report.added += filter(None, [gallery.source_with(digest)])
