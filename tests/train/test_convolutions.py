import copy
import random

import pytest
import torch
from torch import nn
from torch.nn import functional

from core.models.resnet import resnet50
from train import convolutions


def with_gradients(output, *inputs):
    pull = torch.randn(output.shape, dtype=output.dtype, generator=torch.Generator().manual_seed(0))
    return output, *torch.autograd.grad(output, inputs, pull)


@pytest.mark.parametrize("height", range(1, 27))
def test_winograd_is_a_convolution_at_any_size(height):
    rng = random.Random(height)
    torch.manual_seed(height)
    x = torch.randn(rng.randint(1, 3), rng.randint(1, 9), height, rng.randint(1, 20), requires_grad=True)
    weight = torch.randn(rng.randint(1, 9), x.shape[1], 3, 3, requires_grad=True)
    ours = with_gradients(convolutions.winograd(x, weight), x, weight)
    for got, right in zip(ours, with_gradients(functional.conv2d(x, weight, padding=1), x, weight), strict=True):
        assert got.shape == right.shape and (got - right).norm() < 3e-5 * right.norm()


def test_a_resnet_keeps_its_names_its_outputs_and_its_gradients(monkeypatch):
    monkeypatch.setattr(convolutions, "FEWEST_PIXELS", 1)
    torch.manual_seed(0)
    plain = resnet50(pretrained=False).double().eval().to(memory_format=torch.channels_last)
    convolutions.use_products(fast := copy.deepcopy(plain))
    changed = {(c.kernel_size[0], c.stride[0]) for c in fast.modules() if isinstance(c, convolutions.Conv)}
    assert changed == {(1, 1), (1, 2), (3, 1), (3, 2)} and list(fast.state_dict()) == list(plain.state_dict())
    pictures = torch.randn(2, 3, 72, 40, dtype=torch.double)
    torch.testing.assert_close(*(with_gradients(net(pictures), *net.parameters()) for net in (fast, plain)))


def test_other_convolutions_are_left_alone():
    options = [{"bias": True}, {"padding": 0}, {"dilation": 2}, {"groups": 2}, {"padding_mode": "reflect"}]
    odd = nn.ModuleList(nn.Conv2d(256, 8, 3, **{"padding": 1, "bias": False} | each) for each in options)
    convolutions.use_products(odd)
    assert {type(layer) for layer in odd} == {nn.Conv2d}
