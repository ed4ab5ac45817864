import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent

# No __main__ guard, on purpose: a worker must not run this script again.
SCRIPT = """
import sys
from PySide6.QtCore import QTimer
import explorer
from explorer.gui.launch import application
from explorer.gui.theme import RESOURCES, icon

print("started")
app = application()
def look():
    (window,) = [widget for widget in app.topLevelWidgets() if hasattr(widget, "workspace")]
    names = [opened.name for opened in window.state.spaces]
    if names == ["From Python"] and not window.workspace.loading.busy:
        window.workspace.open_sample()
        window.opener.open_files([RESOURCES / "samples" / "wikipedia.npy"])
    if len(names) == 3 and window.map_page.view.points is not None:
        print(sorted(names), icon("map").isNull(), explorer.__file__, RESOURCES, sep="\\n")
        print(sorted({"torch", "umap", "sklearn"} & set(sys.modules)))
        window.close()
timer = QTimer(interval=50)
timer.timeout.connect(look)
timer.start()
explorer.show(explorer.Space([[0, 1], [1, 0]], ["up", "right"]))
"""


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, timeout=300, **options).stdout


def test_an_installed_wheel_starts_with_its_resources(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist"))
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, source)
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", site, *tmp_path.glob("*.whl"))
    modules = {path.relative_to(ROOT) for path in (ROOT / "explorer").rglob("*.py")}
    assert modules <= {path.relative_to(site) for path in site.rglob("*.py")}

    assert len(list((site / "explorer" / "resources" / "desktop").iterdir())) == 4

    (tmp_path / "script.py").write_text(SCRIPT)
    output = run(sys.executable, "script.py", cwd=tmp_path, env={**os.environ, "PYTHONPATH": str(site)})
    assert output.splitlines() == [
        "started",
        "['From Python', 'Wikipedia sample', 'wikipedia.npy']",
        "False",
        str(site / "explorer" / "__init__.py"),
        str(site / "explorer" / "resources"),
        "[]",
    ]
