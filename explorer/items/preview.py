"""What a log looks like as it will be read, and what training on it will come to."""

from typing import NamedTuple

from explorer.arrays import Array
from explorer.items.settings import ItemSettings, require_common_items
from explorer.training.forecast import Forecast, Survey, forecast


class LogSurvey(NamedTuple):
    headings: list[str]
    rows: list[list[str]]
    roles: dict[str, str]
    # Why the log cannot be read like this. The rest is then empty.
    problem: str = ""
    catalogue_headings: tuple[str, ...] = ()
    # Of every item, the largest first.
    counts: Array | None = None
    is_ordered: bool = False
    can_be_judged: bool = False
    summary: str = ""
    # The first few sequences, by their items' names.
    examples: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    # All of a log is read.
    share: float = 1.0

    def forecast(self, settings: ItemSettings, *, evaluate: bool) -> Forecast:
        assert self.counts is not None
        settings = settings.suited(int(self.counts.sum()), len(self.counts), has_groups="group" in self.roles)
        require_common_items(self.counts, settings.min_count or 1)
        expected = forecast(Survey(self.counts, 1.0, [], {}, []), settings)
        return expected._replace(seconds=expected.seconds * (1 + evaluate))
