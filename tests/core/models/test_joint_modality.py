"""Each of the network's equations against plain NumPy loops."""

import numpy as np
import pytest
import torch

from core.api import PasserbyError, load_model
from core.gallery import demo
from core.models.checkpoint import read_checkpoint, write_checkpoint
from core.models.joint_modality.cbam import CBAM
from core.models.joint_modality.gem import gem
from core.models.joint_modality.generator import Generator
from core.models.joint_modality.network import Network
from core.models.joint_modality.non_local import NonLocal
from core.models.resnet import normalise, resnet50
from core.paths import CHECKPOINTS


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


def scrambled(layer):
    """The layer in float64 with random weights, and those weights."""
    for tensor in layer.double().eval().parameters():
        tensor.normal_(std=0.5)
    return layer, {name: tensor.numpy() for name, tensor in layer.state_dict().items()}


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def test_equation_1_the_generator():
    layer, w = scrambled(Generator())
    x = torch.randn(1, 3, 5, 4).double()
    expected = np.zeros((3, 5, 4))
    for i, j in np.ndindex(5, 4):
        single = max(w["squeeze.weight"].ravel() @ x[0, :, i, j].numpy() + w["squeeze.bias"][0], 0)
        expected[:, i, j] = w["expand.weight"].ravel() * single + w["expand.bias"]
    assert 0 < (layer.single_channel(x) == 0).sum() < 20
    assert layer(x)[0].numpy() == pytest.approx(expected)


def test_a_fresh_generator_gives_grey_and_keeps_dark_pixels():
    x = torch.rand(1, 3, 5, 4) / 10
    assert torch.allclose(Generator()(x), x.mean(1, keepdim=True).expand_as(x))


def test_equations_2_to_5_cbam():
    layer, w = scrambled(CBAM(64))
    x = torch.randn(2, 64, 6, 5).double()
    f = x[1].numpy()

    def mlp(v):
        return w["channel.mlp.2.weight"] @ np.maximum(w["channel.mlp.0.weight"] @ v, 0)

    refined = sigmoid(mlp(f.mean((1, 2))) + mlp(f.max((1, 2))))[:, None, None] * f
    pooled = np.pad([refined.mean(0), refined.max(0)], ((0, 0), (3, 3), (3, 3)))
    spatial = [(pooled[:, i : i + 7, j : j + 7] * w["spatial.conv.weight"][0]).sum() for i, j in np.ndindex(6, 5)]
    assert w["channel.mlp.0.weight"].shape == (4, 64)
    assert layer(x)[1].numpy() == pytest.approx(sigmoid(np.reshape(spatial, (6, 5))) * refined)


@pytest.mark.parametrize("inner", [1, 3])
def test_the_non_local_block_against_its_sum_over_all_pairs(inner):
    x = torch.randn(1, 8, 4, 3).double()
    assert torch.equal(NonLocal(8, inner).double()(x), x)
    layer, w = scrambled(NonLocal(8, inner))
    places = x[0].reshape(8, 12).T.numpy()
    theta, phi, g = np.split(places @ w["project.weight"].T + w["project.bias"], 3, axis=1)
    y = np.array([sum((theta[i] @ phi[j]) * g[j] for j in range(12)) / 12 for i in range(12)])
    expected = places + y @ w["out.weight"].T / np.sqrt(1 + 1e-5) * w["norm.weight"] + w["norm.bias"]
    assert layer(x)[0].reshape(8, 12).T.numpy() == pytest.approx(expected)


def test_gem_is_the_cubic_mean_even_of_large_half_precision_values_and_of_zeros():
    maps = torch.tensor([[[[1, 2], [3, 400]], [[0, 0], [0, 0]]]], dtype=torch.float16, requires_grad=True)
    with torch.enable_grad():
        (pooled := gem(maps)).sum().backward()
    assert pooled[0].tolist() == pytest.approx([((1 + 8 + 27 + 400**3) / 4) ** (1 / 3), 0], rel=1e-5, abs=1e-3)
    assert maps.grad.isfinite().all()


def test_the_parts_are_where_the_paper_puts_them():
    network = Network().eval()
    names = [name for name, layer in network.named_modules() if isinstance(layer, NonLocal)]
    assert names == ["stage2.2.1", "stage2.3.1", "stage3.3.1", "stage3.4.1", "stage3.5.1"]
    assert len({stem[0].weight.data_ptr() for stem in network.stage0.values()}) == 3
    assert not network.neck.bias.requires_grad
    assert network.maps(infrared=torch.rand(1, 3, 288, 144)).shape == (1, 2048, 18, 9)


def test_without_its_additions_a_fresh_network_is_the_resnet():
    network, resnet = Network(generator=False, cbam=False, pretrained=True).eval(), resnet50(pretrained=True).eval()
    x = torch.rand(1, 3, 64, 32)
    expected = torch.nn.Sequential(*list(resnet.children())[:-2])(normalise(x))
    assert list(network.stage0) == ["visible", "infrared"]
    assert torch.allclose(network.maps(visible=x), expected, atol=1e-4)


def test_each_crop_takes_its_own_branch_whatever_it_is_batched_with():
    model, (colour, other, infrared, _) = load_model("joint-modality"), demo.person("7000000")
    together = model.encode_image([infrared, colour, infrared, other])["picture"]
    for vector, crop, branch in ((together[0], infrared, "infrared"), (together[3], other, "visible")):
        alone = torch.nn.functional.normalize(model.network()(**{branch: model.pixels([crop])})[1])[0].cpu().numpy()
        assert vector @ alone > 0.995


def test_the_shipped_checkpoint_is_small_and_holds_only_what_search_needs():
    folder = CHECKPOINTS / "joint-modality"
    checkpoint = read_checkpoint(folder, "")
    assert (folder / "model.safetensors").stat().st_size < 95e6
    assert checkpoint.card["trained_on"]["rendered"]
    for name, tensor in checkpoint.tensors.items():
        assert "classifier" not in name
        assert tensor.dtype == ("float32" if "running" in name else "int64" if "tracked" in name else "float16")


def test_weights_that_do_not_fit_the_card_are_refused(tmp_path):
    write_checkpoint(tmp_path, load_model("joint-modality").card, {"stray": np.zeros(1)})
    with pytest.raises(PasserbyError, match="do not fit its card"):
        load_model(tmp_path).warm_up()


def test_the_shipped_weights_match_unseen_people_across_modalities():
    """Also pins the stored format: these weights were written by the first release of this architecture."""
    model, people = load_model("joint-modality"), list(demo.descriptions())[:25]
    vectors = np.stack([model.encode_image(demo.person(who))["picture"] for who in people])  # (25, 4, 2048)
    nearest = (vectors[:, 2:].reshape(50, -1) @ vectors[:, :2].reshape(50, -1).T).argmax(1)
    assert (nearest // 2 == np.arange(50) // 2).mean() > 0.6  # chance is 0.04
