"""SigLIP 2's two towers (Tschannen et al., 2025), each loaded when it is first needed."""

import re
from collections.abc import Callable, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageOps
from tokenizers import Tokenizer

from core import hub
from core.media.pictures import GREY
from core.models.base import unit

SIDE = 224
TOKENS = 64  # the last one ends the text
PAD, END = 0, 1
BREAKS = (r"(?<=[.!?\u3002])", r"(?<=[,;\uff0c\u3001])", r"(?= )", r"")  # sentences, clauses, words, characters


class Siglip:
    def __init__(self, repo: str, revision: str) -> None:
        def folder() -> Path:
            return hub.download(repo, ["config.json", "tokenizer.json", "model.safetensors"], revision)

        self._folder = hub.Lazy(folder)
        self._vision = hub.Lazy(lambda: hub.pretrained("SiglipVisionModel", self._folder()))
        self._text = hub.Lazy(lambda: hub.pretrained("SiglipTextModel", self._folder()))
        self._tokenizer = hub.Lazy(self._load_tokenizer)

    def _load_tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_file(str(self._folder() / "tokenizer.json"))
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # a typed "<eos>" is text
        return tokenizer

    def embed_pictures(self, pictures: Sequence[Image.Image]) -> np.ndarray:
        """(N, 768) unit vectors."""
        return _pooled(self._vision(), _pixels(pictures))

    def embed_without_patches(self, picture: Image.Image) -> tuple[np.ndarray, np.ndarray]:
        """The picture's vector, and (rows, columns, 768) of those that pooling gives with one of its patches hidden."""
        import torch

        tower = self._vision()
        head, grid = getattr(tower, "vision_model", tower).head, SIDE // tower.config.patch_size
        # The patches that lie on the picture, and not on the letterbox.
        margins = [int(grid * (1 - side / max(picture.size)) / 2) for side in picture.size]
        patches = torch.arange(grid**2).view(grid, grid)[margins[1] : grid - margins[1], margins[0] : grid - margins[0]]
        hidden = torch.cat([torch.tensor([-1]), patches.flatten()])[:, None] == torch.arange(grid**2)
        with torch.inference_mode():
            tokens = tower(torch.from_numpy(_pixels([picture])).to(tower.device, tower.dtype)).last_hidden_state.float()
            head = deepcopy(head).float()  # one patch changes the vector by less than bfloat16 resolves
            probes = head.probe.expand(1, len(hidden), -1)
            pooled = head.attention(probes, tokens, tokens, attn_mask=hidden.to(tower.device))[0][0]
            vectors = unit((pooled + head.mlp(head.layernorm(pooled))).cpu().numpy())
        return vectors[0], vectors[1:].reshape(*patches.shape, -1)

    def embed_texts(self, texts: Sequence[str]) -> np.ndarray:
        """(N, 768) unit vectors. A text too long for the tower is the mean of its pieces, weighted by their lengths."""
        split = [pieces(" ".join(text.lower().split()), self._tokenize) for text in texts]
        rows = [[*ids, END] + [PAD] * (TOKENS - 1 - len(ids)) for parts in split for ids in parts]
        distinct, places = np.unique(rows, axis=0, return_inverse=True)  # texts a word apart share most pieces
        vectors = iter(_pooled(self._text(), distinct)[places.ravel()])
        return unit(np.array([sum(len(ids) * next(vectors) for ids in parts) for parts in split]))

    def _tokenize(self, text: str) -> list[int]:
        return self._tokenizer().encode(text.strip(), add_special_tokens=False).ids


def letterbox(picture: Image.Image) -> np.ndarray:
    """Fit a picture into the tower's square, keeping its proportions."""
    scale = SIDE / max(picture.size)
    size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
    return np.asarray(ImageOps.pad(picture.resize(size, Image.Resampling.BICUBIC), (SIDE, SIDE), color=GREY))


def _pixels(pictures: Sequence[Image.Image]) -> np.ndarray:
    """(N, 3, 224, 224) in [-1, 1]."""
    return (np.stack([letterbox(picture) for picture in pictures]) / np.float32(127.5) - 1).transpose(0, 3, 1, 2)


def pieces(text: str, tokenize: Callable[[str], list[int]], breaks: Sequence[str] = BREAKS) -> list[list[int]]:
    """The tokens of a text in pieces that fit the tower, cut at the strongest break nearest the middle."""
    if len(ids := tokenize(text)) < TOKENS:
        return [ids]
    cuts = [match.start() for match in re.finditer(breaks[0], text) if 0 < match.start() < len(text)]
    if not cuts:
        return pieces(text, tokenize, breaks[1:])
    cut = min(cuts, key=lambda at: abs(2 * at - len(text)))
    return pieces(text[:cut], tokenize, breaks) + pieces(text[cut:], tokenize, breaks)


def _pooled(tower: Any, batch: np.ndarray) -> np.ndarray:
    import torch

    inputs = torch.from_numpy(batch).to(tower.device)
    with torch.inference_mode():
        output = tower(inputs.to(tower.dtype) if inputs.is_floating_point() else inputs).pooler_output
    return unit(output.float().cpu().numpy())
