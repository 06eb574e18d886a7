import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from transformers import AutoProcessor, SiglipModel

from core.api import PasserbyError, load_model
from core.device import device
from core.gallery import demo
from core.models.general.siglip import TOKENS, WHOLE_SQUARE, Siglip, letterbox, pieces, pixels
from tests.toys import rendered

SQUARE = (224, 224)


def test_the_untuned_towers_agree_with_transformers_in_float32(precision):
    precision("float32")
    base, text, picture = load_model().card["base"], "A Man in a Blue shirt", rendered("7000001")
    named = {"pretrained_model_name_or_path": base["repo"], "revision": base["revision"]}
    inputs = AutoProcessor.from_pretrained(**named)(
        text=[text.lower()],
        images=[letterbox(picture, SQUARE)],
        padding="max_length",
        max_length=64,
        return_tensors="pt",
    )
    with torch.inference_mode():
        stock = SiglipModel.from_pretrained(**named)(**inputs)
    siglip = Siglip(base, WHOLE_SQUARE, {})
    assert siglip.embed_texts([text])[0] @ stock.text_embeds[0].numpy() > 0.9999
    assert siglip.embed_pictures([picture])[0] @ stock.image_embeds[0].numpy() > 0.9999


def test_the_window_has_96_tokens_and_stays_near_the_whole_square():
    card, pictures = load_model().card, [rendered(f"700000{i}").crop((16, 0, 112, 256)) for i in range(4)]
    window = card["preprocessing"]["window"]
    narrow, whole = (Siglip(card["base"], each, {}) for each in (window, WHOLE_SQUARE))
    assert narrow._picture().tokens(pixels(pictures, window["size"])).shape == (4, 96, 768)
    assert (narrow.embed_pictures(pictures) * whole.embed_pictures(pictures)).sum(1).mean() > 0.96


def test_a_lone_picture_gets_the_vectors_that_it_has_in_a_batch():
    model, crops = load_model(), demo.person("7000002")
    together = model.encode_image(crops)
    for i, crop in enumerate(crops):
        for space, vectors in model.encode_image([crop]).items():
            assert vectors[0] == pytest.approx(together[space][i], abs=0.01)


def test_a_change_that_fits_no_weight_is_refused():
    siglip = Siglip(load_model().card["base"], WHOLE_SQUARE, {"picture.norm.bias": np.zeros(5)})
    with pytest.raises(PasserbyError, match="do not fit"):
        siglip.embed_pictures([Image.new("RGB", (1, 1))])


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_it_runs_on_cuda_when_there_is_one():
    load_model().warm_up()
    assert device().type == "cuda"
    assert torch.cuda.memory_allocated() > 1e8


def test_letterboxing_keeps_proportions():
    square = letterbox(Image.new("RGB", (50, 100), "red"), SQUARE)
    assert (square[:, 56:168] == (255, 0, 0)).all()
    assert (square[:, :56] == 128).all()
    assert letterbox(Image.new("RGB", (1, 512)), SQUARE).shape == (224, 224, 3)
    assert (letterbox(Image.new("RGB", (70, 100), "red"), (224, 96)) == (255, 0, 0)).all()  # squeezed, never cut


@given(st.text("ab .,。", max_size=600))
def test_pieces_fit_and_lose_nothing(text):
    parts = pieces(text, lambda part: list(map(ord, part)))
    assert "".join(chr(token) for part in parts for token in part) == text
    assert all(len(part) < TOKENS for part in parts)


def test_a_description_gets_the_same_vector_alone_and_in_a_batch():
    model, texts = load_model(), ["a red coat, " * 40, "穿红色外套的女人"]
    alone = np.vstack([model.encode_text([text]) for text in texts])
    assert model.encode_text(texts) == pytest.approx(alone, abs=0.01)
