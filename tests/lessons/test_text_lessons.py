import numpy as np
import pytest

import explorer
from explorer.lessons.counts import compare, count_table
from explorer.lessons.encodings import encodings
from explorer.lessons.sentences import SENTENCES
from explorer.lessons.text import TOY_WORDS, file_text, typed_text
from explorer.lessons.windows import predictions, with_negatives


def test_dense_vectors_know_what_one_hot_ones_cannot():
    found = encodings(typed_text(SENTENCES))
    (one_hot, dense), (king, queen, cat) = found.similarities, map(found.words.index, ("king", "queen", "cat"))
    np.testing.assert_array_equal(one_hot, np.eye(24))
    assert dense[king, queen] > 0.9 > 0.5 > dense[king, cat]
    np.testing.assert_array_equal(found.looked_up(queen), found.dense[queen])


def test_a_window_stays_on_its_line_and_negatives_follow_the_noise():
    text = typed_text("a b c\n" + "d " * 16)
    a, b, c, d = map(text.row_of, "abcd")
    assert predictions(text.rows, 2, 3, "skipgram") == [([c], a), ([c], b)]
    assert predictions(text.rows, 1, 1, "cbow") == [([a, c], b)]
    drawn = np.concatenate([each.negatives for each in with_negatives(text, [([b], a)] * 3000, [0])])
    assert (a in drawn, np.mean(drawn == d)) == (False, pytest.approx(8 / 10, abs=0.02))


def test_ratios_come_with_their_counts_and_the_telling_probes_are_found():
    text = typed_text("ice solid\nsteam gas\nice water\nsteam water\n" * 20 + "ice rare\nsteam a b\nfashion show")
    comparison = compare(text, 1, "Ice", "steam", ["fashion"])
    found = {title: [each.probe for each in group] for title, group in comparison.groups.items()}
    assert found == {
        "Your probes": ["fashion"],
        "Goes with ice": ["solid", "rare"],
        "Goes with both": ["water"],
        "Goes with steam": ["a", "gas"],
    }
    (fashion,), (solid, rare) = (comparison.groups[title] for title in ("Your probes", "Goes with ice"))
    assert (solid.counts, solid.chances, solid.ratio) == ((20, 0), (20 / 41, 0), pytest.approx(41))
    assert (solid.is_thin, rare.is_thin, fashion.ratio) == (False, True, pytest.approx(1))
    words, table = count_table(text, 2, ["steam", "b"], 2)
    assert (words, table.tolist()) == (["steam", "b"], [[0, 0.5], [0.5, 0]])


@pytest.mark.parametrize("endless", [False, True])
def test_a_corpus_is_cut_down_for_the_small_lessons_only(corpus_file, endless):
    corpus_file.write_text(corpus_file.read_text().replace("\n", " " if endless else "\n"))
    text = file_text(corpus_file)
    assert (text.counts.sum(), len(text.words), len(text.toy.words), len(text.toy.rows) < 4000) == (
        15_000,
        36,
        TOY_WORDS,
        True,
    )


@pytest.mark.parametrize(("sentences", "message"), [("", "fewer than two"), ("a\nb\nc", "No word has another")])
def test_sentences_that_teach_nothing_are_refused(sentences, message):
    with pytest.raises(explorer.InputError, match=message):
        typed_text(sentences)
