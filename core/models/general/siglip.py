"""SigLIP 2's two towers (Tschannen et al., 2025) with a checkpoint's changes, each loaded when it is first needed."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image, ImageOps
from tokenizers import Tokenizer

from core import hub
from core.errors import PasserbyError
from core.media.pictures import GREY
from core.models.base import unit
from core.models.general.delta import Delta, add_delta, delta_of

if TYPE_CHECKING:
    from torch import Tensor

    from core.models.general.text_tower import TextTower
    from core.models.general.tower import Tower

WHOLE_SQUARE = {"size": [224, 224], "columns": 14, "registers": [], "margin_blocks": 0}  # stock's 196 tokens
TOKENS = 64  # of a text; the last one ends it
SENTENCE = 24  # tokens, below which sentences stay together
PAD, END = 0, 1
BREAKS = (r"(?<=[.!?\u3002])", r"(?<=[,;\uff0c\u3001])", r"(?= )", r"")  # sentences, clauses, words, characters
# The layers that may run in int8. Rounding the first picture block would lose dark and plain crops' detail.
ROUNDED_PICTURE, ROUNDED_TEXT = r"blocks\.[1-9]", r"encoder"
ROUNDED_WITHOUT_VNNI = r"blocks\.[1-9]\d?\.(?!mlp\.fc2)"  # weights are coarser there, and all would cost Rank-1


class Siglip:
    def __init__(self, base: Mapping[str, str], window: Mapping[str, Any], tensors: Delta) -> None:
        """`window` holds the arguments of `Tower`."""

        def folder() -> Path:
            return hub.download(base["repo"], ["tokenizer.json", "model.safetensors"], base["revision"])

        self._window, self._tensors = window, tensors
        self._folder = hub.Lazy(folder)
        self._picture = hub.Lazy(self._load_picture_tower)
        self._text = hub.Lazy(lambda: hub.for_inference(_fixed(self.new_text_tower()), ROUNDED_TEXT))
        self._tokenizer = hub.Lazy(self._load_tokenizer)

    def load(self) -> None:
        for part in (self._tokenizer, self._text, self._picture):
            part()

    def new_picture_tower(self) -> "Tower":
        """In float32, which a small change needs."""
        from core.models.general.tower import Tower

        return self._changed(Tower(self._stock("vision_model."), **self._window), "picture")

    def _load_picture_tower(self) -> "Tower":
        from core.device import coarse_int8, precision
        from core.models.general.centring import centre

        tower = _fixed(self.new_picture_tower())
        if precision() == "int8":
            centre(tower)
        hub.for_inference(tower, ROUNDED_WITHOUT_VNNI if coarse_int8() else ROUNDED_PICTURE)
        tower.head.float()  # one patch changes the vector by less than bfloat16 resolves
        return tower

    def new_text_tower(self) -> "TextTower":
        from core.models.general.text_tower import TextTower

        return self._changed(TextTower(self._stock("text_model.")), "text")

    def _stock(self, prefix: str) -> dict[str, "Tensor"]:
        """Mapped from the Hub's file, which changing them leaves as it is."""
        from safetensors.torch import load_file

        tensors = load_file(self._folder() / "model.safetensors")
        return {name.removeprefix(prefix): tensor for name, tensor in tensors.items() if name.startswith(prefix)}

    def _changed(self, tower: Any, name: str) -> Any:
        try:
            add_delta(tower, delta_of(name, self._tensors))
        except (AttributeError, KeyError, RuntimeError) as error:
            raise PasserbyError(f"The checkpoint's weights do not fit SigLIP 2's {name} tower ({error}).") from error
        return tower

    def _load_tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_file(str(self._folder() / "tokenizer.json"))
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # a typed "<eos>" is text
        return tokenizer

    def embed_pictures(self, pictures: Sequence[Image.Image]) -> np.ndarray:
        """(N, 768) unit vectors."""
        import torch

        tower = self._picture()
        with torch.inference_mode():
            return tower.pool(tower(tower.tokens(pixels(pictures, self._window["size"])))).cpu().numpy()

    def embed_without_patches(self, picture: Image.Image) -> tuple[np.ndarray, np.ndarray]:
        """The picture's vector, and (rows, columns, 768) of those that pooling gives with one of its patches hidden."""
        import torch

        tower, size = self._picture(), self._window["size"]
        (rows, columns), shown = tower.grid, fitted(picture, size)
        top, left = int(rows * (1 - shown[1] / size[0]) / 2), int(columns * (1 - shown[0] / size[1]) / 2)
        patches = torch.arange(rows * columns).view(rows, columns)[top : rows - top, left : columns - left]  # not grey
        with torch.inference_mode():
            tokens = tower(tower.tokens(pixels([picture], size)))
            hidden = torch.cat([torch.tensor([-1]), patches.flatten()])[:, None] == torch.arange(tokens.shape[1])
            vectors = tower.pool(tokens, hidden.to(tokens.device)).cpu().numpy()
        return vectors[0], vectors[1:].reshape(*patches.shape, -1)

    def embed_texts(self, texts: Sequence[str], weigh: Callable[[np.ndarray], np.ndarray] | None = None) -> np.ndarray:
        """(N, 768) unit vectors. A text too long for the tower is the mean of its pieces', which `weigh` may weight."""
        import torch

        from core.device import device

        split, tower = [self.tokenize(text) for text in texts], self._text()
        rows = [tuple(padded(ids)) for parts in split for ids in parts]
        distinct = {row: i for i, row in enumerate(dict.fromkeys(rows))}  # texts a word apart share most pieces
        with torch.inference_mode():
            pooled = tower(torch.tensor(list(distinct), device=device())).float().cpu().numpy()
        vectors = unit(pooled)
        if weigh and len(rows) > len(texts):
            vectors *= weigh(vectors)[:, None]
        weighted = (vectors[distinct[row]] for row in rows)
        return unit(np.array([sum(next(weighted) for _ in parts) for parts in split]))

    def tokenize(self, text: str) -> list[list[int]]:
        """In pieces that fit the tower."""
        encode = self._tokenizer().encode
        return pieces(" ".join(text.lower().split()), lambda part: encode(part.strip(), add_special_tokens=False).ids)


