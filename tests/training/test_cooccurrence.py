import numpy as np
import pytest

from explorer.training import cooccurrence
from explorer.training.kernel import LEFT_OUT, LINE_BREAK


def counted_by_hand(words, window, size):
    table, words = np.zeros((size, size)), [word for word in words if word != LEFT_OUT]
    for at, word in enumerate(words):
        for distance, other in enumerate(words[at + 1 :][:window], 1):
            if LINE_BREAK in (word, other):
                break
            table[word, other] += 1 / distance
    return table + table.T


@pytest.mark.parametrize("window", [1, 4, 200])
def test_pieces_counted_apart_add_up_to_the_whole_table(monkeypatch, window):
    monkeypatch.setattr(cooccurrence, "PAIRS_AT_ONCE", 64)
    pieces = [np.random.default_rng(seed).integers(-2, 20, size, np.int32) for seed, size in enumerate((300, 0, 1, 90))]
    expected = sum(counted_by_hand(piece.tolist(), window, 20) for piece in pieces)
    pairs = np.concatenate(list(cooccurrence.counted_pairs(pieces, window, 2)))
    table = np.zeros((20, 20))
    table[pairs["first"], pairs["second"]] = pairs["count"]
    np.testing.assert_allclose(table, np.triu(expected), rtol=1e-6)
    assert len(pairs) == np.count_nonzero(table)

    whole = pieces[0][pieces[0] != LEFT_OUT]
    np.testing.assert_allclose(
        cooccurrence.table_rows(whole, window, range(20), 20), counted_by_hand(whole, window, 20)
    )
