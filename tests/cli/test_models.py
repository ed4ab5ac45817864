import json

import explorer
from explorer.cli import main
from explorer.study import Embedder
from tests.models import SENTENCES


def printed(capsys, *arguments):
    capsys.readouterr()
    assert main([*map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_embed_then_search_score_and_find_duplicates(tmp_path, capsys):
    source, out, clean = tmp_path / "in.csv", tmp_path / "out.parquet", tmp_path / "clean.csv"
    source.write_text(
        "\n".join(["n,text", *(f"{at},{text}" for at, text in enumerate([*SENTENCES, "A storm is coming!"]))])
    )
    assert main(["embed", str(source), "-o", str(out), "--text", "text"]) == 0
    (found,) = printed(capsys, "search", out, "bland food", "-k", "1")
    assert (found["label"], set(found)) == (SENTENCES[2], {"label", "score"})
    assert printed(capsys, "search", out, "bland food", "--keywords") == []
    (tmp_path / "q.csv").write_text("query,answer\nbland food,2\n")
    assert printed(capsys, "search", out, "--queries", tmp_path / "q.csv")["semantic"] == {"recall": 1, "mrr": 1}
    assert printed(capsys, "duplicates", out, "--threshold", "0.9", "--without", clean) == [
        [SENTENCES[3], "A storm is coming!"]
    ]
    assert explorer.load(clean).labels == SENTENCES
    assert main(["embed", str(source), "-o", str(source)]) == main(["duplicates", str(out), "--without", str(out)]) == 2


def test_a_model_that_only_a_file_names_is_not_fetched(blobs, tmp_path, capsys):
    explorer.save(blobs.with_study(blobs.study.made_by(Embedder("some/model"))), tmp_path / "s.explorer")
    assert main(["search", str(tmp_path / "s.explorer"), "anything"]) == 2
    assert "Allow it with --download" in capsys.readouterr().err
