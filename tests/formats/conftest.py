import pytest

import explorer
from explorer import streams
from tests.formats.examples import put


@pytest.fixture
def load(tmp_path):
    def load(content, name="vectors.dat", **options):
        return explorer.load(put(tmp_path, {name: content}) / name, **options)

    return load


@pytest.fixture(params=[7, 1 << 20], ids=["tiny blocks", "one block"])
def any_blocks(request, monkeypatch):
    monkeypatch.setattr(streams, "BLOCK_BYTES", request.param)
