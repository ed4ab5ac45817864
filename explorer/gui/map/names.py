"""The words on the map: marked rows first, then the regions, then as many other rows as have room."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from explorer.drawing.viewport import Viewport
from explorer.gui.lettering import Ink, Placed, box_around, centred_box, draw_labels
from explorer.gui.map.gallery import draw_gallery
from explorer.gui.map.marks import pixel
from explorer.gui.map.palette import name_colour
from explorer.gui.map.picture import Picture
lazy from explorer.drawing.lettering import CENTRED, candidates

# With fewer candidates than this, labels are plainly beside their dots and may stand closer.
FEW_CANDIDATES = 120
# A level of regions is named while its regions are about this many pixels across.
NARROWEST_REGION, WIDEST_REGION = 150, 750
# The side of a square as large as the part of a map that has rows on it.
SETTLED_SIDE = 1.5
LOOKAHEAD = 120
NAME_SIZES = (1.5, 1.35, 1.25)


class Names:
    """Remembers where each label stood, so that it stays there during a pan."""

    def __init__(self) -> None:
        self.boxes: dict[int, QRectF] = {}
        self.region_boxes: dict[int, QRectF] = {}
        self._row_inks: dict[int, Ink] = {}
        self._region_inks: dict[int, Ink] = {}
        self._drawn: tuple[Picture | None, float] = (None, 1)

    def at(self, picture: Picture | None, position: QPointF) -> tuple[int | None, int | None]:
        """The row and the region whose names are there. A picture that has not been drawn yet has no names."""
        row, region = (
            next((key for key, box in boxes.items() if box.contains(position)), None)
            for boxes in (self.boxes, self.region_boxes)
        )
        return (row, region) if picture is self._drawn[0] else (None, None)

    def draw(self, painter: QPainter, picture: Picture, view: Viewport, blocked: list[QRectF]) -> None:
        is_pan = picture is self._drawn[0] and math.isclose(view.scale, self._drawn[1], rel_tol=1e-6)
        if not is_pan:
            self._row_inks, self._region_inks = {}, {}
        earlier = list(self.boxes) if is_pan else []
        self._drawn, self.boxes, self.region_boxes = (picture, view.scale), {}, {}
        # In whole pixels a pan moves every label alike, so that rounding cannot make two collide.
        view = view._replace(
            left=round(view.left * view.scale) / view.scale, top=round(view.top * view.scale) / view.scale
        )
        blocked = blocked + self._draw_marked(painter, picture, view, blocked)
        if picture.districts:
            blocked += self._draw_regions(painter, picture, view, blocked, is_pan)
        if picture.photos:
            self.boxes = draw_gallery(painter, picture, view, blocked, earlier)
        elif picture.shows_labels:
            self._draw_others(painter, picture, view, blocked)

    def _draw_marked(self, painter: QPainter, picture: Picture, view: Viewport, blocked: list[QRectF]) -> list[QRectF]:
        """Returns the room that the marks and their labels take."""
        marks, canvas = picture.marks, picture.theme.canvas
        if picture.photos:
            marks = replace(marks, colours={}, chief=frozenset(), arrows=[])
        rows = [row for row in marks.colours if row not in marks.unnamed]
        at = {row: pixel(view, picture.points[row]) for row in marks.colours}
        texts, places = picture.labels.take(rows), picture.points[rows]
        inks = [
            Ink(colour, canvas, 1.25, True, 8) if row in marks.chief else Ink(colour, canvas, 1, True, 5)
            for row, colour in zip(rows, map(marks.colours.__getitem__, rows), strict=True)
        ]
        dots = [box_around(at[row], 4) for row in marks.chief]
        if marks.landing is not None:
            texts, places = [*texts, marks.landing_name], np.vstack([places, marks.landing])
            inks.append(Ink(picture.theme.text, canvas, gap=7))
            if marks.spokes:
                # The query is the chief mark, so its name goes first.
                rows, texts, places = [-1, *rows], [texts[-1], *texts[:-1]], np.roll(places, 1, axis=0)
                inks = [Ink(picture.theme.warning, canvas, 1.25, True, 8), *inks[:-1]]
            dots.append(box_around(pixel(view, marks.landing), 4))
        # Labels step aside for the arrows, and for a stroke across each marked dot.
        lines = [(at[start], at[end]) for start, end, _ in marks.arrows]
        lines += [(dot - QPointF(3, 3), dot + QPointF(3, 3)) for dot in at.values()]
        placed = draw_labels(
            painter, texts, view.to_pixels(places), inks, view.width, view.height, blocked + dots, lines
        )
        self.boxes |= {
            rows[each.position]: each.box for each in placed if each.position < len(rows) and rows[each.position] >= 0
        }
        return [each.box for each in placed] + dots + [box_around(dot, 4) for dot in at.values()]

    def _draw_regions(
        self, painter: QPainter, picture: Picture, view: Viewport, blocked: list[QRectF], is_pan: bool
    ) -> list[QRectF]:
        """Returns the room that the names take, with that which is kept for names about to come into view."""
        districts, theme = picture.districts, picture.theme
        assert districts
        regions, level = districts.regions.all, named_level(picture, view)
        left, bottom, right, top = view.bounds(LOOKAHEAD)
        inks = dict(self._region_inks)
        for number, region in enumerate(regions):
            is_due = region.level == level and left < region.x < right and bottom < region.y < top
            if is_due and number not in inks and (picture.lit_regions is None or picture.lit_regions[number]):
                strength = 0.7 if picture.marks.colours else 1
                colour = name_colour(theme, int(districts.inks[number]), strength)
                colour = colour if picture.colours_regions else theme.muted if picture.marks.colours else theme.text
                tries = 1 if is_pan else 5
                others = ", ".join(districts.terms[number][1:])
                others = others if len(others) <= 24 else districts.terms[number][1]
                inks[number] = Ink(colour, theme.canvas, NAME_SIZES[region.level], True, 0, 5, tries, CENTRED, others)
        numbers = list(inks)
        texts = [districts.terms[number][0] for number in numbers]
        anchors = view.to_pixels(np.array([(regions[each].x, regions[each].y) for each in numbers]).reshape(-1, 2))
        placed = draw_labels(painter, texts, anchors, list(inks.values()), view.width, view.height, blocked)
        self.region_boxes = {numbers[each.position]: each.box for each in placed}
        # A name that has slid out of view keeps its side, or it would claim new room from the labels there.
        self._region_inks |= _pinned(inks, placed)
        waiting = [at for at, number in enumerate(numbers) if number not in self._region_inks]
        return [
            *self.region_boxes.values(),
            *(centred_box(texts[at], inks[numbers[at]], anchors[at]) for at in waiting),
        ]

    def _draw_others(self, painter: QPainter, picture: Picture, view: Viewport, blocked: list[QRectF]) -> None:
        marked, theme = picture.marks.colours, picture.theme
        others = candidates(picture.cloud.tiles, picture.cloud.looks, view).tolist()
        # Beside the names of the broadest regions, single rows are a sprinkling.
        is_overview = bool(self.region_boxes) and named_level(picture, view) == 0 and len(picture.points) > 1000
        colour = theme.muted if marked or is_overview else theme.text
        if len(others) < FEW_CANDIDATES and not is_overview:
            plain = Ink(colour, theme.canvas, gap=4, margin=3, tries=4)
        else:
            plain = Ink(colour, theme.canvas, gap=3, margin=24 if is_overview else 9, tries=1)
        inks = self._row_inks | {row: plain for row in others if row not in marked and row not in self._row_inks}
        rows = list(inks)
        anchors, texts = view.to_pixels(picture.points[rows]), picture.labels.take(rows)
        placed = draw_labels(painter, texts, anchors, list(inks.values()), view.width, view.height, blocked)
        self.boxes |= {rows[each.position]: each.box for each in placed}
        self._row_inks = _pinned(inks, placed)
        # As on a street map, a pip says which point each name belongs to.
        painter.setPen(QPen(QColor(colour), 3.5, c=Qt.PenCapStyle.RoundCap))
        painter.drawPoints([QPointF(x, y) for x, y in anchors[[each.position for each in placed]].tolist()])


def named_level(picture: Picture, view: Viewport) -> int | None:
    """The finest level whose regions have room for their names; None once the view is well inside those."""
    assert picture.districts
    counts = np.bincount([region.level for region in picture.districts.regions.all])
    widths = SETTLED_SIDE * view.scale / np.sqrt(counts)
    return max(int((widths >= NARROWEST_REGION).sum()) - 1, 0) if (widths < WIDEST_REGION).any() else None


def _pinned(inks: dict[int, Ink], placed: list[Placed]) -> dict[int, Ink]:
    """The labels that were placed, each held to its side."""
    keys = list(inks)
    return {keys[position]: inks[keys[position]]._replace(first=side, tries=1) for position, _, side in placed}
