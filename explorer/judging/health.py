"""What may be wrong with any space, at a glance."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.arrays import Array, row_blocks
from explorer.errors import InputError, require_number
from explorer.judging.reshaping import spectrum
from explorer.judging.sections import ROW, ROWS, Column, Figure, Line, Link, Plot, Section, Table, histogram
from explorer.progress import Progress, Status, silent
from explorer.projection.rows import distinct_rows
from explorer.space import Space
lazy from explorer.search.bulk import nearest_rows

USUAL_TOP, NEIGHBOURS = 20_000, 10
# A hub is a neighbour so many times as often as the average row.
HUB_FACTOR = 5
LISTED_HUBS, PLOTTED_COMPONENTS = 50, 100


@dataclass(frozen=True, eq=False)
class Health:
    rows: int
    dims: int
    # The least, the median and the greatest, and the rows of the first and last.
    norms: tuple[float, float, float]
    extreme_rows: Array
    norm_plot: Plot
    unusable: Array
    # Every row that has a twin, and how many could go.
    twins: Array
    duplicates: int
    anisotropy: float
    variances: Array
    # The rows that were searched, and how often each is among another's nearest.
    searched: Array
    occurrences: Array
    hub_names: list[str]

    @property
    def effective_dimension(self) -> float:
        """The participation ratio."""
        shares = self.variances / (self.variances.sum() or 1)
        return float(1 / (shares @ shares)) if shares.any() else 0.0

    @property
    def hubs(self) -> Array:
        return self.searched[self.occurrences >= HUB_FACTOR * NEIGHBOURS]

    @property
    def never_a_neighbour(self) -> Array:
        return self.searched[self.occurrences == 0]

    def as_json(self) -> dict[str, Any]:
        counts = {
            "unusable": self.unusable,
            "searched": self.searched,
            "hubs": self.hubs,
            "never_a_neighbour": self.never_a_neighbour,
        }
        return {
            "norms": dict(zip(("least", "median", "greatest"), self.norms, strict=True)),
            "duplicates": self.duplicates,
            "anisotropy": self.anisotropy,
            "effective_dimension": self.effective_dimension,
            **{name: len(rows) for name, rows in counts.items()},
        }

    def section(self, detail: None = None) -> Section:
        def counting(rows: Array, title: str, meaning: str, count: int | None = None) -> Figure:
            return Figure(
                f"{len(rows) if count is None else count:,}", title, meaning, Link(ROWS, rows) if len(rows) else None
            )

        least, median, greatest = self.norms
        hub = f"Each is a top-{NEIGHBOURS} neighbour of {HUB_FACTOR * NEIGHBOURS} or more rows, and crowds results."
        figures = [
            Figure(
                f"{median:.3g}",
                "Median length",
                f"From {least:.3g} to {greatest:.3g}. Dot products favour long rows; cosines do not.",
                Link(ROWS, self.extreme_rows),
            ),
            counting(
                self.unusable, "Zero or broken rows", "Zero, NaN or infinite, so they have no direction to compare."
            ),
            counting(
                self.twins,
                "Duplicate rows",
                "Exact copies of an earlier row, which no search can tell from it.",
                self.duplicates,
            ),
            Figure(
                f"{self.anisotropy:z.3f}",
                "Anisotropy",
                "The mean cosine of two rows. Far above 0, everything looks alike; centring cures that.",
            ),
            Figure(
                f"{self.effective_dimension:.1f} of {self.dims:,}",
                "Effective dimension",
                "So many equal directions would spread the variance as evenly.",
            ),
            counting(self.hubs, "Hubs", hub),
            counting(
                self.never_a_neighbour,
                "Never a neighbour",
                f"In no other row's top {NEIGHBOURS}, so they are seldom found.",
            ),
        ]
        shares = 100 * self.variances[:PLOTTED_COMPONENTS] / (self.variances.sum() or 1)
        order = np.argsort(-self.occurrences, kind="stable")[:LISTED_HUBS]
        lines = [
            Line((name, int(self.occurrences[at])), Link(ROW, int(self.searched[at])))
            for name, at in zip(self.hub_names, order, strict=True)
        ]
        blocks: list[Plot | Table] = [
            self.norm_plot,
            Plot("Variance by component", "Component", "% of variance", np.arange(len(shares) + 1) + 0.5, shares),
            Table(
                "Most often a neighbour", (Column("Row"), Column("Times", ",", (0, int(self.occurrences.max())))), lines
            ),
        ]
        among = (
            ""
            if len(self.searched) == self.rows - len(self.unusable)
            else f" Neighbours are counted among the first {len(self.searched):,}."
        )
        return Section("Health", f"{self.rows:,} rows.{among}", figures, blocks)


def health(space: Space, top: int = USUAL_TOP, *, progress: Progress = silent) -> Health:
    """Hubs are counted among the first `top` usable rows, since that takes time as their square."""
    require_number("top", top, 2, 2**31, whole=True)
    rows = space.usable_rows
    if len(rows) < 2:
        raise InputError(
            f"Only {len(rows)} of {len(space):,} rows is not zero, NaN or infinite, and judging needs two."
        )
    progress(Status("Measuring the rows"))
    norms, total = space.norms[rows], np.zeros(space.dims)
    for block in row_blocks(len(rows), space.dims):
        total += space.unit(rows[block]).sum(axis=0, dtype=np.float64)
    copies = distinct_rows(space.working)[1][rows]
    twins = rows[np.bincount(copies)[copies] > 1]
    progress(Status("Finding the principal components"))
    variances, searched = spectrum(space, rows)[0], rows[:top]
    nearest = nearest_rows(Space(space.working[searched]), np.arange(len(searched)), NEIGHBOURS, progress=progress)
    occurrences = np.bincount(nearest[nearest >= 0], minlength=len(searched))
    # Unit vectors differ in length only by rounding, which is not worth a histogram's whole width.
    edges = np.linspace(min(norms.min(), 0.99 * norms.max()), max(norms.max(), 1.01 * norms.min()), 41, dtype=float)
    return Health(
        len(space),
        space.dims,
        (float(norms.min()), float(np.median(norms)), float(norms.max())),
        np.unique(rows[[norms.argmin(), norms.argmax()]]),
        histogram("Lengths", "Length", norms, edges),
        np.flatnonzero(np.isnan(space.norms)),
        twins,
        len(rows) - int(np.count_nonzero(np.bincount(copies))),
        # The sum of all cosines is the square of the sum of the unit rows.
        float((total @ total - len(rows)) / (len(rows) * (len(rows) - 1))),
        variances,
        searched,
        occurrences,
        space.labels.names.take(searched[np.argsort(-occurrences, kind="stable")[:LISTED_HUBS]]),
    )
