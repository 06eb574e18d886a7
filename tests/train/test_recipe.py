import pytest

from core.errors import PasserbyError
from train.learners import load_recipe
from train.optim import rate_factor
from train.recipes import shipped_recipes


def test_the_papers_recipes_have_its_settings():
    assert set(shipped_recipes()) >= {"sysu-mm01", "regdb", "llcm", "infrared-strong", "joint-modality"}
    paper = load_recipe("sysu-mm01")
    assert paper == load_recipe("regdb") == load_recipe("llcm") == type(paper)(model="joint-modality")
    assert (paper.identities * paper.pictures * 3, paper.optimizer, paper.contrastive) == (72, "sgd", 0)
    assert load_recipe("infrared-strong") == load_recipe("llcm", ["channel_augmentation=true", "erasing=0.5"])


def test_the_text_papers_recipes_have_its_settings():
    paper = load_recipe("cuhk-pedes")
    assert paper == load_recipe("icfg-pedes") == load_recipe("rstpreid") == type(paper)(model="esfe-isn")
    rates = [paper.rate * rate_factor(paper, epoch - 1, 1) for epoch in (1, 10, 40, 41, 100)]
    assert rates == pytest.approx([1e-4, 1e-3, 1e-3, 1e-4, 1e-4])


def test_a_file_saved_on_windows_with_changes(tmp_path):
    (tmp_path / "mine.toml").write_bytes(b'\xef\xbb\xbfmodel = "joint-modality"\r\nepochs = 3\r\n')
    recipe = load_recipe(str(tmp_path / "mine.toml"), ["cbam=False", "size=[64, 32]", "rate=.05", "precision=float32"])
    assert (recipe.epochs, recipe.cbam, recipe.size, recipe.rate) == (3, False, (64, 32), 0.05)
    assert recipe.precision == "float32"


@pytest.mark.parametrize(
    ("recipe", "change", "message"),
    [
        ("sysu", "seed=1", "no recipe 'sysu'. Name .*sysu-mm01"),
        (__file__, "seed=1", "is not TOML"),
        ("regdb", "epoch=3", "no setting 'epoch'. The settings are .*epochs"),
        ("regdb", "epochs", "KEY=VALUE"),
        ("regdb", "epochs=0", "epochs is wrong"),
        ("regdb", "epochs=", "epochs is wrong"),
        ("regdb", "rate=nan", "rate is wrong"),
        ("regdb", "trial=11", "trial is wrong"),
        ("regdb", "model=other", "must be one of: general, esfe-isn, joint-modality"),
    ],
)
def test_a_wrong_recipe_names_its_fault(recipe, change, message):
    with pytest.raises(PasserbyError, match=message):
        load_recipe(recipe, [change])
