"""The Huffman tree, with the word's path, its code and the probability of every leaf."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPen

from explorer.gui.diagram import CENTRE, MARGIN, RIGHT, Diagram, Pen
from explorer.gui.state import State
from explorer.lessons.step import Step

FACTORS_A_LINE = 8


class TreePicture(Diagram):
    def __init__(self, state: State) -> None:
        super().__init__(state, "The Huffman tree")
        self.step: Step | None = None
        self.caption = ""
        self.product: list[str] = []

    def show_step(self, step: Step) -> None:
        assert step.before.tree
        total = step.node_chances[: len(step.before.tree.leaves)].sum()
        self.caption = f"Each node splits its probability in two, so the leaves add up to {total:.4f}."
        self.step, leaves = step, len(step.before.tree.leaves)
        factors, chance = [f"{factor:.3f}" for factor in step.factors], step.node_chances[step.before.tree.word]
        lines = [" × ".join(factors[start:][:FACTORS_A_LINE]) for start in range(0, len(factors), FACTORS_A_LINE)]
        self.product = (" ×\n".join(lines) + f" = {chance:.4g}").split("\n")
        rows = leaves * (self.line_height + (8 if leaves < 10 else -3))
        self.setFixedHeight(rows + (2 + len(lines)) * self.line_height + 2 * MARGIN)
        self.update()

    def draw(self, pen: Pen, area: QRectF) -> None:
        if self.step is None or (tree := self.step.before.tree) is None:
            return
        example, chances, theme, leaves = self.step.before, self.step.node_chances, pen.theme, len(tree.leaves)
        line = QRectF(area.x(), area.y(), area.width(), self.line_height)
        pen.text(line, f"The code of {example.predicted} is {example.code}", bold=True)
        pen.text(line.translated(0, area.height() - line.height()), self.caption, theme.muted)
        for text in self.product:
            line.translate(0, line.height())
            pen.text(line, text, theme.accent)
        order, depths = tree.layout
        height = (area.bottom() - line.bottom() - line.height() - 6) / leaves
        edge, root = area.x() + 0.6 * area.width(), area.x() + 12
        level = (edge - root) / max(depths.values())
        places = {leaf: QPointF(edge, line.bottom() + 3 + (row + 0.5) * height) for row, leaf in enumerate(order)}
        for inner, children in enumerate(tree.children.tolist()):
            middle = (places[children[0]].y() + places[children[1]].y()) / 2
            places[leaves + inner] = QPointF(root + depths[leaves + inner] * level, middle)
        factors = dict(zip(example.targets, zip(example.code, self.step.factors.tolist(), strict=True), strict=True))

        for inner, children in enumerate(tree.children.tolist()):
            for bit, child in enumerate(children):
                start, end = places[leaves + inner], places[child]
                is_taken = inner in factors and factors[inner][0] == str(bit)
                pen.painter.setPen(QPen(QColor(theme.accent if is_taken else theme.faint), 2.5 if is_taken else 1))
                pen.painter.drawPolyline([start, QPointF(start.x(), end.y()), end])
                if is_taken and level > 56:
                    above = QRectF(start.x(), end.y() + (2 if bit else -17), level - 8, 15)
                    pen.text(above, f"{bit}: {factors[inner][1]:.3f}", theme.accent, CENTRE, size=0.9, bold=True)
        for inner in range(leaves - 1):
            radius = min(9, level / 2) if inner in factors else 3
            dot = QRectF(
                places[leaves + inner] - QPointF(radius, radius), places[leaves + inner] + QPointF(radius, radius)
            )
            pen.box(dot, theme.accent if inner in factors else theme.faint, radius=radius)
            if inner in factors:
                pen.text(dot.adjusted(-4, 0, 4, 0), str(leaves - 1 - inner), theme.canvas, CENTRE, size=0.8, bold=True)
        for leaf, name in enumerate(tree.leaves):
            is_word, row = (
                leaf == tree.word,
                QRectF(edge + 6, places[leaf].y() - height / 2, area.right() - edge - 6, height),
            )
            colour = theme.accent if is_word else theme.text
            pen.text(row.adjusted(0, 0, -0.58 * row.width(), 0), name, colour, bold=is_word)
            track = QRectF(row.x() + 0.44 * row.width(), row.center().y() - 4, 0.28 * row.width(), 8)
            pen.bar(track, chances[leaf] / chances[:leaves].max(), theme.accent if is_word else theme.faint)
            pen.text(
                row,
                f"{chances[leaf]:.4f}" if chances[leaf] >= 1e-4 else f"{chances[leaf]:.0e}",
                colour,
                RIGHT,
                bold=is_word,
            )
