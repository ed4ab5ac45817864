"""Works a style out for every row of a space."""

from contextlib import suppress
from dataclasses import astuple, dataclass, replace

import numpy as np
import pyarrow as pa

from explorer.analysis.groups import groups
from explorer.analysis.naming import region_names
from explorer.analysis.regions import Regions
from explorer.arrays import Array, frozen
from explorer.charting.attributes import Attribute, categories, category_ink, column_attribute, scale
from explorer.charting.chart import Chart
from explorer.charting.style import BUILT_IN, COLUMN, KEPT, LABEL, NONE, REGIONS, SIMILARITY, Style, similarity_query
from explorer.columns import distinct_names, has_text, row_texts
from explorer.drawing.inks import DIM, HUES, PLAIN, SHADES, UNKNOWN
from explorer.errors import InputError, quoted, shortened
from explorer.progress import Progress, silent
from explorer.search.neighbours import computed_point, cosines
from explorer.space import Space
from explorer.study import CONTEXTS

MOST_REMEMBERED = 8


@dataclass(frozen=True, eq=False)
class Districts:
    """Regions with a name and a colour each."""

    regions: Regions
    terms: list[tuple[str, ...]]
    inks: Array

    def name(self, region: int) -> str:
        return ", ".join(self.terms[region])


@dataclass(frozen=True, eq=False)
class Paint:
    style: Style
    # By key. One that cannot be worked out yet is absent.
    attributes: dict[str, Attribute]
    # For each row, as `inks` describes.
    looks: Array
    # Whether each row passes the filters, or None if there are none.
    passing: Array | None
    districts: Districts

    def remark(self, row: int) -> str:
        """What a row's colour says of it. Regions are plain to see."""
        colour = None if self.style.colour == REGIONS else self.attributes.get(self.style.colour)
        return f"{colour.title}: {colour.row_text(row)}" if colour else ""


def full_text(space: Space, row: int) -> str:
    """A row's label, or for an occurrence of a word its whole sentence."""
    is_occurrence = any(step.get("step") == CONTEXTS for step in space.study.provenance)
    return (is_occurrence and row_texts(space.metadata, row, 2).get("sentence")) or space.labels.names[row]


def key_named(space: Space, name: str) -> str:
    """For the name of a metadata column or, failing that, of a built-in attribute."""
    if name in space.metadata.column_names and name not in (NONE, REGIONS):
        return COLUMN + name
    if isinstance(name, str) and (name == NONE or (name != LABEL and title_of(space, name))):
        return name
    choices = shortened(", ".join([*BUILT_IN, NONE, *space.metadata.column_names]), 300)
    raise InputError(f"There is no {quoted(str(name))} to colour or size by. Choose from {choices}.")


def title_of(space: Space, key: str) -> str | None:
    """None if the space has no such attribute."""
    if key.startswith(COLUMN):
        name = key.removeprefix(COLUMN)
        return shortened(name) if name in space.metadata.column_names else None
    if key.startswith(SIMILARITY):
        with suppress(TypeError, ValueError, OverflowError):
            query = similarity_query(key, len(space))
            computed_point(space, query)
            is_bare = query.vector and not query.phrase
            return f"Similarity to {'your vector' if is_bare else quoted(query.text(space.labels))}"
    return "Label" if key == LABEL else BUILT_IN.get(key)


