import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer import InputError
from explorer.labels import Labels
from explorer.search.expression import Query, Term, UnknownLabelError, completions, parse

PLAIN = ["king", "man", "woman", "new", "york", "c", "Paris", "paris", "café"]
AWKWARD = ["new-york", "c++", "1990", "-", "los angeles", 'say "hi"', "2*3", "-lrb-", "'s", "f(x)"]
LABELS = Labels(PLAIN + AWKWARD)


def terms(text):
    return [(LABELS[term.row], term.weight) for term in parse(text, LABELS).terms]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.5*king - man + woman", [("king", 0.5), ("man", -1), ("woman", 1)]),
        ("king-man+woman", [("king", 1), ("man", -1), ("woman", 1)]),
        ("  king − man ", [("king", 1), ("man", -1)]),
        ("-king + 1e-1 * man", [("king", -1), ("man", 0.1)]),
        ("new-york - york", [("new-york", 1), ("york", -1)]),
        ("new - york", [("new", 1), ("york", -1)]),
        ("c++ - c + c++", [("c++", 1), ("c", -1), ("c++", 1)]),
        ("c+++king", [("c++", 1), ("king", 1)]),
        ("1990 + 2*1990", [("1990", 1), ("1990", 2)]),
        ("los angeles + king", [("los angeles", 1), ("king", 1)]),
        ('"los angeles" - “-” + "say ""hi"""', [("los angeles", 1), ("-", -1), ('say "hi"', 1)]),
        ("king - 0.5*(man + f(x))", [("king", 1), ("man", -0.5), ("f(x)", -0.5)]),
        ("-lrb- + 's", [("-lrb-", 1), ("'s", 1)]),
    ],
)
def test_expressions(text, expected):
    assert terms(text) == expected


@pytest.mark.parametrize("label", LABELS)
def test_a_label_that_matches_the_whole_text_wins(label):
    assert terms(label) == [(label, 1)]


def test_exact_case_comes_first_and_folding_is_reported():
    assert (terms("paris"), parse("paris", LABELS).notes) == ([("paris", 1)], ())
    assert parse("KING + man", LABELS).notes == ("There is no “KING”, so “king” was used.",)
    assert terms("cafe\u0301") == [("café", 1)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Type a label"),
        ("king +", "missing at the end"),
        ("king + + man", "missing before"),
        ("(king + man", "closing bracket"),
        ("king + man)", "Expected . or -"),
        ("king*2", "weight goes before"),
        ("king man", "king . man"),
        ("king-man", "put a sign and spaces"),
        ("(" * 50 + "king", "nested"),
        ("king + " * 500, "Shorten it"),
        ("__import__('os')", "not in this space"),
    ],
    ids=lambda value: value[:20],
)
def test_mistakes_are_named(text, message):
    with pytest.raises(InputError, match=message):
        parse(text, LABELS)


def test_an_unknown_word_comes_with_the_mended_query():
    with pytest.raises(UnknownLabelError, match=r"“womna” is not in this space\. Close spellings: woman") as caught:
        parse("king + womna - man", LABELS)
    assert caught.value.corrections["woman"] == "king + woman - man"


def test_completion_finishes_the_last_operand():
    assert completions("king - man + wo", LABELS) == ["king - man + woman"]
    assert completions("king + 2*los", LABELS) == ['king + 2*"los angeles"']
    assert completions("new-", LABELS) == ["new-york"]


@given(
    st.lists(
        st.builds(Term, st.integers(0, len(LABELS) - 1), st.sampled_from([1, -1, 0.25, -3])), min_size=1, max_size=4
    )
)
def test_a_query_written_out_parses_to_itself(drawn):
    query = Query(tuple(drawn))
    assert parse(query.text(LABELS), LABELS) == query


@given(st.text("kingman c+-*()\"'“ 1.e\n", max_size=14))
def test_any_text_parses_or_is_refused_in_one_line(text):
    try:
        outcome = parse(text, LABELS).text(LABELS)
    except InputError as error:
        outcome = str(error)
    assert len(outcome.splitlines()) == 1
