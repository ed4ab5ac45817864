"""An open space's map, selections and view as the study that a project file keeps, and back again."""

import math
from contextlib import suppress
from dataclasses import asdict, replace

from explorer.charting.chart import PCA, PROJECTIONS, UMAP
from explorer.charting.style import style_of_view
from explorer.gui.open_space import OpenSpace
from explorer.gui.questions import Questions
from explorer.gui.state import TASTE
from explorer.items.taste import Taste
from explorer.projection.settings import UmapSettings
from explorer.search.expression import Query, Term
from explorer.search.finding import SearchOptions
from explorer.space import Space
from explorer.study import Layout

# A view is a convenience. One that cannot be used is passed over, and the space opens all the same.
UNUSABLE = LookupError, TypeError, ValueError, OverflowError


def with_study(opened: OpenSpace, questions: Questions) -> Space:
    state, study = questions.state, opened.space.study
    layouts = dict(study.layouts)
    if (umap := opened.charts.get(UMAP)) and umap.settings:
        layouts[UMAP] = Layout(umap.points, asdict(umap.settings))
    focus = None if state.tool == TASTE else opened.findings.get(state.tool)
    view = {
        "layout": opened.wanted,
        "axes": opened.word_axes,
        "turn": opened.turn,
        **opened.style.as_view(),
        "camera": opened.camera if opened.wanted == opened.projection else None,
        "query": [[term.row, term.weight] for term in focus.query.terms] if focus else None,
        "vector": focus.query.vector if focus else (),
        "phrase": focus.query.phrase if focus else "",
        "taste": asdict(opened.taste),
        "search": asdict(questions.options),
    }
    return opened.space.with_study(replace(study, layouts=layouts, selections=dict(opened.named_selections), view=view))


def restore(opened: OpenSpace) -> None:
    """What belongs to the space alone, before it is shown."""
    study = opened.space.study
    opened.named_selections = dict(study.selections)
    with suppress(*UNUSABLE):
        opened.wanted = study.view["layout"] if study.view["layout"] in PROJECTIONS else UMAP
    opened.projection = next(name for name in (opened.wanted, UMAP, PCA) if name in opened.charts)
    with suppress(*UNUSABLE):
        opened.style = style_of_view(study.view)
    with suppress(*UNUSABLE):
        rows = range(len(opened.space))
        opened.taste = Taste(*(tuple(map(rows.index, study.view["taste"][side])) for side in ("liked", "disliked")))
    with suppress(*UNUSABLE):
        across, up = map(str, study.view["axes"])
        opened.word_axes = across, up
    with suppress(*UNUSABLE):
        yaw, pitch = (math.remainder(angle, math.tau) for angle in study.view["turn"])
        opened.turn = (yaw, pitch) if math.isfinite(yaw + pitch) else opened.turn
    with suppress(*UNUSABLE):
        opened.umap_settings = UmapSettings(**study.layouts["umap"].settings)
    with suppress(*UNUSABLE):
        x, y, scale = map(float, study.view["camera"])
        if max(abs(x), abs(y)) < 1e3 and math.isfinite(scale):
            opened.camera = x, y, scale


def restore_view(questions: Questions, opened: OpenSpace) -> None:
    """What the whole window shows, once the space is current."""
    view = opened.space.study.view
    with suppress(*UNUSABLE):
        questions.restore_options(SearchOptions(**view["search"]))
    with suppress(*UNUSABLE):
        terms = tuple(Term(range(len(opened.space)).index(row), float(weight)) for row, weight in view["query"])
        vector, phrase = tuple(map(float, view.get("vector", ()))), str(view.get("phrase", ""))
        if terms or vector:
            questions.ask(Query(terms, vector=vector, phrase=phrase), reveal=False, complain=lambda notice: None)
