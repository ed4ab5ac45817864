"""How well a space's recommendations, and the baselines, found items that were held out."""

from contextlib import suppress
from typing import Any, NamedTuple

from explorer.space import Space
from explorer.study import HELD_OUT

LISTED, DEPTH = 10, 100
METHODS = {
    "vectors": ("Vectors", "The nearest items to the mean of the others."),
    "cooccurrence": ("Co-occurrence", "The summed cosines between the items' sets of sequences."),
    "weighted_cooccurrence": ("Weighted co-occurrence", "The same, with a sequence of n items counting 1/n."),
    "popularity": ("Popularity", "The items that are in the most sequences, for everyone."),
}
MEASURES = {
    "hit_rate": (f"Hit rate@{LISTED}", f"How often the hidden item is among the first {LISTED}."),
    "mrr": ("MRR", f"The mean of one over the hidden item's rank, or 0 beyond {DEPTH}."),
    "coverage": ("Coverage", f"The share of all items that are in anyone's first {LISTED}."),
}


class Scores(NamedTuple):
    hit_rate: float
    mrr: float
    coverage: float


class Verdict(NamedTuple):
    sequences: int
    # How the sequences and their hidden items were chosen.
    split: str
    scores: dict[str, Scores]

    @property
    def facts(self) -> dict[str, Any]:
        scores = {
            name: {key: round(value, 5) for key, value in each._asdict().items()} for name, each in self.scores.items()
        }
        return {"sequences": self.sequences, "split": self.split, **scores}

    @property
    def summary(self) -> str:
        ours, plain, weighted, popular = (f"{each.hit_rate:.1%}" for each in self.scores.values())
        others = f"{plain} for co-occurrence ({weighted} weighted) and {popular} for popularity"
        return f"Hit rate@{LISTED} is {ours}, against {others}."

    @property
    def margin(self) -> float:
        """Half the width of a 95% interval round the vectors' hit rate."""
        rate = self.scores["vectors"].hit_rate
        return 1.96 * (max(rate * (1 - rate), 0) / max(self.sequences, 1)) ** 0.5


def held_out_scores(space: Space) -> Verdict | None:
    """What `train_items` measured, if it was asked to evaluate."""
    with suppress(LookupError, TypeError, ValueError):
        facts: Any = space.study.last(HELD_OUT)
        scores = {name: Scores(*(float(facts[name][measure]) for measure in MEASURES)) for name in METHODS}
        return Verdict(int(facts["sequences"]), str(facts["split"]), scores)
    return None
