"""A space in the window, with all that the user has done to it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from explorer.analysis.regions import Regions
from explorer.analysis.review import Review
from explorer.arrays import Array
from explorer.charting.chart import PCA, UMAP, Chart
from explorer.charting.paint import Paint
from explorer.charting.style import Style
from explorer.formats.request import Request
from explorer.gui.history import History
from explorer.items.taste import Taste
from explorer.items.variety import Flows
from explorer.judging.sections import Judgement, Section
from explorer.projection.settings import UmapSettings
from explorer.scene import Scene
from explorer.search.expression import Query
from explorer.search.finding import Finding
from explorer.space import Space
from explorer.study import ITEMS

MOST_UNDONE = 50
FIRST_TURN = (0.5, 0.35)


@dataclass
class Judged:
    # None if it was tried and gave nothing.
    result: Judgement | None = None
    detail: Any = None

    def section(self) -> Section:
        assert self.result is not None
        return self.result.section(self.detail)


@dataclass(eq=False)
class OpenSpace:
    name: str
    scene: Scene
    # The file that it came from, so that opening the file again replaces it.
    origin: object = None
    request: Request | None = None
    # The file or folder that was embedded, which no export may replace.
    source: Path | None = None
    # The project file that Save replaces without asking.
    project: Path | None = None
    # Whether the vectors were made here and are in no file yet.
    has_new_vectors: bool = False
    # Changes that only a project file can keep, counted, and how many of them one does.
    edits: int = 0
    saved_edits: int = 0
    charts: dict[str, Chart] = field(default_factory=dict)
    umap_settings: UmapSettings = field(default_factory=UmapSettings)
    # The chart in view, and the one to show when it is ready.
    projection: str = PCA
    wanted: str = UMAP
    word_axes: tuple[str, str] = ("", "")
    # The yaw and pitch of a 3-D chart.
    turn: tuple[float, float] = FIRST_TURN
    style: Style = field(default_factory=Style)
    # The style as last worked out, which lags behind it by a moment.
    paint: Paint | None = None
    findings: dict[str, Finding] = field(default_factory=dict)
    history: History[Query] = field(default_factory=History)
    # The centre and the scale, or None while everything is in view.
    camera: tuple[float, float, float] | None = None
    selection: Array | None = None
    named_selections: dict[str, Array] = field(default_factory=dict)
    review: Review = field(default_factory=Review)
    retrieval: Any = None
    # By the title of the Judge page's tab.
    judgements: dict[str, Judged] = field(default_factory=dict)
    taste: Taste = field(default_factory=Taste)
    # Drawn along with the taste.
    flows: Flows | None = None
    # The space that it was isolated from. They share the steps of Undo: a space and its selection.
    whole: OpenSpace | None = None
    steps: History[tuple[OpenSpace, Array | None]] = field(default_factory=lambda: History(MOST_UNDONE))

    def __post_init__(self) -> None:
        self.charts = dict(self.scene.charts)

    @property
    def unsaved(self) -> bool:
        return self.has_new_vectors or self.edits != self.saved_edits

    @property
    def space(self) -> Space:
        return self.scene.space

    @property
    def has_model(self) -> bool:
        return self.space.study.embedder is not None

    @property
    def is_of_items(self) -> bool:
        return self.space.labels.has_names or self.space.study.last(ITEMS) is not None

    @property
    def chart(self) -> Chart:
        return self.charts[self.projection]

    @property
    def regions(self) -> Regions:
        """UMAP's, which then colour the other layouts too; until it is ready, PCA's."""
        regions = (self.charts.get(UMAP) or self.charts[PCA]).regions
        assert regions
        return regions
