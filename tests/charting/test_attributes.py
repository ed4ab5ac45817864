import numpy as np
import pyarrow as pa
import pytest

from explorer.charting.attributes import MOST_CATEGORIES, OTHERS, column_attribute
from explorer.errors import InputError


def attribute(values, kind=None):
    return column_attribute("title", pa.chunked_array([pa.array(values, kind)]))


def test_texts_are_categories_with_the_commonest_first():
    found = attribute(["b", "a", None, "a", ""])
    assert (found.names[1:], found.codes.tolist()) == (("a", "b"), [2, 1, 0, 1, 0])
    many = attribute([str(number) for number in range(MOST_CATEGORIES + 5)])
    assert (many.names[-1], many.counts()[-1]) == (OTHERS, 5)


def test_a_few_whole_numbers_are_categories_in_their_order():
    found = attribute([10, 2, 2, None, 1])
    assert (found.names[1:], found.sizes().tolist()) == (("1", "2", "10"), [7, 4, 4, 1, 1])


@pytest.mark.parametrize("values", [np.append(np.arange(999.0), 1e12), np.geomspace(1, 1e6, 1000)])
def test_neither_an_outlier_nor_a_long_tail_takes_the_whole_scale(values):
    found = attribute(values)
    assert 25 < np.median(found.codes) < 100
    inner = slice(20, -20)
    assert (found.edges[found.codes[inner] - 1] <= values[inner] + 1e-6).all()
    assert (values[inner] <= found.edges[found.codes[inner]] + 1e-6).all()


def test_dates_are_shown_and_typed_as_dates():
    found = attribute(np.datetime64("2024-01-01") + np.arange(100))
    assert found.row_text(31) == "2024-02-01"
    assert (found.values <= found.parsed("2024-01-03", is_upper=True)).sum() == 3
    with pytest.raises(InputError, match="not a date such as"):
        found.parsed("3/1/24", is_upper=False)
