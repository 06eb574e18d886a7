"""The frozen part of BERT (Devlin et al., 2019): descriptions -> a feature for each token."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tokenizers import Tokenizer

from core import hub
from core.errors import PasserbyError

if TYPE_CHECKING:
    from torch import Tensor

BASE = {"repo": "google-bert/bert-base-uncased", "revision": "86b5e0934494bd15c9632b12f734a8a67f723594"}
WIDTH, LAYERS, MOST_TOKENS = 768, 12, 512
PAD = 0


def download(repo: str, revision: str) -> Path:
    return hub.download(repo, ["config.json", "tokenizer.json", "model.safetensors"], revision)


class Bert:
    """Its first `layers` layers, in evaluation mode. A description is cut to `tokens`, [CLS] and [SEP] among them."""

    def __init__(self, repo: str, revision: str, layers: int, tokens: int, rounded: bool = False) -> None:
        """`rounded` allows int8, which loses much of the little that tells one description's [CLS] from another's."""
        self._tokens, folder = tokens, hub.Lazy(lambda: download(repo, revision))
        self._tokenizer = hub.Lazy(lambda: _load_tokenizer(folder()))
        self._network = hub.Lazy(lambda: _load_network(folder(), layers, rounded))

    def load(self) -> None:
        self._tokenizer()
        self._network()

    def tokenize(self, text: str) -> list[int]:
        ids = self._tokenizer().encode(text).ids
        if len(ids) > self._tokens == MOST_TOKENS:  # a model that is meant to read everything cuts nothing in silence
            raise PasserbyError(f"“{text[:40]}…” is longer than BERT's limit of {MOST_TOKENS} tokens, about 400 words.")
        return [*ids[:-1][: self._tokens - 1], ids[-1]]

    def features(self, rows: Sequence[Sequence[int]]) -> tuple["Tensor", "Tensor"]:
        """(B, T, 768) on the device, and (B, T) for which of them are tokens and not padding."""
        import torch

        network, longest = self._network(), max(map(len, rows))
        ids = torch.tensor([[*row, *[PAD] * (longest - len(row))] for row in rows], device=network.device)
        with torch.no_grad():
            return network(ids, ids != PAD).last_hidden_state, ids != PAD


def _load_network(folder: Path, layers: int, rounded: bool) -> Any:
    from core.device import coarse_int8

    network = hub.pretrained("BertModel", folder, num_hidden_layers=layers, add_pooling_layer=False)
    return hub.for_inference(network, "encoder" if rounded and not coarse_int8() else None)


def _load_tokenizer(folder: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.encode_special_tokens = True  # a typed "[PAD]" is text
    return tokenizer
