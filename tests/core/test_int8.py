import os
import subprocess
import sys
from copy import deepcopy

import numpy as np
import pytest
import torch
import torchvision
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from torch import nn

from core import device, int8
from core.api import PasserbyError
from core.folding import BOTTLENECKS, fold_norms
from core.gallery import demo
from core.media.crops import Crop
from core.models import model_of
from core.models.base import unit
from core.models.checkpoint import locate, read_checkpoint
from core.models.esfe_isn import bert
from core.paths import ROOT

on_x86 = pytest.mark.skipif(not int8.levels(), reason="needs an x86 processor with AVX2")


@pytest.fixture(autouse=True)
def no_gradients():
    with torch.no_grad():
        yield


@on_x86
@given(st.integers(0, 99), st.integers(1, 9), st.sampled_from([64, 256]), st.booleans())
def test_each_row_is_near_float32_whatever_its_size_and_its_neighbours(seed, rows, width, centred):
    torch.manual_seed(seed)
    layer, sizes = nn.Linear(width, 48), 10.0 ** torch.randint(-2, 4, (2, rows, 1))
    x, rounded = sizes * torch.randn(2, rows, width), int8.Linear(layer.weight, layer.bias, int8.levels(), centred)
    assert ((rounded(x) - layer(x)).abs() < 0.05 * sizes).all()
    assert torch.allclose(rounded(x[0, :1]), rounded(x)[0, :1], rtol=1e-4, atol=1e-4 * float(sizes[0, 0]))
    assert torch.allclose(rounded(torch.zeros(1, width))[0], layer.bias)


@torch.no_grad()
def worst_sums():
    """Whole weights and inputs, all as large as they may be. Any other pairing of the inputs would overflow."""
    torch.manual_seed(0)
    pairs = torch.tensor([[127.0, -1], [-1, 127], [63, 63], [127, -127]])
    for inputs, outputs, side in ((64, 64, 1), (768, 2304, 10), (3072, 768, 28), (64, 64, 16), (512, 512, 4)):
        x = torch.full((1, side, side, inputs), 255.0).index_fill(3, torch.tensor(0), 0)
        weight = pairs[torch.randint(4, (outputs, inputs // 2))].flatten(1) * torch.randn(outputs, 1).sign()
        torch.testing.assert_close(int8.Linear(weight, None, int8.levels())(x), x @ weight.T, rtol=1e-5, atol=10)
        if inputs == outputs:
            conv = nn.Conv2d(inputs, outputs, 3, padding=1)
            conv.weight.copy_(weight[..., None, None])
            exact = conv.double()(x.movedim(3, 1).double()).movedim(1, 3).float()
            torch.testing.assert_close(int8.Conv(conv.float(), int8.levels()).forward(x), exact, rtol=1e-5, atol=10)
    print(int8.levels())


@on_x86
def test_a_processor_without_vnni_gets_weights_whose_sums_do_not_overflow():
    code = "from tests.core.test_int8 import worst_sums; worst_sums()"
    capped = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env=capped, text=True) == "63\n"


@on_x86
@pytest.mark.parametrize("size", [(16, 16), (45, 77)])
def test_a_resnet_keeps_its_output_when_folded_and_stays_near_it_when_rounded(size):
    torch.manual_seed(0)
    network, pictures = (
        torchvision.models.ResNet(torchvision.models.resnet.Bottleneck, [2, 1, 1, 1]),
        torch.rand(3, 3, *size),
    )
    network(torch.rand(8, 3, 32, 32))  # so that the norms have statistics
    fold_norms(folded := deepcopy(network.eval()))
    assert not any(isinstance(layer, nn.BatchNorm2d) for layer in folded.modules())
    assert torch.allclose(folded(pictures), network(pictures), atol=1e-4)
    int8.convert(folded, BOTTLENECKS)
    assert sum(isinstance(layer, int8.Bottleneck) for layer in folded.modules()) == 5
    assert torch.cosine_similarity(folded(pictures), network(pictures)).min() > 0.999


@pytest.mark.parametrize("name", ["general", "esfe-isn", "joint-modality"])
def test_each_precision_keeps_a_cosine_of_099_to_float32(name, precision):
    def vectors(chosen):
        precision(chosen)
        model = model_of(read_checkpoint(locate(name), name))
        texts = [model.encode_text(demo.descriptions()["7000003"][:1])[:, :-1]] if model.text_space else []
        crops = *model.encode_image(demo.person("7000003")).values(), *model.encode_image(plain).values()
        return [unit(rows) for rows in (*crops, *texts)]

    plain = [Crop.whole(Image.new("RGB", (40, 100), colour), "colour") for colour in ("blue", "black")]
    exact = vectors("float32")
    for chosen in ("", "bfloat16"):
        assert min(np.sum(a * b, 1).mean() for a, b in zip(exact, vectors(chosen), strict=True)) > 0.99


@pytest.mark.skipif(device.precision() != "int8", reason="needs int8")
def test_bert_is_rounded_only_with_vnni(monkeypatch):
    def rounded(most):
        monkeypatch.setattr(int8, "levels", lambda: most)
        network = bert.Bert(**bert.BASE, layers=1, tokens=8, rounded=True)._network()
        return any(isinstance(layer, int8.Linear) for layer in network.modules())

    assert rounded(127) and not rounded(63)


@pytest.mark.skipif(device.precision() != "int8", reason="needs int8")
@pytest.mark.parametrize(("most", "a_block"), [(127, 4), (63, 3)])
def test_fewer_of_the_picture_towers_layers_are_rounded_without_vnni(most, a_block, monkeypatch):
    monkeypatch.setattr(int8, "levels", lambda: most)
    blocks = model_of(read_checkpoint(locate("general"), "general")).siglip._picture().blocks
    counts = [sum(isinstance(layer, int8.Linear) for layer in block.modules()) for block in blocks]
    assert counts == [0] + [a_block] * 11


def test_a_misspelt_precision_is_refused(precision):
    precision("fp32")
    with pytest.raises(PasserbyError, match="PASSERBY_PRECISION must be one of float32"):
        device.precision()
