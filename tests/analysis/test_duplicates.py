import numpy as np
import pytest

import explorer
from explorer.analysis import duplicates, repeats
from explorer.analysis.keywords import keyword_matches


def test_groups_do_not_chain_and_large_ones_stay_whole():
    angles = np.arange(40) * 0.1
    arc = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(40)])
    space = explorer.Space(np.vstack([arc, np.tile([0, 0, 3.0], (50, 1)), np.zeros((2, 3))]))
    groups = explorer.duplicates(space, 0.98)
    assert groups[0] == list(range(40, 90))
    assert all((space.unit(group) @ space.unit(group[0])).min() >= 0.98 - 1e-5 for group in groups)
    grouped = [row for group in groups for row in group]
    assert 85 <= len(grouped) == len(set(grouped) - {90, 91})
    assert explorer.duplicates(space, 1) == [groups[0]]
    with pytest.raises(explorer.InputError, match="threshold must be a number from 0.5 to 1"):
        explorer.duplicates(space, 95)


def test_the_search_by_cells_finds_planted_copies_and_states_its_recall(monkeypatch):
    monkeypatch.setattr(duplicates, "MOST_EXACT_WORK", 0)
    random = np.random.default_rng(0)
    originals = random.standard_normal((9000, 64))
    space = explorer.Space(np.vstack([originals, originals[:1000] + 0.2 * random.standard_normal((1000, 64))]))
    links = duplicates.find_links(space)
    groups = duplicates.duplicate_groups(space, links, 0.95)
    assert all(len(group) == 2 and group[1] - group[0] == 9000 for group in groups)
    assert len(groups) > 985
    found, true = links.recall(0.95)
    assert 150 < 0.97 * true < found <= true
    assert f"{found} of the {true}" in repeats.recall_text(links, 0.95)
    assert len(repeats.without_duplicates(space, groups)) == 10_000 - len(groups)


def test_bm25_worked_by_hand():
    space = explorer.Space(np.eye(3), ["The red, red fox", "A RED hen", "a blue whale sings well"])
    rarity, lengths = np.log(1 + 1.5 / 2.5), 1.2 * (0.25 + 0.75 * np.array([4, 3]) / 4)
    found = keyword_matches(space, "red zebra!", 5)
    assert [each.row for each in found] == [0, 1]
    np.testing.assert_allclose(
        [each.score for each in found], rarity * np.array([2, 1]) / (np.array([2, 1]) + lengths), rtol=1e-6
    )
    assert [each.row for each in keyword_matches(space, "red", 5, np.array([1, 2]))] == [1]


def test_a_word_space_answers_a_phrase_with_the_mean_of_its_words(blobs):
    found = explorer.semantic_search(blobs, "W3, w6 and w9!")
    assert [each.row for each in found] == [each.row for each in blobs.neighbours("w3 + w6 + w9")]
    assert found.notes == ["Not known, and so left out: “and”."]
