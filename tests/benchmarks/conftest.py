"""Benchmarks print their timings and assert only that the results are right: sh packaging/test tests/benchmarks"""

import pytest

import explorer
from tests.benchmarks import report
from tests.gui.fixtures import app, qapp  # noqa: F401
from tests.real_data import GLOVE


@pytest.fixture(scope="session")
def glove():
    if not GLOVE.exists():
        pytest.skip("the public data sets are not beside the checkout")
    return explorer.load(GLOVE)


@pytest.fixture(scope="session")
def glove_text(glove, tmp_path_factory):
    """With five significant digits, as the published GloVe files have."""
    path, numbers = tmp_path_factory.mktemp("glove") / "glove.txt", " %.5g" * glove.dims
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f"{len(glove)} {glove.dims}\n")
        for label, vector in zip(glove.labels, glove.working, strict=True):
            file.write(label + numbers % tuple(vector.tolist()) + "\n")
    return path


def pytest_terminal_summary(terminalreporter):
    terminalreporter.section("timings")
    for line in report.LINES:
        terminalreporter.line(line)
