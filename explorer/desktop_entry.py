"""Adds the program to a Linux user's menus and file types, and takes it out again."""

import re
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import platformdirs

from explorer.errors import InputError

APP_ID = "org.embedding_explorer.EmbeddingExplorer"
# For each ending of a packaged file, where it goes in the user's data folder.
PLACES = {
    ".desktop": "applications/{}.desktop",
    ".svg": "icons/hicolor/scalable/apps/{}.svg",
    ".mime.xml": "mime/packages/{}.xml",
    ".metainfo.xml": "metainfo/{}.metainfo.xml",
}


def install(*, remove: bool = False) -> list[Path]:
    if sys.platform != "linux":
        raise InputError("Menu entries are for Linux. Elsewhere, make a shortcut to embedding-explorer.")
    home = platformdirs.user_data_path()
    paths = {ending: home / place.format(APP_ID) for ending, place in PLACES.items()}
    for ending, path in paths.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        if remove:
            path.unlink(missing_ok=True)
        else:
            text = _packaged(f"{APP_ID}{ending}").read_text(encoding="utf-8")
            path.write_text(text.replace("Exec=embedding-explorer", f"Exec={_command()}"), encoding="utf-8")
    for tool, folder in (("update-mime-database", "mime"), ("update-desktop-database", "applications")):
        if shutil.which(tool):
            subprocess.run([tool, home / folder], check=False, capture_output=True)
    return list(paths.values())


def _packaged(name: str) -> Path:
    """A wheel has them among its resources, and a checkout beside those."""
    resources = Path(str(files("explorer.resources")))
    folder = resources / "desktop"
    return (folder if folder.is_dir() else resources.parent / "packaging" / "desktop") / name


def _command() -> str:
    """A virtual environment is not on a desktop's PATH. Exec escapes once as a shell would, and again as a string."""
    program = re.sub(r'["`$\\]', r"\\\g<0>", sys.executable).replace("\\", "\\\\").replace("%", "%%")
    return f'"{program}"' + ("" if getattr(sys, "frozen", False) else " -P -m explorer")
