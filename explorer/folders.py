"""Where the program keeps its own files. EMBEDDING_EXPLORER_HOME moves them all, for tests and portable installs."""

import os
from pathlib import Path

import platformdirs

NAME = "embedding-explorer"
HOME_VARIABLE = "EMBEDDING_EXPLORER_HOME"


def cache_folder() -> Path:
    home = os.environ.get(HOME_VARIABLE)
    return Path(home, "cache") if home else platformdirs.user_cache_path(NAME, appauthor=False)


def recovery_folder() -> Path:
    """Not in the cache, which cleaning tools empty."""
    return Path(os.environ.get(HOME_VARIABLE) or platformdirs.user_data_path(NAME, appauthor=False), "unsaved")


def settings_file() -> Path:
    return Path(os.environ.get(HOME_VARIABLE) or platformdirs.user_config_path(NAME, appauthor=False), "settings.ini")
