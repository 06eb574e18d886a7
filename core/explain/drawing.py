"""What all figures share. None uses pyplot, whose global state is not safe in a server's threads."""

import io
import threading
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.layout_engine import ConstrainedLayoutEngine
from PIL import Image

PERSON = (0, 1, 2, 0)  # every picture and map is drawn over this extent, twice as high as wide

_drawing = threading.Lock()  # matplotlib is not thread-safe, and visitors draw at once


def figure(width: float, height: float, caption: str) -> Figure:
    """Sizes are in inches. The caption is part of the picture, so that it stays with a download."""
    drawn = Figure((width, height), dpi=110, layout=ConstrainedLayoutEngine(h_pad=0.08, w_pad=0.06))
    drawn.supxlabel(caption, fontsize=10, wrap=True, parse_math=False)
    drawn.set_label(caption)
    return drawn


def chart(axes: Axes, title: str, x: str, y: str) -> None:
    axes.set_title(title, fontsize=11)
    axes.set(xlabel=x, ylabel=y)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)


def show(axes: Axes, picture: Image.Image | np.ndarray, title: str, **options: Any) -> AxesImage:
    axes.set_title(title, fontsize=10)
    axes.set_axis_off()
    return axes.imshow(picture, extent=PERSON, **options)


def overlay(
    axes: Axes, picture: Image.Image, values: np.ndarray, title: str, opacity: float, **options: Any
) -> AxesImage:
    """A map over a picture, which is drawn grey so that its colours are not read as the map's."""
    show(axes, picture.convert("L").convert("RGB"), title)
    return show(axes, values, title, alpha=opacity, interpolation="bilinear", interpolation_stage="data", **options)


def scale(image: AxesImage, beside: Any, unit: str) -> None:
    """A colour bar, solid whatever the image's opacity."""
    bar = image.figure.colorbar(ScalarMappable(image.norm, image.cmap), ax=beside, shrink=0.8)
    bar.set_label(unit, fontsize=9)
    bar.ax.tick_params(labelsize=8)


def png(drawn: Figure) -> bytes:
    with _drawing:
        drawn.savefig(packed := io.BytesIO(), format="png", pil_kwargs={"compress_level": 1})
    return packed.getvalue()
