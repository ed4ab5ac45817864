"""An open space's map, selections and view as the study that a project file keeps, and back again."""

import math
from contextlib import suppress
from dataclasses import asdict, replace

from explorer.gui.questions import Questions
from explorer.gui.state import OpenSpace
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
    if opened.umap is not None and (opened.umap is not opened.scene.ready_umap or "umap" not in layouts):
        layouts["umap"] = Layout(opened.umap, asdict(opened.umap_settings))
    focus = opened.findings.get(state.tool)
    view = {
        "layout": "pca" if opened.points is opened.scene.pca else "umap",
        "colouring": state.colouring,
        "camera": opened.camera,
        "query": [[term.row, term.weight] for term in focus.query.terms] if focus else None,
        "search": asdict(questions.options),
    }
    return opened.space.with_study(replace(study, layouts=layouts, selections=dict(opened.named_selections), view=view))


def restore(opened: OpenSpace) -> None:
    """What belongs to the space alone, before it is shown."""
    study = opened.space.study
    opened.named_selections = dict(study.selections)
    opened.umap = opened.scene.ready_umap
    if opened.umap is not None and study.view.get("layout") != "pca":
        opened.projection = "umap"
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
        if view["colouring"] in opened.scene.colours:
            questions.state.set_colouring(view["colouring"])
    with suppress(*UNUSABLE):
        questions.restore_options(SearchOptions(**view["search"]))
    with suppress(*UNUSABLE):
        terms = tuple(Term(range(len(opened.space)).index(row), float(weight)) for row, weight in view["query"])
        if terms:
            questions.ask(Query(terms), reveal=False, complain=lambda notice: None)
