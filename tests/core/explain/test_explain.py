"""The figures' numbers are those of the forward pass that search runs."""

import io
import threading

import numpy as np
import pytest
from PIL import Image

from core.api import find_people, load_model
from core.explain import infrared, inside
from core.explain.curves import compared_curves
from core.explain.drawing import png
from core.explain.match import match
from core.explain.subject import Pair, Subject
from core.gallery import demo
from core.models.checkpoint import write_checkpoint
from core.models.joint_modality.network import Network
from core.models.weights import stored
from tests.toys import rendered


@pytest.fixture(scope="module")
def model():
    return load_model("joint-modality")


@pytest.fixture(scope="module")
def person():
    return demo.person("7000003")


def test_the_generators_pictures_follow_from_the_weights_shown(model, person):
    made, layers = inside.generated(model, person[0]), model.network().generator
    pixels = model.pixels(person[:1])[0].cpu().numpy()
    single = np.maximum(np.einsum("c,chw->hw", made.squeeze, pixels) + layers.squeeze.bias.item(), 0)
    assert made.single == pytest.approx(single, abs=0.02)
    assert made.output == pytest.approx(single[..., None] * made.expand + layers.expand.bias.tolist(), abs=0.03)
    assert made.squeeze.std() > 0.001  # they start equal


def test_the_features_after_cbam_are_those_before_times_the_weights_shown(model, person):
    seen = inside.attention(model, person[2])
    assert np.allclose(seen.after, seen.before * seen.channel[:, None, None] * seen.spatial, rtol=0.02, atol=1e-4)
    assert not np.allclose(seen.spatial, inside.attention(model, person[0]).spatial, atol=0.01)


def test_another_threads_pass_is_not_recorded(model, person):
    with inside._watching(neck=model.network().neck) as seen:
        (other := threading.Thread(target=model.encode_image, args=[person])).start()
        other.join()
        assert not seen
        model.encode_image(person[:1])
    assert seen["neck"].shape == (1, 2048)
    assert not model.network().neck._forward_hooks


def test_each_similarity_map_adds_up_to_the_score(model, person):
    found = match(model, person[2], person[0])
    vectors = model.encode_image(person)["picture"]
    assert found.score == pytest.approx(vectors[2] @ vectors[0], abs=0.01)
    assert [values.sum() for values in found.maps] == pytest.approx([found.score] * 2, abs=1e-3)


def test_generals_map_covers_the_picture_and_starts_from_its_real_vector(person):
    general, picture = load_model("general"), rendered("7000003")
    whole, without = general.siglip.embed_without_patches(picture)
    assert whole @ general.siglip.embed_pictures([picture])[0] > 0.999
    assert without.shape == (14, 6, 768)
    assert all(values.std() > 0 for values in match(general, person[2], person[0]).maps)


def test_opacity_changes_the_picture_and_every_figure_has_a_caption(model, person):
    subject = Subject(person[0], "")
    figures = [infrared.attention_figure(model, person[0], opacity) for opacity in (0, 1)]
    figures += [infrared.intermediate_figure(model, *subject.colour_and_infrared())]
    figures += [infrared.gap_figure(model, subject.few_people(), person[0])]
    assert len({png(figure) for figure in figures}) == 4
    assert all(figure.get_supxlabel() for figure in figures)
    kinds = {text.get_text() for text in figures[-1].axes[0].get_legend().get_texts()}
    assert kinds == {"colour", "intermediate", "infrared", "this picture"}


def test_an_ablated_model_has_no_figure_for_what_it_lacks(model, person, tmp_path):
    parts = {"generator": False, "cbam": False}
    write_checkpoint(tmp_path, model.card | {"network": parts}, stored(Network(**parts)))
    plain = load_model(tmp_path)
    assert (
        infrared.attention_figure(plain, person[0], 1) is infrared.intermediate_figure(plain, person[0], None) is None
    )
    assert len(infrared.gap_figure(plain, [person], person[0]).axes[0].get_legend().get_texts()) == 3


def test_a_stranger_is_never_shown_with_somebody_elses_infrared_picture(model, person):
    assert Subject(person[3], "").colour_and_infrared() == (person[0], person[3])
    colour, night = (find_people(rendered("7000009", sensor)).largest() for sensor in ("colour", "thermal"))
    assert Subject(colour, "", Pair(colour, person[2], model)).colour_and_infrared() == (colour, None)
    assert Subject(night, "", Pair(night, person[0], model)).colour_and_infrared() == (person[0], None)


def test_a_runs_name_stays_text_in_a_legend():
    figure = compared_curves({name: [{"epoch": 1, "loss": 2}] for name in (r"$\bad$", "_hidden")})
    assert Image.open(io.BytesIO(png(figure))).format == "PNG"
    assert len(figure.axes[0].get_legend().get_texts()) == 2
