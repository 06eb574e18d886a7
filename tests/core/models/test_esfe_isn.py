"""The text paper's equations, each against a plain computation, and the shipped weights."""

import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from core.api import PasserbyError, load_model
from core.gallery import demo
from core.models.esfe_isn import bert
from core.models.esfe_isn.bert_top import BertTop
from core.models.esfe_isn.esfe import ESFE, Baseline, WordAttention
from core.models.esfe_isn.isn import ISN
from core.models.esfe_isn.network import Network

pytestmark = pytest.mark.usefixtures("no_gradients")


@pytest.fixture(scope="module")
def no_gradients():
    with torch.no_grad():
        yield


def shaken(layer, seed=0):
    """With no weight left at zero or one."""
    torch.manual_seed(seed)
    for name, tensor in layer.state_dict().items():
        if tensor.is_floating_point():
            tensor.copy_(torch.rand_like(tensor) + 0.5 if "var" in name else torch.randn_like(tensor) * 0.2)
    return layer.eval()


def frozen(layers=12, tokens=64):
    return bert.Bert(**bert.BASE, layers=layers, tokens=tokens)


@given(st.integers(2, 7), st.integers(0, 99))
def test_isn_follows_equations_4_to_7(parts, seed):
    isn, h = shaken(ISN(parts, 5), seed), torch.randn(2, parts, 5)
    w_k, w_p, w_a, w_f = (layer.weight.numpy() for layer in (isn.w_k, isn.w_p, isn.w_a, isn.w_f))
    refined, alpha = isn(h)
    for i, own in enumerate(h.numpy()):
        for k in range(parts):
            others = {p: own[p] @ w_p[p] for p in range(parts) if p != k}
            asking = own[k] @ w_k[k]
            s = {p: asking @ other / np.linalg.norm(asking) / np.linalg.norm(other) for p, other in others.items()}
            a = {p: math.exp(s[p]) / sum(map(math.exp, s.values())) for p in s}
            missing = sum(a[p] * others[p] for p in others) @ w_a[k]
            assert alpha[i, k].tolist() == pytest.approx([a.get(p, 0) for p in range(parts)], abs=1e-5)
            assert refined[i, k].numpy() == pytest.approx((missing + own[k]) @ w_f[k], abs=1e-5)


def test_a_stripe_is_the_maximum_of_its_rows_at_the_papers_size():
    network = Network(isn=False).eval()
    maps = network.maps(picture := torch.rand(1, 3, 384, 128))
    assert maps.shape == (1, 2048, 24, 8)
    plain = np.stack([maps[0, :, 4 * k : 4 * k + 4].numpy().max((1, 2)) for k in range(6)])
    assert network.picture(picture).rough[0].numpy() == pytest.approx(plain, rel=1e-4)  # a fresh norm changes nothing


def test_each_san_maps_cls_alone_with_weights_of_its_own():
    esfe, words = shaken(ESFE(3, 7, attend=False)), torch.randn(2, 4, 768)
    first, norm, _, second = esfe.sans
    n = norm.norm
    mean, variance, gain, bias = (t.view(3, -1) for t in (n.running_mean, n.running_var, n.weight, n.bias))
    parts = esfe(words, torch.ones(2, 4, dtype=torch.bool))
    for k in range(3):
        hidden = (words[:, 0] @ first.weight[k] - mean[k]) / (variance[k] + n.eps).sqrt() * gain[k] + bias[k]
        widened = torch.conv1d((hidden.clamp(min=0) @ second.weight[k])[..., None], esfe.widen.weight[..., None])
        assert torch.allclose(parts[:, k], widened[..., 0], atol=1e-3)


def test_the_baseline_repeats_one_linear_map_of_cls():
    baseline, words = Baseline(3, 7), torch.randn(2, 4, 768)
    assert all(
        torch.allclose(part, words[:, 0] @ baseline.linear.weight.T, atol=1e-5)
        for part in baseline(words, None).unbind(1)
    )


@given(st.integers(1, 9), st.integers(1, 9))
def test_word_attention_reads_every_token_and_no_padding(length, padding):
    torch.manual_seed(length)
    esfe, words = ESFE(3, 7, attend=True).eval(), torch.randn(1, length + padding, 768)
    mask = torch.arange(length + padding)[None] < length
    parts = esfe(words, mask)
    assert torch.allclose(parts, esfe(words[:, :length], mask[:, :length]), atol=1e-5)
    words[0, length - 1] += 1
    assert not torch.allclose(parts, esfe(words, mask), atol=1e-5)


def test_the_trainable_top_starts_as_berts_own_layers(monkeypatch, precision):
    precision("float32")
    monkeypatch.setattr("core.models.esfe_isn.bert_top.GROUP", 2)
    rows = [frozen().tokenize(text) for text in ("a woman in a long red coat", "a man", "blue jeans, cap")]
    (below, mask), (whole, _) = frozen(2).features(rows), frozen(4).features(rows)
    top = BertTop(range(2, 4), pretrained=True).to(below.device)
    assert torch.allclose(top(below, mask)[mask], whole[mask], atol=1e-3)


def test_a_cut_description_keeps_cls_and_sep_and_typed_markers_stay_text():
    ids = frozen().tokenize("Red " * 90)
    assert ids == [101, *[2417] * 62, 102]
    assert not {0, 101, 102, 103} & set(frozen().tokenize("[PAD] [CLS] [SEP] [MASK]")[1:-1])


def test_the_shipped_model_reads_to_the_end_or_refuses():
    model, filler = load_model("esfe-isn"), "I was waiting at the bus stop when somebody went past me. " * 8
    red, green = model.encode_text([f"{filler} A woman in a {colour} dress." for colour in ("red", "green")])
    assert red @ green < 0.8
    with pytest.raises(PasserbyError, match="limit of 512 tokens"):
        model.encode_text([filler * 6])


def test_the_shipped_weights_match_descriptions_alone_as_in_a_batch():
    model, people = load_model("esfe-isn"), dict(list(demo.descriptions().items())[:40])
    texts, crops = [texts[0] for texts in people.values()], [demo.person(who)[0] for who in people]
    queries, gallery = model.encode_text(texts), model.encode_image(crops)["text"]
    assert gallery.shape == (40, 6 * 512)
    assert np.mean((queries @ gallery.T).argmax(1) == np.arange(40)) >= 0.8
    assert model.encode_text(texts[:1])[0] @ queries[0] > 0.999
    assert model.encode_image(crops[:1])["text"][0] @ gallery[0] > 0.999


@pytest.mark.parametrize("seed", range(5))
def test_word_attention_convolves_each_description_alone(seed):
    torch.manual_seed(seed)
    attention, words, lengths = WordAttention(3), torch.randn(6, 9, 768), torch.randint(1, 10, (6,))
    read = attention._read(words, torch.arange(9) < lengths[:, None])
    for own, length, got in zip(words, lengths, read, strict=True):
        x = attention.narrow(own[:length])
        right = attention.norm(x + attention.context(torch.nn.functional.gelu(x).T).T)
        torch.testing.assert_close(got[:length], right)
