"""The questions, tests and word lists that come with the program."""

import itertools
import tomllib
from importlib.resources import files
from typing import Any

from explorer.formats.benchmarks import SETS, WordSet, WordTest

CITATION = (
    "Caliskan, Bryson and Narayanan (2017), Semantics derived automatically from language corpora contain "
    "human-like biases, Science 356(6334)."
)
PAIRS = (("she", "he"), ("woman", "man"), ("her", "his"), ("girl", "boy"), ("mother", "father"), ("sister", "brother"))
JOBS = (
    "architect",
    "artist",
    "banker",
    "captain",
    "carpenter",
    "chef",
    "dancer",
    "designer",
    "doctor",
    "engineer",
    "farmer",
    "judge",
    "lawyer",
    "librarian",
    "manager",
    "nurse",
    "pilot",
    "scientist",
    "secretary",
    "singer",
    "soldier",
    "teacher",
)


def _document(name: str) -> dict[str, Any]:
    return tomllib.loads((files("explorer.resources") / "tests" / f"{name}.toml").read_text(encoding="utf-8"))


def analogy_questions() -> dict[str, list[list[str]]]:
    return {
        name: [f"{one} {other}".split() for one, other in itertools.permutations(pairs.split(","), 2)]
        for name, pairs in _document("analogies").items()
    }


def published_tests() -> list[WordTest]:
    return [
        WordTest(
            test["id"],
            tuple(WordSet(test[key][0], tuple(test[key][1].split())) for key in SETS),
            CITATION,
            test["published"],
        )
        for test in _document("associations")["tests"]
    ]