class Stylist:
    """Remembers its recent work, so it belongs to one thread."""

    def __init__(self, space: Space, known_groups: Array | None = None) -> None:
        self.space, self._groups = space, known_groups
        self._districts: Districts | None = None
        self._attributes: dict[tuple[str, object], Attribute | None] = {}
        self._filtered: tuple[object, Array | None] = (None, None)

    def paint(self, style: Style, chart: Chart, regions: Regions, *, progress: Progress = silent) -> Paint:
        style = style.without({key for key in style.keys if title_of(self.space, key) is None})
        if self._districts is None or self._districts.regions is not regions:
            self._districts = Districts(regions, region_names(self.space, regions), region_inks(regions))
        found = {key: self._attribute(key, chart, self._districts) for key in style.keys}
        attributes = {key: attribute for key, attribute in found.items() if attribute}
        colour, size = attributes.get(style.colour), attributes.get(style.size)
        looks = colour.colours().astype(np.uint16) if colour else np.full(len(self.space), PLAIN, np.uint16)
        if size:
            looks |= size.sizes() << 8
        passing = self._passing(style, attributes)
        if passing is not None:
            looks |= ~passing * np.uint16(DIM)
        return Paint(style, attributes, frozen(looks), passing, self._districts)

    def _attribute(self, key: str, chart: Chart, districts: Districts) -> Attribute | None:
        if key == LABEL or (key == KEPT and chart.kept_by_row is None):
            return None
        identity = key, {REGIONS: districts, KEPT: chart}.get(key)
        attribute = self._attributes.pop(identity, None) or self._worked_out(key, chart, districts)
        self._attributes = dict([*self._attributes.items(), (identity, attribute)][-MOST_REMEMBERED:])
        return attribute

    def _worked_out(self, key: str, chart: Chart, districts: Districts) -> Attribute | None:
        space, title = self.space, title_of(self.space, key) or ""
        match key:
            case "regions":
                return _region_attribute(title, districts)
            case "groups":
                membership = groups(space, HUES) if self._groups is None else self._groups
                return categories(title, membership, [f"Group {each + 1}" for each in range(membership.max() + 1)])
            case "order":
                return scale(title, np.arange(1.0, len(space) + 1), (1, len(space)))
            case "length":
                # Unit vectors differ in length only by rounding, which is not worth a colour.
                return scale(title, np.where(np.abs(space.norms - 1) < 1e-3, np.float32(1), space.norms))
            case "kept" if chart.kept_by_row is not None:
                return scale(title, chart.kept_by_row, (0, 1))
            case _ if key.startswith(COLUMN):
                return column_attribute(title, _column(space, key))
        with np.errstate(all="ignore"):
            values = cosines(space, computed_point(space, similarity_query(key, len(space))))
        known = values[~np.isnan(values)]
        known = known if len(known) else np.zeros(1, np.float32)
        # The few most similar rows are the point, so the scale starts at the middle and runs to the best but one.
        best = np.partition(known, -min(2, len(known)))[-min(2, len(known))]
        return scale(title, values, (float(np.median(known[:: len(known) // 50_000 + 1])), float(best)))

    def _passing(self, style: Style, attributes: dict[str, Attribute]) -> Array | None:
        tests = [(key, condition, attributes.get(key)) for key, condition in style.filters.items() if condition]
        if tests != self._filtered[0]:
            passing = np.ones(len(self.space), bool)
            for key, condition, attribute in tests:
                among, low, high, text = astuple(condition)
                if text and (key == LABEL or key.startswith(COLUMN)):
                    passing &= has_text(self.space.labels.arrow if key == LABEL else _column(self.space, key), text)
                if attribute and among and attribute.names:
                    passing &= np.array([name in among for name in attribute.names])[attribute.codes]
                if attribute and attribute.values is not None:
                    passing &= True if low is None else attribute.values >= low
                    passing &= True if high is None else attribute.values <= high
            self._filtered = tests, frozen(passing) if tests else None
        return self._filtered[1]


def _column(space: Space, key: str) -> pa.ChunkedArray:
    return space.metadata.column(space.metadata.column_names.index(key.removeprefix(COLUMN)))


def region_inks(regions: Regions) -> Array:
    """Broad regions that touch differ in hue, and the regions inside one differ in shade."""
    hues: list[int] = []
    shades: list[int] = []
    for number, region in enumerate(regions.all):
        beside = [other for other in region.siblings_beside if other < number]
        if region.level == 0:
            taken = [hues[other] for other in beside]
            hues.append(min(range(HUES), key=lambda hue: (hue in taken, hues.count(hue))))
            shades.append(0)
        else:
            taken = [shades[other] for other in beside]
            hues.append(hues[region.parent])
            shades.append(min(range(SHADES), key=taken.count) if region.level == 1 else shades[region.parent])
    return category_ink(np.array(hues, int), np.array(shades, int))


def _region_attribute(title: str, districts: Districts) -> Attribute | None:
    regions = districts.regions
    if not regions.all:
        return None
    names = distinct_names(districts.name(number) for number, each in enumerate(regions.all) if each.level == 0)
    inks = np.append(districts.inks, np.uint8(UNKNOWN))
    attribute = categories(title, regions.membership(0), names)
    attribute.inks[1:] = inks[: len(names)]
    return replace(attribute, row_inks=inks[regions.owners[-1]][regions.homes])
