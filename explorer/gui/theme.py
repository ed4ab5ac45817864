"""Colours, icons and the style sheet, in light and dark."""

from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPalette, QPixmap
from PySide6.QtWidgets import QWidget

RESOURCES = Path(str(files("explorer.resources")))
CHOICES = ("system", "light", "dark")


@dataclass(frozen=True)
class Theme:
    canvas: str
    panel: str
    wash: str
    line: str
    faint: str
    muted: str
    text: str
    accent: str
    # The accent's opposite, for inputs and negatives. Blue and orange stay apart in every kind of colour blindness.
    warning: str
    # After Okabe and Ito's and Paul Tol's palettes for colour-blind readers.
    groups: tuple[str, ...]
    scale: tuple[str, ...]


LIGHT = Theme(
    canvas="#ffffff",
    panel="#f6f7f9",
    wash="#e4ecfa",
    line="#d9dde4",
    faint="#a3aab5",
    muted="#5c6573",
    text="#1a202b",
    accent="#1f5fd0",
    warning="#c2500a",
    groups=("#2b83c6", "#e69f00", "#009e73", "#cc79a7", "#56c1e9", "#d55e00", "#6a55c2", "#a3a62c", "#9c2f63"),
    scale=("#46237a", "#31688e", "#21a088", "#8ccf4d", "#e5c100"),
)
DARK = Theme(
    canvas="#10141c",
    panel="#191e28",
    wash="#25314a",
    line="#303846",
    faint="#616b7c",
    muted="#9ba5b5",
    text="#e9edf4",
    accent="#74aaff",
    warning="#ffa14f",
    groups=("#3f93dc", "#eaa928", "#19b98c", "#dd8cbb", "#7dd3f2", "#e8703a", "#9583ec", "#c3c648", "#cf4f85"),
    scale=("#fde725", "#7ad151", "#22a884", "#3a7fb0", "#6a4fb5"),
)


def theme_for(choice: str) -> Theme:
    if choice == "system":
        return DARK if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT
    return DARK if choice == "dark" else LIGHT


def apply_theme(theme: Theme, window: QWidget) -> None:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.panel), QColor(theme.panel))
    for colour, roles in (
        (theme.canvas, (role.Base, role.HighlightedText)),
        (theme.text, (role.WindowText, role.Text, role.ButtonText)),
        (theme.accent, (role.Highlight, role.Link, role.Accent)),
        (theme.muted, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
            palette.setColor(
                QPalette.ColorGroup.Disabled, each, QColor(theme.panel if each == role.Base else theme.faint)
            )
    QGuiApplication.setPalette(palette)
    sheet = Template((RESOURCES / "styles" / "window.qss").read_text(encoding="utf-8"))
    # Qt sets a first sheet faster than it replaces one.
    window.setStyleSheet("")
    window.setStyleSheet(sheet.substitute(asdict(theme), icons=(RESOURCES / "icons").as_posix()))


def with_alpha(colour: str, alpha: float) -> QColor:
    faded = QColor(colour)
    faded.setAlphaF(alpha)
    return faded


@cache
def icon(name: str) -> QIcon:
    """Drawn in a grey that reads on both themes, and in blue when its button is checked."""
    drawing = (RESOURCES / "icons" / f"{name}.svg").read_bytes().replace(b"<svg ", b'<svg width="96" height="96" ')
    result = QIcon()
    for state, colour in ((QIcon.State.Off, b"#7a8494"), (QIcon.State.On, b"#3f82f0")):
        pixmap = QPixmap()
        pixmap.loadFromData(drawing.replace(b"currentColor", colour))
        result.addPixmap(pixmap, QIcon.Mode.Normal, state)
    faded = QPixmap()
    faded.loadFromData(drawing.replace(b'"currentColor"', b'"#7a8494" opacity="0.35"'))
    result.addPixmap(faded, QIcon.Mode.Disabled)
    return result
