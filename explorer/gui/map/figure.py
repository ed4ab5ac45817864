"""The map as a PNG or SVG file, with its legend and a caption."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QBuffer, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPainter
from PySide6.QtSvg import QSvgGenerator

from explorer.charting.attributes import Attribute
from explorer.charting.chart import Chart
from explorer.charting.paint import Paint
from explorer.drawing.viewport import Viewport
from explorer.errors import InputError, counted, shortened, visible
from explorer.formats.atomic import replacing, require_destination
from explorer.gui.map.keys import draw_scale
from explorer.gui.map.legend import kept_text
from explorer.gui.map.painting import MapPainter
from explorer.gui.map.palette import ink_colour
from explorer.gui.map.picture import Picture
from explorer.gui.theme import Theme
from explorer.gui.widgets import scaled_font
from explorer.progress import Progress, silent

SUFFIXES = (".png", ".svg")
# A PNG has this many pixels for each of the window's, which makes about 300 to the inch.
RATIO = 3
LEGEND_WIDTH, CAPTION_HEIGHT, PADDING, LINE = 230, 28, 14, 19
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class Figure:
    picture: Picture
    view: Viewport
    legend: Attribute | None
    # The categories that the legend is limited to, if any.
    among: tuple[str, ...]
    caption: str


def figure_of(picture: Picture, view: Viewport, chart: Chart, paint: Paint, projection: str) -> Figure:
    style = paint.style
    legend = None if picture.colours_regions and picture.districts else paint.attributes.get(style.colour)
    facts = [
        f"{projection} of {counted(len(picture.points), 'row')}" if projection else counted(len(picture.points), "row")
    ]
    facts += [] if chart.kept is None else [kept_text(chart.kept)]
    facts += [size.size_text()] if (size := paint.attributes.get(style.size)) else []
    among = style.filters[style.colour].among if style.colour in style.filters else ()
    return Figure(picture, view, legend, among, "  ·  ".join(facts))


def require_figure_path(path: Path) -> None:
    require_destination(path)
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"Cannot write a picture to {visible(path.name)}. End the name with .png or .svg.")


def write_figure(figure: Figure, path: Path, *, progress: Progress = silent) -> None:
    require_figure_path(path)
    size = QSize(figure.view.width + LEGEND_WIDTH * bool(figure.legend), figure.view.height + CAPTION_HEIGHT)
    buffer, dpi = QBuffer(), round(QGuiApplication.primaryScreen().logicalDotsPerInch())
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if path.suffix.lower() == ".svg":
        drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        drawing.setOutputDevice(buffer)
        drawing.setSize(size)
        drawing.setViewBox(QRect(0, 0, size.width(), size.height()))
        drawing.setResolution(dpi)
        drawing.setTitle("Map of embeddings")
        drawing.setDescription(figure.caption)
        with QPainter(drawing) as painter:
            _paint(painter, figure, size)
    else:
        image = QImage(size * RATIO, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(RATIO)
        with QPainter(image) as painter:
            _paint(painter, figure, size)
        image.setDotsPerMeterX(round(dpi * RATIO / 0.0254))
        image.setDotsPerMeterY(image.dotsPerMeterX())
        image.save(buffer, "PNG", 60)  # type: ignore[call-overload]
    with replacing(path) as (file,):
        file.write(buffer.data().data())


def _paint(painter: QPainter, figure: Figure, size: QSize) -> None:
    view, theme = figure.view, figure.picture.theme
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.fillRect(0, 0, size.width(), size.height(), QColor(theme.canvas))
    painter.save()
    painter.setClipRect(0, 0, view.width, view.height)
    MapPainter().paint(painter, figure.picture, view, [])
    painter.restore()
    painter.setFont(QGuiApplication.font())
    painter.setPen(QColor(theme.muted))
    painter.drawText(QRectF(PADDING, view.height, size.width(), CAPTION_HEIGHT), LEFT, figure.caption)
    if figure.legend:
        area = QRectF(view.width + PADDING, PADDING, LEGEND_WIDTH - 2 * PADDING, view.height - PADDING)
        _paint_legend(painter, area, figure.legend, figure.among, theme)


def _paint_legend(painter: QPainter, area: QRectF, legend: Attribute, among: tuple[str, ...], theme: Theme) -> None:
    def write(line: int, text: str, indent: float = 0) -> None:
        box = QRectF(area.x() + indent, area.y() + line * LINE, area.width() - indent, LINE)
        painter.setPen(QColor(theme.text))
        painter.drawText(
            box, LEFT, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
        )

    font = QGuiApplication.font()
    painter.setFont(scaled_font(font, 1, font.Weight.Bold))
    write(0, legend.title)
    painter.setFont(font)
    if not legend.names:
        draw_scale(painter, QRectF(area.x(), area.y() + LINE + 6, area.width(), 30), legend, theme)
        return
    counts, room = legend.counts(), int(area.height() // LINE) - 2
    codes = [
        code for code in (*range(1, len(counts)), 0) if counts[code] and (not among or legend.names[code] in among)
    ]
    for line, code in enumerate(codes[:room], 1):
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(ink_colour(theme, int(legend.inks[code])))
        painter.drawEllipse(QPointF(area.x() + 5, area.y() + (line + 0.5) * LINE), 5, 5)
        write(line, shortened(legend.names[code]), 16)
    if len(codes) > room:
        write(room + 1, f"and {len(codes) - room:,} more", 16)
