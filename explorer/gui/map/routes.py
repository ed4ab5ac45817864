"""Arrows over the map that show which cluster follows which."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from explorer.analysis.regions import Regions
from explorer.arrays import Array, Floats
from explorer.charting.attributes import category_ink
from explorer.charting.paint import region_inks
from explorer.drawing.viewport import Viewport
from explorer.gui.lettering import box_around
from explorer.gui.map.marks import pixel
from explorer.gui.map.palette import ink_colour
from explorer.gui.theme import Theme, with_alpha
from explorer.items.variety import Flows

RADIUS, WIDEST, BEND = 7, 4, 0.14


class Routes(NamedTuple):
    # Where each cluster is densest.
    hubs: dict[int, Array]
    arrows: list[tuple[int, int, float]]
    colours: list[str]


def cluster_colours(regions: Regions, flows: Flows, theme: Theme) -> list[str]:
    """The regions' own, and last a grey for rows in none."""
    count = len(flows.counts)
    inks = region_inks(regions)[:count] if regions.all else category_ink(np.arange(count), 0)
    return [*(ink_colour(theme, ink).name() for ink in inks.tolist()), *[theme.faint] * (count + 1 - len(inks))]


def routes_of(flows: Flows, points: Floats, colours: list[str]) -> Routes:
    hubs = {}
    for cluster, rows in enumerate(flows.exemplars):
        if len(places := points[rows]):
            gaps = np.linalg.norm(places[:, np.newaxis] - places, axis=2)
            hubs[cluster] = places[np.quantile(gaps, 0.3, axis=1).argmin()]
    return Routes(hubs, [route for route in flows.chief_routes() if route[0] in hubs and route[1] in hubs], colours)


def draw_routes(painter: QPainter, routes: Routes, view: Viewport, theme: Theme) -> list[QRectF]:
    """Returns the room that the hubs take."""
    at = {cluster: pixel(view, place) for cluster, place in routes.hubs.items()}
    most = max((share for _, _, share in routes.arrows), default=1)
    for start, end, share in routes.arrows:
        _draw_arc(painter, at[start], at[end], with_alpha(routes.colours[start], 0.85), 1 + (WIDEST - 1) * share / most)
    painter.setBrush(QColor(theme.canvas))
    for cluster, centre in at.items():
        painter.setPen(QPen(QColor(routes.colours[cluster]), 3.5))
        painter.drawEllipse(centre, RADIUS, RADIUS)
    return [box_around(centre, RADIUS) for centre in at.values()]


def _draw_arc(painter: QPainter, start: QPointF, end: QPointF, colour: QColor, width: float) -> None:
    """It bends to its left, so that the way back does not lie on top of it."""
    span, head = end - start, 7 + 1.8 * width
    if math.hypot(span.x(), span.y()) < 2 * RADIUS + head + 4:
        return
    control = (start + end) / 2 + QPointF(span.y(), -span.x()) * BEND
    along = (end - control) / math.hypot((end - control).x(), (end - control).y())
    tip = end - along * (RADIUS + 3)
    neck, across = tip - along * head, QPointF(-along.y(), along.x()) * head * 0.45
    path = QPainterPath(start)
    path.quadTo(control, neck)
    painter.strokePath(path, QPen(colour, width, c=Qt.PenCapStyle.FlatCap))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon(QPolygonF([tip, neck + across, neck - across]))
