"""`passerby add` of a video, whole process, beside DETR and stock SigLIP 2 on one frame a second, once loaded."""

from collections import defaultdict
from contextlib import contextmanager
from unittest import mock

from core.media.detection import overlap
from core.media.tracking import Track, Tracker
from core.media.video import open_video
from tests.benchmarks import stock
from tests.benchmarks.measure import apart, passerby, timed, versus


@contextmanager
def recording():
    """Gives a list that fills with each appearance's sightings."""
    earlier, kept, follow, appearance = defaultdict(list), [], Track.follow, Track.appearance

    def following(track, seen):
        earlier[track].append(track.last)
        follow(track, seen)

    def ending(track):
        kept.append([(seen.time, seen.box) for seen in (*earlier.pop(track, []), track.last)])
        return appearance(track)

    with mock.patch.multiple(Track, follow=following, appearance=ending):
        yield kept


def frames(path):
    with path.open("rb") as stream, open_video(stream) as video:
        yield from video.frames(1)


def baseline(path):
    """Its time, its boxes, and those boxes linked into people, which is done off the clock."""
    detect, embed, found = stock.detector(), stock.picture_tower(), {}

    def index(_):
        for time, frame in frames(path):
            found[time] = detect(frame)
            if found[time]:
                embed([frame.crop(box) for box, _ in found[time]])

    seconds, tracker = timed(index)[0], Tracker()
    with recording() as people:
        for time, frame in frames(path):
            tracker.step(time, frame, found[time])
        tracker.finish()
    return seconds, [(time, box) for time, boxes in found.items() for box, _ in boxes], people


def add(path, gallery):
    with recording() as kept:
        passerby("add", "--gallery", gallery, path)
    return kept


def main(scratch, videos):
    if not videos:
        print("add of a video | not measured: name one with --video")
    for i, path in enumerate(videos):
        theirs, ours = apart(baseline, path), apart(add, path, scratch / str(i))
        (seconds, boxes, people), seen = theirs.value, [sighting for stay in ours.value for sighting in stay]
        shared = {(t, box) for t, box in boxes if any(t == when and overlap(box, own) > 0.5 for when, own in seen)}
        missed = [person for person in people if not shared.intersection(person)]
        note = f"has {len(shared)} of its {len(boxes)} boxes, and misses {len(missed)} of its {len(people)} people"
        note += "".join(f"; at {person[0][0]} s, {list(person[0][1])}" for person in missed)
        versus(f"add of {path.name}", 3, (seconds, theirs.gigabytes), ours[1:], note)
