"""What a finding puts on the map: its rows, their colours, and the lines between them."""

from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from explorer.arrays import Array, Floats
from explorer.drawing.viewport import Viewport
from explorer.gui.arrow import draw_arrow
from explorer.gui.theme import Theme, with_alpha
from explorer.projection.landing import landed_far
from explorer.search.analogy import arrows
from explorer.search.finding import Finding

CHIEF_RADIUS, RADIUS = 7, 4.5
# More inputs than this, as in a whole history, would crowd out the results.
MOST_CHIEF = 3


@dataclass(frozen=True, eq=False)
class Marks:
    # Each marked row's colour. The chief ones come first: the inputs, and an analogy's answer.
    colours: dict[int, str] = field(default_factory=dict)
    chief: frozenset[int] = frozenset()
    # Lines run from the hub to these rows, each with whether it landed far away.
    hub: Array | None = None
    spokes: dict[int, bool] = field(default_factory=dict)
    arrows: list[tuple[int, int, str]] = field(default_factory=list)
    # Where a query that is not a row falls, and its name.
    landing: Array | None = None
    landing_name: str = ""
    unnamed: frozenset[int] = frozenset()


def marks_of(finding: Finding | None, points: Floats, landing: Array | None, theme: Theme) -> Marks:
    if finding is None:
        return Marks()
    inputs, results = finding.query.rows, [found.row for found in finding.results]
    colours = dict.fromkeys(inputs, theme.warning)
    colours |= {row: theme.accent for row in results if row not in colours}
    if not finding.query.is_expression:
        hub = points[inputs[0]] if finding.query.is_one_label else landing
        spokes = {} if hub is None else dict(zip(results, landed_far(points, hub, results).tolist(), strict=True))
        colours |= {term.row: theme.muted for term in finding.query.terms if term.weight < 0}
        chief, unnamed = (inputs, []) if len(inputs) <= MOST_CHIEF else ([], inputs)
        name = finding.query.phrase or "your vector"
        return Marks(colours, frozenset(chief), hub, spokes, [], landing, name, frozenset(unnamed))
    paths = [
        (start, results[0], theme.accent) if end is None else (start, end, theme.warning)
        for start, end in arrows(finding.query)
        if results or end is not None
    ]
    return Marks(colours, frozenset(inputs + results[:1]), arrows=paths, landing=landing, landing_name="computed")


def draw_marks(painter: QPainter, marks: Marks, points: Floats, view: Viewport, theme: Theme) -> None:
    at = {row: pixel(view, points[row]) for row in marks.colours}
    near, far = QPen(with_alpha(theme.accent, 0.4), 1), QPen(with_alpha(theme.warning, 0.85), 1.3, Qt.PenStyle.DashLine)
    for row, is_far in marks.spokes.items():
        painter.setPen(far if is_far else near)
        painter.drawLine(pixel(view, np.asarray(marks.hub)), at[row])
    for start, end, colour in marks.arrows:
        draw_arrow(painter, at[start], at[end], colour, width=2.5, inset=8)
    if marks.landing is not None:
        centre = pixel(view, marks.landing)
        for colour, width in ((theme.canvas, 5), (theme.text, 2)):
            painter.setPen(QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap))
            for arm in (QPointF(4.5, 4.5), QPointF(4.5, -4.5)):
                painter.drawLine(centre - arm, centre + arm)
    painter.setPen(QPen(QColor(theme.canvas), 1.5))
    for row, colour in reversed(marks.colours.items()):
        radius = CHIEF_RADIUS if row in marks.chief else RADIUS
        painter.setBrush(QColor(colour))
        painter.drawEllipse(at[row], radius, radius)


def pixel(view: Viewport, point: Array) -> QPointF:
    return QPointF((float(point[0]) - view.left) * view.scale, (view.top - float(point[1])) * view.scale)