def _fixed(tower: Any) -> Any:
    from core.models.general.block import Block

    for block in [layer for layer in tower.modules() if isinstance(layer, Block)]:
        block.fix()
    return tower


def fitted(picture: Image.Image, size: Sequence[int]) -> tuple[int, int]:
    """A picture's width and height in the window: its proportions are kept, unless it is too wide, and is squeezed."""
    scale = size[0] / max(picture.size)
    return min(max(1, round(picture.width * scale)), size[1]), max(1, round(picture.height * scale))


def letterbox(picture: Image.Image, size: Sequence[int]) -> np.ndarray:
    """(height, width, 3) bytes."""
    resized = picture.resize(fitted(picture, size), Image.Resampling.BICUBIC).convert("RGB")
    return np.array(ImageOps.pad(resized, (size[1], size[0]), color=GREY))


def pixels(pictures: Sequence[Image.Image], size: Sequence[int]) -> "Tensor":
    """(N, 3, H, W) bytes, on the device."""
    import torch

    from core.device import device

    stacked = np.stack([letterbox(picture, size) for picture in pictures])
    return torch.from_numpy(stacked).to(device()).permute(0, 3, 1, 2)


def padded(ids: Sequence[int]) -> list[int]:
    return [*ids, END] + [PAD] * (TOKENS - 1 - len(ids))


def pieces(text: str, tokenize: Callable[[str], list[int]]) -> list[list[int]]:
    """The tokens of a text: whole if they fit the tower, and else about a sentence at a time."""

    def cut(text: str, breaks: Sequence[str]) -> list[list[int]]:
        """At the strongest break nearest the middle."""
        if len(ids := tokenize(text)) < (SENTENCE if breaks is BREAKS else TOKENS):
            return [ids]
        cuts = [match.start() for match in re.finditer(breaks[0], text) if 0 < match.start() < len(text)]
        if not cuts:
            return cut(text, breaks[1:])
        at = min(cuts, key=lambda at: abs(2 * at - len(text)))
        return cut(text[:at], breaks) + cut(text[at:], breaks)

    return [ids] if len(ids := tokenize(text)) < TOKENS else cut(text, BREAKS)
