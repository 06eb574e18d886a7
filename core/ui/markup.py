"""Pieces of HTML. Every string from a user or a file goes through `text`."""

import base64
import html
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import gradio as gr
from matplotlib.figure import Figure
from PIL import Image, ImageDraw

from core.explain.drawing import png
from core.media.crops import Crop
from core.media.files import printable
from core.media.pictures import pack, unpack

CHOSEN, OTHER = "#ffc400", "#ffffff"

# A click on a button that has data-pick reaches Python as a `select` event with that number.
PICK = """
element.addEventListener('click', event => {
  const button = event.target.closest('button[data-pick]');
  if (!button || (button.dataset.confirm && !confirm(button.dataset.confirm))) return;
  element.querySelectorAll('[aria-pressed]').forEach(card => card.setAttribute('aria-pressed', card === button));
  trigger('select', {pick: Number(button.dataset.pick)});
});
"""


def block(value: str = "", **options: Any) -> gr.HTML:
    return gr.HTML(value, js_on_load=PICK, apply_default_css=False, **options)


def text(value: object) -> str:
    """Escaped for HTML, and for the templates that Gradio passes it through."""
    return re.sub(r"[{}$`@]", lambda match: f"&#{ord(match[0])};", html.escape(printable(str(value))))


def notice(*lines: str, problem: bool = False) -> str:
    role = "alert" if problem else "status"
    return f'<div class="notice {role}" role="{role}">{"".join(f"<p>{text(line)}</p>" for line in lines)}</div>'


def data_url(content: bytes, kind: str) -> str:
    """Pictures, clips and exports travel inside the page, so no address serves them to anyone else."""
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def picture_url(image: Image.Image, longest: int) -> str:
    return data_url(pack(image, longest, quality=85), "image/jpeg")


def picture(image: Image.Image, longest: int, alt: str) -> str:
    return f'<img src="{picture_url(image, longest)}" alt="{text(alt)}">'


def video(mp4: bytes) -> str:
    source = data_url(mp4, "video/mp4")
    return f'<video src="{source}" aria-label="This appearance" controls autoplay muted playsinline></video>'


def drawn(title: str, figure: Figure | None, otherwise: str) -> str:
    """A figure with a link that saves it, or why there is none."""
    link, inner = "", notice(otherwise)
    if figure:
        source = data_url(png(figure), "image/png")
        name = re.sub(r"\W+", "-", title.lower())
        link = f'<a href="{source}" download="passerby-{name}.png">Download PNG</a>'
        inner = f'<img src="{source}" alt="{text(figure.get_label())}">'
    return panel(title, inner, link)


def panel(title: str, inner: str, link: str = "") -> str:
    """`inner` and `link` are HTML."""
    return f'<figure class="panel"><figcaption><h3>{text(title)}</h3>{link}</figcaption>{inner}</figure>'


def table(head: Iterable[str], rows: Iterable[Iterable[str]], foot: str = "") -> str:
    """The cells are HTML."""
    columns = [f"<th>{cell}</th>" for cell in head]
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    body += f'<tr><td colspan="{len(columns)}">{text(foot)}</td></tr>' * bool(foot)
    return f'<div class="files"><table><tr>{"".join(columns)}</tr>{body}</table></div>'


def facts(named: Mapping[str, object]) -> str:
    """Those that are known."""
    return f"<dl>{''.join(f'<dt>{name}</dt><dd>{text(fact)}</dd>' for name, fact in named.items() if fact)}</dl>"


def card(pick: int, crop: Crop, label: str, inner: str = "", chosen: bool | None = None, classes: str = "") -> str:
    """A crop to click on. `inner` is HTML. With `chosen` left as None, a click does not mark the card."""
    pressed = "" if chosen is None else f'aria-pressed="{str(chosen).lower()}"'
    return (
        f'<button type="button" class="card {classes}" data-pick="{pick}" {pressed}>'
        f"{picture(unpack(crop.jpeg), 320, label)}{inner}</button>"
    )


def cards(items: Iterable[str], classes: str) -> str:
    return f'<div class="cards {classes}">{"".join(items)}</div>'


def in_frame(crops: Sequence[Crop], chosen: int = 0) -> Image.Image:
    """The picture that these crops are from, with their boxes drawn on it, numbered when there are several."""
    if not (frame := crops[chosen].frame):
        return unpack(crops[chosen].jpeg)
    boxes = [crop.box for crop in crops]
    image = unpack(frame.jpeg)
    scale, stroke = image.width / frame.size[0], max(2, max(image.size) // 240)
    draw = ImageDraw.Draw(image)
    for i in sorted(range(len(boxes)), key=lambda i: i == chosen):
        left, top, right, bottom = (side * scale for side in boxes[i])
        colour = CHOSEN if i == chosen else OTHER
        draw.rectangle((left - 1, top - 1, right + 1, bottom + 1), outline="black", width=stroke + 2)
        draw.rectangle((left, top, right, bottom), outline=colour, width=stroke)
        if len(boxes) > 1:
            size = max(image.size) // 24 + 1
            draw.text((left, max(top - size - 4, 0)), str(i + 1), colour, font_size=size, stroke_width=2, stroke_fill=0)
    return image
