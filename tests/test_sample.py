import pytest

from explorer.gui.theme import RESOURCES
from explorer.scene import sample_scene


@pytest.fixture(scope="module")
def scene():
    return sample_scene()


def test_the_sample_is_small_laid_out_and_credited(scene):
    assert len(scene.space) == len(scene.charts["umap"].points) == 20_000
    assert scene.notes == []
    assert sum(file.stat().st_size for file in (RESOURCES / "samples").iterdir()) < 5_000_000
    assert "CC BY-SA" in (RESOURCES / "samples" / "CREDIT.md").read_text()


@pytest.mark.parametrize(
    ("question", "answer"), [("king - man + woman", "queen"), ("paris - france + china", "beijing")]
)
def test_the_sample_answers_the_classic_analogies(scene, question, answer):
    assert scene.space.neighbours(question)[0].label == answer
