"""A language model's table of token vectors, with the tokens spelt as they read."""

import os

lazy from transformers import AutoModel, AutoTokenizer

from explorer.arrays import frozen
from explorer.encoders import hub
from explorer.progress import Progress, Status, silent
from explorer.space import Space
from explorer.study import DEFAULT_MODELS, TOKENS, Study

JOINED = "…"


def token_table(
    model: str | os.PathLike[str] | None = None, *, download: bool = True, progress: Progress = silent
) -> Space:
    """A token that starts a word is spelt plainly, and one that joins on to the last starts with an ellipsis."""
    name = os.fspath(model or DEFAULT_MODELS[TOKENS])
    folder = hub.folder_of(name, download, progress)
    progress(Status("Loading the model"))
    with hub.loading(folder, "for its tokens"):
        tokenizer = AutoTokenizer.from_pretrained(folder, **hub.LOCAL)
        table = AutoModel.from_pretrained(folder, **hub.LOCAL).get_input_embeddings().weight.detach()
        # Tables are often padded with rows that no token has.
        ids = sorted(number for number in set(tokenizer.get_vocab().values()) if number < len(table))
        # Tokenisers mark the start of a word in several ways, but each decodes it as a space after another word.
        before = tokenizer.encode("a", add_special_tokens=False)
        decoded = tokenizer.batch_decode(
            [before, *([*before, number] for number in ids)], clean_up_tokenization_spaces=False
        )
        tokens = tokenizer.convert_ids_to_tokens(ids)
    special = set(tokenizer.all_special_tokens)
    pieces = (text.removeprefix(decoded[0]) for text in decoded[1:])
    labels, kinds = zip(
        *(_spelt(piece, token, special) for piece, token in zip(pieces, tokens, strict=True)), strict=True
    )
    study = Study().after("tokens", model=hub.recorded_name(name))
    return Space(frozen(table[ids].float().numpy()), labels, {"kind": kinds, "token": tokens, "id": ids}, study=study)


def _spelt(piece: str, token: str, special: set[str]) -> tuple[str, str]:
    if token in special:
        return token, "special"
    if "\ufffd" in piece:
        return f"‹{token.replace('\ufffd', '?')}›", "part of a character"
    if not piece.strip():
        return piece or token, "space"
    return (piece[1:], "starts a word") if piece.startswith(" ") else (JOINED + piece, "joins on")
