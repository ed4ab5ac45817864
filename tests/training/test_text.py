"""Raw text as people have it."""

import gzip
import json
import textwrap

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import explorer
from explorer import streams
from explorer.formats.prose import Passage, passages
from explorer.formats.reading import Reading
from explorer.training import numbering
from explorer.training.corpus import read_corpus
from tests.formats.examples import as_parquet, put, zipped


def words_in(source, tokenised=False):
    with read_corpus(source, tokenised) as corpus:
        numbers = corpus.chunk(0, corpus.length)
        assert corpus.counts[2:].tolist() == np.bincount(numbers, minlength=2)[2:].tolist()
        return [corpus.words[number] for number in numbers]


def words_of(path, tokenised=False, column=None):
    return words_in(passages(path, Reading(), column), tokenised)


def as_csv(text):
    return "id;title;body\r\n" + "".join(f'{n};no {n};"{line}"\r\n' for n, line in enumerate(text.split("\n")))


def halves(text):
    middle = text.index("\n", len(text) // 2)
    return {"part 2.txt": text[:middle], "part 10.txt.gz": gzip.compress(text[middle:].encode())}


SAVINGS = {
    "t.gz": lambda text: gzip.compress(text.encode()),
    "bom.txt": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "wide.txt": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "mac.txt": lambda text: text.replace("\n", "\r"),
    "spaced.txt": lambda text: text.replace("\n", " \n\n").replace(" ", "\u00a0 "),
    "upper.txt": lambda text: text.upper().replace("\n", ".\n"),
    "windows.txt": lambda text: text.replace("\n", "”\n“").encode("cp1252"),
    "t.zip": lambda text: zipped({**halves(text), "cover.png": b"\x89PNG\0"}),
    "t.csv": as_csv,
    "excel.csv": lambda text: as_csv(text).encode("cp1252"),
    "t.jsonl": lambda text: "\n".join(json.dumps({"n": 1, "text": line}) for line in text.split("\n")),
    "t.parquet": lambda text: as_parquet(tokens=[line.split() for line in text.split("\n")]),
}


@pytest.mark.parametrize("name", SAVINGS)
def test_ordinary_ways_of_saving_a_text_give_the_same_words(tmp_path, name):
    text = "\n".join(f"le café number {line} was très naïve" for line in range(9))
    assert words_of(put(tmp_path, {name: SAVINGS[name](text)}) / name) == text.replace("\n", " \n ").split(" ")


def test_a_folder_is_read_in_order_and_what_is_not_text_is_named(corpus_file, tmp_path):
    (tmp_path / "texts").mkdir()
    put(tmp_path / "texts", {**halves(corpus_file.read_text()), "a.jpg": b"\xff\xd8\0", "empty.txt": b""})
    clean, other = (explorer.train(path, threads=1, epochs=2) for path in (corpus_file, tmp_path / "texts"))
    np.testing.assert_array_equal(other.vectors, clean.vectors)
    assert other.notes == ["Left out 1 file without such text: “a.jpg”."]
    with pytest.raises(explorer.InputError, match="holds texts.*Train on it"):
        explorer.load(tmp_path / "texts")


def test_a_tables_column_is_guessed_and_can_be_chosen(tmp_path):
    path = put(tmp_path, {"t.csv": as_csv("the cat sat\nthe dog ran")}) / "t.csv"
    assert "The text is the column “body”" in explorer.train(path, min_count=1).notes[0]
    assert words_of(path, column="title") == ["no", "0", "\n", "no", "1"]
    with pytest.raises(explorer.InputError, match="“nope” is not among its text columns: “title”.*--text"):
        explorer.train(path, text="nope")


def test_lines_broken_to_fit_a_page_are_joined_but_sentences_are_not(corpus_file, tmp_path):
    lines = corpus_file.read_text().split("\n")[:60]
    paragraphs = [" ".join(lines[start : start + 6]) for start in range(0, 60, 6)]
    sentences = "\n\n".join("\n".join(line[: 14 + 9 * n] for n, line in enumerate(lines[:6])) for _ in range(5))
    wrapped = "\r\n\r\n".join("\r\n".join(textwrap.wrap(each, 72)) for each in paragraphs)
    put(tmp_path, {"a": "\n".join(paragraphs), "b": wrapped, "c": sentences})
    assert words_of(tmp_path / "b") == words_of(tmp_path / "a")
    assert words_of(tmp_path / "c").count("\n") == 29


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("“Don’t,” said Zoe\u0308—a well-read _girl_--and/or ...", "don't said zoë a well-read girl and or"),
        ("ЧАЙ, हिन्दी! İstanbul مرحبا، 한국어", "чай हिन्दी istanbul مرحبا 한국어"),
        ("我们今天去北京。東京でラーメン", "我们 今天 去 北京 東京 で ラーメン"),
        ("ฉันชอบกินข้าว", "ฉัน ชอบ กิน ข้าว"),
    ],
)
def test_any_script_is_split_into_words_unless_the_text_is_tokenised(text, words):
    assert words_in([Passage(text.encode())]) == words.split()
    assert words_in([Passage(text.encode())], tokenised=True) == text.split()


@pytest.mark.parametrize("separator", [" ", "。"])
def test_every_token_of_one_endless_line_is_kept(tmp_path, monkeypatch, separator):
    monkeypatch.setattr(streams, "BLOCK_BYTES", 1000)
    monkeypatch.setattr(streams, "LONGEST_RUN", 3000)
    monkeypatch.setattr(numbering, "MOST_SLOTS", 256)
    words = [f"слово{number % 997}" for number in range(20_000)]
    (tmp_path / "text").write_text(separator.join(words), encoding="utf-8")
    assert words_of(tmp_path / "text") == words


@given(st.lists(st.text("ab é\n\r\t", max_size=30), max_size=4))
def test_tokenised_text_splits_as_python_splits_it(pieces):
    lines = [line.split() for line in " ".join(pieces).splitlines()]
    expected = [word for line in lines if line for word in ["\n", *line]][1:]
    assert words_in([Passage(f"{piece} ".encode()) for piece in pieces], tokenised=True) == expected


def test_a_guessed_encoding_and_damaged_words_are_pointed_out(tmp_path):
    put(tmp_path, {"a": ("żółw i café " * 9).encode("cp1250"), "b": "é è à ü ".encode() * 9 + b"caf\xc3 "})
    assert "The option “encoding”" in explorer.train(tmp_path / "a", epochs=1).notes[0]
    assert "żółw" in explorer.train(tmp_path / "a", epochs=1, encoding="cp1250").labels
    assert "damaged 1 word" in explorer.train(tmp_path / "b", epochs=1).notes[0]
