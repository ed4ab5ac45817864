"""Sections as one HTML page that needs nothing else. It is built as a tree, so no label can become markup."""

import re
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from explorer.arrays import Array
from explorer.errors import InputError, visible
from explorer.formats.atomic import replacing, require_destination
from explorer.judging.sections import Judgement, Plot, Section, Table
from explorer.streams import PathLike

WIDTH, HEIGHT, LEFT, BOTTOM, EDGE = 480, 340, 56, 44, 14
POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def require_report_path(path: Path) -> None:
    require_destination(path)
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"Cannot write a report to {visible(path.name)}. End the name with .html.")


def report(path: PathLike, *findings: Judgement, title: str = "Embedding report") -> None:
    """Writes whatever `evaluate`, `health`, `bias`, `compare` and the like returned."""
    write_report(Path(path).expanduser(), title, [each.section() for each in findings])


def write_report(path: Path, title: str, sections: Iterable[Section]) -> None:
    require_report_path(path)
    page = Element("html", lang="en")
    head, body = _add(page, "head"), _add(page, "body")
    _add(head, "meta", charset="utf-8")
    _add(head, "meta", **{"http-equiv": "Content-Security-Policy", "content": POLICY})
    _add(head, "meta", name="viewport", content="width=device-width")
    _add(head, "title", title)
    SubElement(head, "style").text = (files("explorer.resources") / "styles" / "report.css").read_text(encoding="utf-8")
    _add(body, "h1", title)
    for section in sections:
        _add_section(_add(body, "section"), section)
    if len(body) == 1:
        raise InputError("There is nothing to report yet. Run a test first.")
    with replacing(path) as (file,):
        file.write(f"<!doctype html>\n{tostring(page, 'unicode', method='html')}\n".encode(errors="replace"))


def _add(parent: Element, tag: str, text: str = "", /, **attributes: Any) -> Element:
    values = {
        re.sub("_$", "", name): f"{value:.1f}" if isinstance(value, float) else str(value)
        for name, value in attributes.items()
    }
    element = SubElement(parent, tag, values)
    element.text = text and visible(text)
    return element


def _add_section(parent: Element, section: Section) -> None:
    _add(parent, "h2", section.title)
    _add(parent, "p", section.caption)
    figures = _add(parent, "div", class_="figures")
    for figure in section.figures:
        tile = _add(figures, "div")
        for tag, text in zip(("big", "b", "small"), figure[:3], strict=True):
            _add(tile, tag, text)
    blocks = _add(parent, "div", class_="blocks")
    for block in section.blocks:
        holder = _add(blocks, "div", class_="wide" * (isinstance(block, Table) and block.is_wide))
        _add(holder, "h3", block.title)
        _add_table(_add(holder, "div", class_="scrolls"), block) if isinstance(block, Table) else _add_plot(
            holder, block
        )
    for note in (*section.notes, *section.footnotes):
        _add(parent, "p", note)


def _add_table(parent: Element, table: Table) -> None:
    grid = _add(parent, "table")
    headings = _add(grid, "tr")
    for column in table.columns:
        _add(
            headings,
            "th",
            column.title,
            colspan=1 + bool(column.span),
            class_="number" * bool(column.format and not column.span),
        )
    for line in table.lines:
        row = _add(grid, "tr")
        for at, (column, value) in enumerate(zip(table.columns, line.cells, strict=True)):
            _add(
                row, "td", column.text(value), class_="marked" if at in line.marked else "number" * bool(column.format)
            )
            if column.span:
                start, end = column.bar(value) or (0, 0)
                style = f"margin-left:{start:.1%};width:{end - start:.1%}"
                _add(_add(row, "td", class_="track"), "div", style=style, class_="below" * bool(value and value < 0))


def _ticks(low: float, high: float) -> Array:
    rough = (high - low) / 5
    power = 10 ** np.floor(np.log10(rough))
    step = next(each * power for each in (1, 2, 5, 10) if each * power >= rough)
    return np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step + 0.0


def _add_plot(parent: Element, plot: Plot) -> None:
    picture = _add(parent, "svg", viewBox=f"0 0 {WIDTH} {HEIGHT}", role="img", **{"aria-label": visible(plot.title)})
    ends = [
        (float(each.min()), float(each.max()))
        for each in (plot.x, np.append(plot.y, 0) if plot.is_histogram else plot.y)
    ]
    ends = [(low, high) if high > low else (low - 1, high + 1) for low, high in ends]
    left, bottom = (LEFT, HEIGHT - BOTTOM) if plot.across else (EDGE, HEIGHT - EDGE)

    def across(values: Any) -> Any:
        return np.interp(values, ends[0], (left, WIDTH - EDGE))

    def up(values: Any) -> Any:
        return np.interp(values, ends[1], (bottom, EDGE))

    if plot.across:
        for tick in _ticks(*ends[0]):
            _add(picture, "text", f"{tick:,.6g}", x=across(tick), y=bottom + 18)
        for tick in _ticks(*ends[1]):
            _add(picture, "line", x1=left, x2=WIDTH - EDGE, y1=up(tick), y2=up(tick))
            _add(picture, "text", f"{tick:,.6g}", x=left - 6, y=up(tick) + 4, class_="end")
        _add(picture, "text", plot.across, x=(left + WIDTH) / 2, y=HEIGHT - 6)
        _add(picture, "text", plot.up, transform=f"translate(11 {bottom // 2}) rotate(-90)")
    x, y = across(plot.x), up(plot.y)
    for at in range(len(y)):
        if plot.is_histogram:
            _add(picture, "rect", x=x[at], y=y[at], width=max(x[at + 1] - x[at] - 0.5, 0.5), height=bottom - y[at])
        else:
            shade = {} if plot.shades is None else {"style": f"--share:{plot.shades[at]:.0%}"}
            _add(
                _add(picture, "circle", cx=x[at], cy=y[at], r=3 if len(y) < 1500 else 1.8, **shade),
                "title",
                plot.names[at],
            )
    if plot.shades is not None:
        _add(parent, "small", "Orange is none, and blue is all.")
