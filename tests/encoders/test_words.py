import numpy as np
import pytest
import torch

import explorer
from explorer.formats.occurrences import find_occurrences
from explorer.formats.reading import Reading
from explorer.gui.embed.form import EXAMPLE_SENTENCES
from tests.models import MINILM, fetch


def test_the_senses_of_bank_come_apart_with_the_static_vector_between():
    space = explorer.in_context("bank", EXAMPLE_SENTENCES.splitlines(), MINILM)
    static, *senses = space.metadata["sense"].to_pylist()
    assert (static, len(set(senses[:6])), len(set(senses[6:])), len(set(senses))) == ("static vector", 1, 1, 2)
    np.testing.assert_allclose(space.vectors[0], space.vectors[1:].mean(axis=0), atol=1e-5)


def test_a_word_of_several_tokens_is_their_mean_in_the_chosen_layer():
    from transformers import AutoModel, AutoTokenizer

    sentences = ["The Snorkelling was good.", "We went snorkelling, and then we had a very long lunch."]
    tokenizer = AutoTokenizer.from_pretrained(fetch(MINILM))
    pieces = len(tokenizer.tokenize("snorkelling"))
    with torch.inference_mode():
        states = AutoModel.from_pretrained(fetch(MINILM))(
            **tokenizer(sentences[0], return_tensors="pt"), output_hidden_states=True
        ).hidden_states
    expected = states[3][0, 2 : 2 + pieces].mean(dim=0).numpy()
    assert pieces > 1
    assert (
        explorer.in_context("snorkelling", sentences, MINILM, layer=3).unit(1) @ expected / np.linalg.norm(expected)
        > 0.999
    )
    with pytest.raises(explorer.InputError, match="layer must be a whole number from 0 to 6"):
        explorer.in_context("snorkelling", sentences, MINILM, layer=7)


def test_occurrences_are_whole_words_with_their_sentences(tmp_path):
    (tmp_path / "t.txt").write_text(
        "It rained. Bank holidays are wet! A banker left the bank. He ran.\n我去银行取钱。银行关门了。"
    )
    found, total = find_occurrences("bank", tmp_path / "t.txt", 9, Reading(), None)
    assert ([each.sentence for each in found], total) == (["Bank holidays are wet!", "A banker left the bank."], 2)
    assert [each.before for each in find_occurrences("银行", tmp_path / "t.txt", 9, Reading(), None)[0]] == ["我去", ""]
    some, total = find_occurrences("x", [f"x {number}" for number in range(1000)], 50, Reading(), None)
    assert (len(some), total, int(some[-1].after) > 900, int(some[0].after) < 100) == (50, 1000, True, True)
    with pytest.raises(explorer.InputError, match="“rained” occurs only once"):
        find_occurrences("rained", tmp_path / "t.txt", 9, Reading(), None)


def test_a_token_table_has_readable_tokens():
    space = explorer.token_table(MINILM)
    assert (len(space), space.metadata["token"][space.labels.index("…ing")].as_py()) == (30_522, "##ing")
    assert "queen" in [found.label for found in space.neighbours("king", 5)]


def test_byte_level_tokens_are_readable_too(tmp_path):
    from transformers import GPT2Config, GPT2Model, GPT2Tokenizer

    tokens = ["a", "Ġking", "king", "Ċ", "Ã©", "Ã", "<|endoftext|>"]
    GPT2Tokenizer(vocab={token: number for number, token in enumerate(tokens)}, merges=[]).save_pretrained(tmp_path)
    config = GPT2Config(vocab_size=9, n_embd=8, n_layer=1, n_head=1, bos_token_id=6, eos_token_id=6)
    (model := GPT2Model(config)).save_pretrained(tmp_path)
    space = explorer.token_table(tmp_path)
    assert space.labels == ["…a", "king", "…king", "\n", "…é", "‹Ã›", "<|endoftext|>"]
    np.testing.assert_array_equal(space.vectors, model.wte.weight.detach()[:7])
