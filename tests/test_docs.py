"""The manual's examples run, in a folder with the files that they name, and its links lead somewhere."""

import gzip
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

import explorer
from explorer.cli import COMMANDS, main
from explorer.gui.theme import RESOURCES
from tests.gui.fixtures import qapp  # noqa: F401

ROOT, SAMPLES = Path(__file__).parent.parent, RESOURCES / "samples"
PAGES = {
    str(path.relative_to(ROOT)): path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
}
BLOCKS = {name: re.findall(r"```(python|sh)\n(.*?)```", text, re.DOTALL) for name, text in PAGES.items()}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, words = tmp_path_factory.mktemp("docs"), explorer.load(SAMPLES / "wikipedia.npy")
    wanted = [row for row, label in enumerate(words.labels) if row < 2500 or label in ("algebra", "geometry", "poor")]
    explorer.save(words.take(wanted), folder / "glove.txt")
    explorer.save(explorer.centred(words.take(range(2000))), folder / "other.txt")
    lines = np.random.default_rng(0).choice(["river", "bank", "boat", "the", "water"], (500, 8))
    (folder / "book.txt").write_text("\n".join(map(" ".join, lines)))
    (folder / "questions-words.txt").write_text(": family\nman woman king queen\n")
    (folder / "wordsim353.tsv").write_text("king\tqueen\t8\nwar\tmusic\t1\nman\twoman\t7\nriver\tking\t2\n")
    (folder / "events.csv").write_bytes(gzip.decompress((SAMPLES / "shop-log.csv.gz").read_bytes()))
    shutil.copy(SAMPLES / "shop-catalogue.csv", folder / "items.csv")
    return folder


@pytest.mark.parametrize(
    "page", [name for name, blocks in BLOCKS.items() if "explorer" in str(blocks) and "install" not in name]
)
def test_the_examples_run(qapp, page, files, monkeypatch):  # noqa: F811
    names, shown = {"explorer": explorer}, []
    monkeypatch.chdir(files)
    monkeypatch.setattr(explorer, "show", shown.append)
    for language, code in BLOCKS[page]:
        if language == "python":
            exec(code, names)
        for line in re.findall(r"(?m)^embedding-explorer (.*)", code):
            assert main(shlex.split(line)) == 0, line
    assert all(isinstance(space, explorer.Space) for space in shown)


@pytest.mark.parametrize("page", PAGES)
def test_the_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_reference_names_every_function_and_command():
    reference = PAGES[str(Path("docs/scripting.md"))]
    assert [name for name in explorer.__all__ if not re.search(rf"\b{name}[(`]", reference)] == []
    assert [name for name in COMMANDS if f"embedding-explorer {name} " not in reference] == []
