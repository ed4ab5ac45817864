"""A section in the window: its figures as tiles, over its plots and tables."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from explorer.gui.judge.plot_view import PlotView
from explorer.gui.judge.table_view import TableView
from explorer.gui.state import State
from explorer.gui.widgets import STRETCH, ElidedLabel, button, column, empty, framed, label, row
from explorer.judging.sections import Figure, Link, Plot, Section, Table

MOST_TILES_ACROSS = 5


class BlockView(QWidget):
    def __init__(self, view: TableView | PlotView) -> None:
        super().__init__()
        self.view, self.title = view, ElidedLabel(role="strong")
        frame = framed(column(view, margin=3), "chart")
        self.setLayout(column(self.title, frame, spacing=4, grow=frame))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)


class SectionView(QWidget):
    followed = Signal(Link)

    def __init__(self, state: State, beside: QWidget | None = None) -> None:
        """With a widget `beside` them, the tables stand one over another and there are no plots."""
        super().__init__()
        self._state, self._has_plots = state, beside is None
        self.section: Section | None = None
        self.blocks: list[BlockView] = []
        self.caption, self._tiles = label(role="muted", wrap=True), QGridLayout()
        self._blocks = row(spacing=12) if beside is None else column()
        lower = row(self._blocks) if beside is None else row(beside, self._blocks, spacing=12)
        for place, share in enumerate((2, 1)):
            lower.setStretch(place, share)
        self.setLayout(column(self._tiles, lower, self.caption, spacing=10, grow=lower))

    def show_section(self, section: Section) -> None:
        if self.section is None or [each[:3] for each in section.figures] != [
            each[:3] for each in self.section.figures
        ]:
            self._show_tiles(section)
        self.section = section
        self.caption.setText(" ".join([section.caption, *section.notes]))
        blocks = [block for block in section.blocks if self._has_plots or isinstance(block, Table)]
        for place, block in enumerate(blocks):
            if place == len(self.blocks):
                self.blocks.append(BlockView((PlotView if isinstance(block, Plot) else TableView)(self._state)))
                self.blocks[place].view.followed.connect(self.followed)
                self._blocks.addWidget(self.blocks[place], 5 if isinstance(block, Table) and block.is_wide else 3)
            self.blocks[place].title.setText(block.title)
            self.blocks[place].view.show_block(block)  # type: ignore[arg-type]

    def _show_tiles(self, section: Section) -> None:
        empty(self._tiles)
        count = len(section.figures)
        across = count if count <= MOST_TILES_ACROSS else -(-count // 2)
        for place in range(MOST_TILES_ACROSS):
            self._tiles.setColumnStretch(place, int(place < across))
        for at, figure in enumerate(section.figures):
            self._tiles.addWidget(self._tile(at, figure), *divmod(at, across))

    def _tile(self, at: int, figure: Figure) -> QWidget:
        title = (
            button(figure.title, partial(self._follow_figure, at), "Show what is behind it", "link")
            if figure.link
            else label(figure.title, "strong")
        )
        title.setStyleSheet("padding: 0; border-width: 0; min-height: 0; font-weight: 600")
        meaning = label(figure.meaning, "muted", wrap=True)
        meaning.setAlignment(Qt.AlignmentFlag.AlignTop)
        tile = framed(
            column(
                ElidedLabel(figure.value, size=1.5), row(title, STRETCH), meaning, margin=9, spacing=1, grow=meaning
            ),
            "card",
        )
        tile.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        return tile

    def _follow_figure(self, at: int) -> None:
        if self.section and (link := self.section.figures[at].link):
            self.followed.emit(link)
