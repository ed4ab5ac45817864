"""What a finding puts on the map: its rows, their colours, and the lines between them."""

from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPen

from explorer.arrays import Floats
from explorer.gui.plots import PixelItem, draw_arrow
from explorer.gui.theme import Theme, with_alpha
from explorer.search.analogy import arrows
from explorer.search.finding import Finding


@dataclass(frozen=True)
class Marks:
    # Each marked row's colour. The chief ones come first: the inputs, and an analogy's answer.
    colours: dict[int, str] = field(default_factory=dict)
    chief: frozenset[int] = frozenset()
    spokes: list[tuple[int, int]] = field(default_factory=list)
    arrows: list[tuple[int, int, str]] = field(default_factory=list)


def marks_of(finding: Finding | None, theme: Theme) -> Marks:
    if finding is None:
        return Marks()
    inputs, results = finding.query.rows, [found.row for found in finding.results]
    colours = dict.fromkeys(inputs, theme.warning)
    colours |= {row: theme.accent for row in results if row not in colours}
    if finding.query.is_one_label:
        return Marks(colours, frozenset(inputs), spokes=[(inputs[0], row) for row in results])
    paths = [
        (start, results[0], theme.accent) if end is None else (start, end, theme.warning)
        for start, end in arrows(finding.query)
        if results or end is not None
    ]
    return Marks(colours, frozenset(inputs + results[:1]), arrows=paths)


class LinksItem(PixelItem):
    def __init__(self) -> None:
        super().__init__()
        self._content: tuple[Floats, Marks, Theme] | None = None

    def show_links(self, content: tuple[Floats, Marks, Theme] | None) -> None:
        self._content = content
        self.update()

    def paint_pixels(self, painter: QPainter, to_pixels: Any) -> None:
        if self._content is None:
            return
        points, marks, theme = self._content
        at = {row: to_pixels.map(QPointF(*points[row].tolist())) for row in marks.colours}
        painter.setPen(QPen(with_alpha(theme.accent, 0.4), 1))
        for start, end in marks.spokes:
            painter.drawLine(at[start], at[end])
        for start, end, colour in marks.arrows:
            draw_arrow(painter, at[start], at[end], colour, width=2.5, inset=8)
