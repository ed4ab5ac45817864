"""Duplicates as users ask for them: a default threshold, the groups as a table, and the rows without them."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from explorer.arrays import Array
from explorer.columns import with_columns
from explorer.errors import InputError, require_number
from explorer.progress import Progress, silent
from explorer.space import Space
from explorer.study import PHOTOS
lazy from explorer.analysis.duplicates import Links, duplicate_groups, find_links

# Cropping or recompressing a photo moves it further than rewording moves a text.
USUAL_THRESHOLD, PHOTO_THRESHOLD, LOWEST_THRESHOLD = 0.95, 0.92, 0.5


def usual_threshold(space: Space) -> float:
    embedder = space.study.embedder
    return PHOTO_THRESHOLD if embedder and embedder.kind == PHOTOS else USUAL_THRESHOLD


def checked_threshold(space: Space, threshold: float | None) -> float:
    threshold = usual_threshold(space) if threshold is None else threshold
    require_number("threshold", threshold, LOWEST_THRESHOLD, 1.0)
    return threshold


def duplicates(space: Space, threshold: float | None = None, *, progress: Progress = silent) -> list[list[int]]:
    """Groups of row numbers. Each row's cosine with the first of its group is at least the threshold."""
    threshold = checked_threshold(space, threshold)
    return [group.tolist() for group in duplicate_groups(space, find_links(space, progress=progress), threshold)]


def recall_text(links: Links, threshold: float) -> str:
    if (recall := links.recall(threshold)) is None:
        return "Every pair of rows was compared."
    found, true = recall
    checked = f"{found:,} of the {true:,} that have a duplicate were found" if true else "none has a duplicate"
    return f"Only likely pairs were compared. Of 1,000 random rows checked by brute force, {checked}."


def grouped_space(space: Space, groups: Sequence[Array]) -> Space:
    """The groups' rows, with a column for the group and one for the cosine with its first row."""
    if not groups:
        raise InputError("There are no duplicates to write. Try a lower threshold.")
    rows, sizes = np.concatenate(groups), list(map(len, groups))
    firsts = np.repeat([group[0] for group in groups], sizes)
    cosines = np.einsum("ij,ij->i", space.unit(rows), space.unit(firsts)).clip(max=1)
    facts = {"group": np.repeat(np.arange(1, len(groups) + 1), sizes), "kept": rows == firsts, "cosine": cosines}
    part = space.take(rows)
    return part.relabelled(part.labels, with_columns(part.metadata, pa.table(facts)), [])


def without_duplicates(space: Space, groups: Sequence[Array]) -> Space:
    """Keeps the first row of each group."""
    kept = np.ones(len(space), bool)
    for group in groups:
        kept[group[1:]] = False
    return space.take(kept)
