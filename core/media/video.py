"""Reading video through PyAV: upright frames with their times, and short clips that a browser plays."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from typing import IO, Any

import av
from av.container import InputContainer
from PIL import Image

from core.errors import PasserbyError, UnreadableFile
from core.limits import FRAME_PIXELS
from core.media.pictures import stretched
from core.times import timestamp

# FFmpeg also opens playlists, which would read whatever other files and addresses they name.
CONTAINERS = "mov,matroska,avi,asf,flv,mpeg,mpegts"
CLIP_SIDE = 960
CLIP_RATE = 30


class Video:
    def __init__(self, container: InputContainer) -> None:
        if not container.streams.video or container.streams.video[0].codec_context is None:
            raise UnreadableFile("holds no video that can be decoded")
        self._container = container
        self._stream = container.streams.video[0]
        codec = self._stream.codec_context
        if codec.width * codec.height * (self._stream.sample_aspect_ratio or 1) > FRAME_PIXELS:
            raise UnreadableFile(f"its frames are larger than the limit of {FRAME_PIXELS // 10**6} megapixels")
        codec.options = {"max_pixels": str(FRAME_PIXELS)}  # should they grow on the way
        codec.thread_type = "AUTO"
        self._tick = float(self._stream.time_base or 1)  # seconds
        self._origin = (self._stream.start_time or 0) * self._tick
        self.duration = (container.duration or 0) / av.time_base  # 0 when the file does not say
        self.reached = 0.0  # the time of the last frame decoded
        self.damaged = False

    @property
    def recorded(self) -> float | None:
        """When the recording began, in seconds since 1970, where the file says."""
        for key in ("com.apple.quicktime.creationdate", "creation_time"):
            with suppress(KeyError, PasserbyError):
                if (seconds := timestamp(self._container.metadata[key])) > 0:
                    return seconds
        return None

    def frames(self, rate: float, start: float = 0, longest: float = math.inf) -> Iterator[tuple[float, Image.Image]]:
        """At most `rate` frames a second from `start` on, each with its time, upright and with square pixels."""
        if start:
            with suppress(av.FFmpegError):  # a file without an index is read from its beginning
                self._container.seek(int((start + self._origin) / self._tick), stream=self._stream)
        due = start
        for frame in self._decode():
            if self.reached >= due - 1e-4:
                due = (math.floor(self.reached * rate + 1e-3) + 1) / rate
                yield round(self.reached, 3), self._upright(frame, longest)

    def _decode(self) -> Iterator[av.VideoFrame]:
        step = 1 / float(self._stream.guessed_rate or 25)
        previous = -step  # a frame with no time, or one that runs backwards, follows the one before
        avi = self._container.format.name == "avi"  # keeps no display times; those guessed for it are out of order
        try:
            for packet in self._container.demux(self._stream):
                try:
                    frames = packet.decode()
                except av.FFmpegError:  # the next key frame usually decodes again
                    self.damaged = True
                    continue
                for frame in frames:
                    stamp, delay = (frame.dts, self._stream.codec_context.reorder_depth) if avi else (frame.pts, 0)
                    time = -math.inf if stamp is None else stamp * self._tick - delay * step - self._origin
                    previous = time if time > previous else previous + step
                    self.reached = max(previous, 0)
                    yield frame
        except av.FFmpegError:
            self.damaged = True

    def _upright(self, frame: av.VideoFrame, longest: float) -> Image.Image:
        width = frame.width * (self._stream.sample_aspect_ratio or 1)
        scale = min(1, longest / max(width, frame.height))
        counts = frame.format.name.startswith("gray") and frame.format.bits_per_pixel > 8  # from a thermal camera
        size: Any = {"width": max(1, round(width * scale)), "height": max(1, round(frame.height * scale))}
        pixels = frame.to_ndarray(format="gray16le" if counts else "rgb24", **size)
        image = stretched(pixels, blank_ok=True).convert("RGB") if counts else Image.fromarray(pixels)
        return image.rotate(frame.rotation, expand=True) if frame.rotation else image


@contextmanager
def open_video(stream: IO[bytes]) -> Iterator[Video]:
    stream.seek(0)
    try:
        container = av.open(stream, "r", container_options={"format_whitelist": CONTAINERS})
    except (av.FFmpegError, OSError, ValueError):
        raise UnreadableFile("not a picture or video that can be read; it may be damaged or cut short") from None
    with container:
        yield Video(container)


def write_clip(video: Video, start: float, end: float, out: Path) -> None:
    """Copy a span into a silent H.264 MP4, which every browser plays whatever the camera wrote."""
    with av.open(str(out), "w", options={"movflags": "faststart"}) as clip:
        stream = None
        for time, image in video.frames(CLIP_RATE, start, CLIP_SIDE):
            if time > end:
                break
            if stream is None:
                stream = clip.add_stream("libx264", CLIP_RATE, {"preset": "ultrafast", "crf": "26"})
                codec = stream.codec_context
                codec.width, codec.height = image.width // 2 * 2, image.height // 2 * 2  # H.264 needs even sides
                codec.time_base = Fraction(1, 1000)
            frame = av.VideoFrame.from_image(image)
            frame.pts, frame.time_base = round((time - start) * 1000), Fraction(1, 1000)
            clip.mux(stream.encode(frame))
        if stream is None:
            raise UnreadableFile("that part of the video cannot be decoded")
        clip.mux(stream.encode())
