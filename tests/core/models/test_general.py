import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from transformers import AutoProcessor, SiglipModel

from core.api import load_model
from core.device import device
from core.models.general.siglip import TOKENS, letterbox, pieces
from tests.toys import rendered


def test_the_towers_agree_with_transformers_in_float32():
    model, text, picture = load_model(), "A Man in a Blue shirt", rendered("7000001")
    base = {"pretrained_model_name_or_path": model.card["base"]["repo"], "revision": model.card["base"]["revision"]}
    inputs = AutoProcessor.from_pretrained(**base)(
        text=[text.lower()], images=[letterbox(picture)], padding="max_length", max_length=64, return_tensors="pt"
    )
    with torch.inference_mode():
        stock = SiglipModel.from_pretrained(**base)(**inputs)
    assert model.siglip.embed_texts([text])[0] @ stock.text_embeds[0].numpy() > 0.998
    assert model.siglip.embed_pictures([picture])[0] @ stock.image_embeds[0].numpy() > 0.998


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_it_runs_on_cuda_when_there_is_one():
    load_model().warm_up()
    assert device().type == "cuda"
    assert torch.cuda.memory_allocated() > 1e8


def test_letterboxing_keeps_proportions():
    square = letterbox(Image.new("RGB", (50, 100), "red"))
    assert (square[:, 56:168] == (255, 0, 0)).all()
    assert (square[:, :56] == 128).all()
    assert letterbox(Image.new("RGB", (1, 512))).shape == (224, 224, 3)


@given(st.text("ab .,。", max_size=600))
def test_pieces_fit_and_lose_nothing(text):
    parts = pieces(text, lambda part: list(map(ord, part)))
    assert "".join(chr(token) for part in parts for token in part) == text
    assert all(len(part) < TOKENS for part in parts)


def test_a_description_gets_the_same_vector_alone_and_in_a_batch():
    model, texts = load_model(), ["a red coat, " * 40, "穿红色外套的女人"]
    alone = np.vstack([model.encode_text([text]) for text in texts])
    assert model.encode_text(texts) == pytest.approx(alone, abs=0.01)
