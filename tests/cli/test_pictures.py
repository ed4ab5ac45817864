import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QImage

import explorer


def project(shop, folder, *arguments):
    explorer.save(shop, folder / "shop.parquet")
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "QT_QPA_PLATFORM"}
    command = [sys.executable, "-m", "explorer", "project", folder / "shop.parquet", *arguments]
    return subprocess.run(command, env=bare, capture_output=True, text=True, check=False)


def test_a_png_needs_no_display(shop, tmp_path):
    result = project(shop, tmp_path, "-o", tmp_path / "map.png", "--width", "500", "--theme", "dark")
    image = QImage(tmp_path / "map.png")
    assert (result.returncode, image.width(), image.pixelColor(1, 1).name()) == (0, 1500, "#10141c")
    assert len({image.pixel(x, y) for x in range(0, 1500, 9) for y in range(0, 2700, 9)}) > 100


def test_an_svg_has_a_shape_for_each_row_and_a_legend(shop, tmp_path):
    project(shop, tmp_path, "-o", tmp_path / "map.svg", "--method", "pca", "--colour", "kind")
    drawing = ElementTree.parse(tmp_path / "map.svg")
    texts = [element.text for element in drawing.findall(".//{*}text")]
    assert len(drawing.findall(".//{*}circle") + drawing.findall(".//{*}ellipse")) >= 303
    assert texts[-4:] == ["kind", "hat", "Mug", "=pen"]
    assert any(text.startswith("PC 1: ") for text in texts)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(("-o", "map.png", "--colour", "knid"), "kind, price, day"), (("-o", "map.explorer", "--dims", "3"), "flat UMAP")],
)
def test_a_refusal_writes_nothing(shop, tmp_path, arguments, cause):
    result = project(shop, tmp_path, "-o", tmp_path / arguments[1], *arguments[2:])
    assert (result.returncode, cause in result.stderr, list(tmp_path.glob("map.*"))) == (2, True, [])
