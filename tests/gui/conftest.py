from tests.gui.fixtures import app, qapp, sample  # noqa: F401
