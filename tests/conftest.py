import os

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

import explorer
from explorer.folders import HOME_VARIABLE

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=80,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A fresh cache and settings file for each test."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv(HOME_VARIABLE, str(folder))
    return folder


@pytest.fixture
def blobs():
    """300 rows in three well-separated groups; row i belongs to group i % 3."""
    random = np.random.default_rng(1)
    vectors = 4 * random.standard_normal((3, 12))[np.arange(300) % 3] + random.standard_normal((300, 12))
    return explorer.Space(vectors.astype(np.float32), [f"w{row}" for row in range(300)])


@pytest.fixture
def blobs_file(blobs, tmp_path):
    explorer.save(blobs, tmp_path / "blobs.txt")
    return tmp_path / "blobs.txt"


@pytest.fixture
def corpus_file(tmp_path):
    """Each line draws on one topic, so words such as `fruit3` should end up near their own kind."""
    random = np.random.default_rng(2)
    topics = random.choice(["fruit", "metal", "river"], 1500)
    lines = (" ".join(f"{topic}{number}" for number in random.integers(12, size=10)) for topic in topics)
    (tmp_path / "topics.txt").write_text("\n".join(lines))
    return tmp_path / "topics.txt"


@pytest.fixture
def shop(blobs):
    """The blobs with metadata: a kind for each blob, a price equal to the row's number, and a day."""
    rows = np.arange(300)
    kinds, days = np.array(["hat", "Mug", "=pen"])[rows % 3], np.datetime64("2024-01-01") + rows
    return explorer.Space(blobs.vectors, blobs.labels, {"kind": kinds, "price": rows * 1.0, "day": days})
