"""Time and memory of `passerby add`, whole process, at one and at ten times the input."""

from itertools import islice

from core.media.video import open_video
from tests.benchmarks.crops import unzipped
from tests.benchmarks.measure import apart, passerby

SECONDS, RATE = 20, 10


def repeated(path, times, out):
    from tests.toys import write_video

    with path.open("rb") as stream, open_video(stream) as video:
        return write_video(out, [frame for _, frame in islice(video.frames(RATE), SECONDS * RATE)] * times, RATE)


def main(scratch, videos):
    crops = unzipped(scratch / "crops")
    inputs = {f"{count:,} crops": crops[:count] for count in (1, 150, 1500)}
    for times in (1, 10) if videos else ():
        name = f"{SECONDS * times} s of {videos[0].name}"
        inputs[name] = [repeated(videos[0], times, scratch / f"{times}.mp4")]
    for i, (name, paths) in enumerate(inputs.items()):
        run = apart(passerby, "add", "--gallery", scratch / f"gallery-{i}", *paths)
        print(f"add of {name} | {run.seconds:.1f} s, {run.gigabytes:.2f} GB", flush=True)
