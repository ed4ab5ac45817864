import pickle
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import explorer
from explorer.errors import visible
from explorer.labels import Labels


def test_importing_is_light():
    code = "import explorer, sys; explorer.load, explorer.project; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"PySide6", "torch", "numba", "umap", "sklearn"} & set(loaded)


def test_a_space_keeps_values_as_stored_and_cannot_change():
    array = np.array([[1, 2], [3, 4]], np.float16)
    space = explorer.Space(array, ["a", "b"])
    array[0] = 9
    assert space.vectors.tolist() == [[1, 2], [3, 4]]
    assert (space.vectors.dtype, space.working.dtype) == (np.float16, np.float32)
    assert isinstance(space.metadata, pa.Table)
    assert space.notes == []
    with pytest.raises(ValueError, match="read-only"):
        space.vectors[0] = 0
    with pytest.raises(AttributeError):
        space.labels = ["c", "d"]


@pytest.mark.parametrize(
    ("vectors", "labels", "message"),
    [
        ([[1, 2], [3]], None, "differ in length"),
        ([1, 2], None, r"shape \(2,\)"),
        (np.zeros((0, 3)), [], "shape"),
        ([["x"]], None, "real numbers"),
        ([[1], [2]], ["a"], "1 label for 2 vectors"),
        ([[1], [2]], "ab", "single text"),
    ],
)
def test_bad_arguments_are_refused(vectors, labels, message):
    with pytest.raises(explorer.InputError, match=message):
        explorer.Space(vectors, labels)


def test_odd_rows_stay_with_a_note():
    space = explorer.Space([[1, 0], [0, 0], [np.nan, 1], [np.inf, 1], [1, 1]], ["a", "zero", "nan", "inf", "a"])
    assert len(space) == 5
    assert "1 row with a label that an earlier row has" in space.notes[0]
    assert "3 rows with a zero, NaN or infinite vector" in space.notes[1]


def test_labels_behave_like_a_list():
    labels = Labels(["b", 7, np.str_("a"), b"caf\xc3\xa9", "b"])
    assert labels == ["b", "7", "a", "café", "b"]
    assert (labels[-1], labels[1:3], labels.index("b", 1), "a" in labels, 7 in labels) == (
        "b",
        ["7", "a"],
        4,
        True,
        False,
    )
    assert pickle.loads(pickle.dumps(labels)) == labels
    with pytest.raises(IndexError):
        labels[5]


@given(st.lists(st.text("abé", max_size=4), min_size=2), st.text("abé", max_size=4))
def test_a_label_is_found_at_its_first_row(texts, wanted):
    labels = Labels(pa.array(texts, pa.large_string())[1:])
    assert labels.find(wanted) == (texts[1:].index(wanted) if wanted in texts[1:] else None)


def test_completions_put_the_exact_label_first_then_follow_row_order():
    assert Labels(["kingdom", "queen", "Kings", "king"]).completions("king") == ["king", "kingdom", "Kings"]


def test_close_spellings_prefer_fewer_slips_then_earlier_rows():
    assert Labels(["quern", "queens", "table", "queen"]).close_spellings("qeuen") == ["queen", "quern", "queens"]


@pytest.mark.parametrize(
    ("text", "shown"), [("чай", "чай"), ("a\u200bb", r"a\u200bb"), ("\x1b[31m", r"\x1b[31m"), ("", '""'), (" ", '" "')]
)
def test_invisible_characters_are_shown(text, shown):
    assert visible(text) == shown
