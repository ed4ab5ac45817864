"""The window. Only this package imports Qt."""

# pyqtgraph uses whichever Qt binding is already imported.
import PySide6.QtCore  # noqa: F401
