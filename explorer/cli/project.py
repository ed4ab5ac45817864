import os
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from explorer.arrays import Floats
from explorer.charting.chart import PCA, PROJECTIONS, UMAP, WORDS, Chart, pca_chart, umap_chart, word_chart
from explorer.charting.style import BUILT_IN, NONE, REGIONS
from explorer.cli.options import add_settings, add_vector_file, chosen_settings, load_vector_file, user_path
from explorer.cli.terminal import print_notes, terminal_progress
from explorer.errors import InputError
from explorer.formats import coordinates, write
from explorer.formats.atomic import require_destination, require_other_file
from explorer.formats.saving import is_project, writer_for
from explorer.progress import Progress, Status
from explorer.projection import METHODS, project
from explorer.projection.nonlinear import cached_umap
from explorer.projection.settings import CLASSIC_MEANING, METRICS, UmapSettings
from explorer.space import Space
from explorer.study import Layout
lazy from explorer.gui.offscreen import Drawing

PICTURES = (".png", ".svg")


def describe(parser: ArgumentParser) -> None:
    add_vector_file(parser)
    endings = ", ".join([*coordinates.SUFFIXES, *PICTURES])
    parser.add_argument("-o", "--out", required=True, type=user_path, help=f"ends in {endings} or .explorer")
    parser.add_argument("--method", choices=METHODS, default=METHODS[0])
    parser.add_argument("--dims", type=int, choices=(2, 3), default=2)
    parser.add_argument("--axes", nargs=2, metavar=("ACROSS", "UP"), help="two labels or expressions to use as axes")
    parser.add_argument("--metric", choices=METRICS, default=METRICS[0])
    parser.add_argument("--classic", action="store_true", help=CLASSIC_MEANING)
    add_settings(parser, UmapSettings)
    picture, attributes = (
        parser.add_argument_group("a picture"),
        f"a metadata column, or {', '.join([*BUILT_IN, NONE])}",
    )
    picture.add_argument("--colour", "--color", default=REGIONS, metavar="NAME", help=attributes)
    picture.add_argument("--size", default=NONE, metavar="NAME", help="the same")
    picture.add_argument("--theme", choices=("light", "dark"), default="light")
    picture.add_argument("--width", type=int, default=1200, metavar="N", help="a PNG has three times as many pixels")
    picture.add_argument("--height", type=int, default=900, metavar="N")


def run(arguments: Namespace) -> None:
    out, is_picture = arguments.out, arguments.out.suffix.lower() in PICTURES
    if is_picture:
        require_destination(out)
    elif is_project(out):
        writer_for(out)
    else:
        coordinates.require_coordinates_path(out)
    require_other_file(out, user_path(arguments.file))
    if is_project(out) and (arguments.axes or (arguments.method, arguments.dims) != (UMAP, 2)):
        raise InputError("A project keeps the flat UMAP layout. Write any other to .csv, .parquet or .npy.")
    if arguments.axes and arguments.dims == 3:
        raise InputError("Axes of words make a flat map. Leave out --dims 3.")
    settings = UmapSettings(arguments.metric, classic=arguments.classic, **chosen_settings(arguments, UmapSettings))
    with terminal_progress() as progress:
        space = load_vector_file(arguments, progress)
        if is_picture:
            if sys.platform == "linux":
                # Qt would abort on a display that is named but gone, as after an ssh session.
                os.environ["QT_QPA_PLATFORM"] = "offscreen"
            look = arguments.colour, arguments.size, arguments.theme, arguments.width, arguments.height
            drawing = Drawing(space, out, *look)
            chart, name = _chart(space, arguments, settings, progress)
            progress(Status("Drawing"))
            drawing.write(chart, name if space.dims > arguments.dims else "")
        elif is_project(out):
            layout = Layout(_points(space, arguments, settings, progress), asdict(settings))
            write(space.with_study(space.study.with_layout(UMAP, layout)), out, progress=progress)
        else:
            coordinates.write_coordinates(space.labels, _points(space, arguments, settings, progress), out)
    print_notes(space.notes)


def _points(space: Space, arguments: Namespace, settings: UmapSettings, progress: Progress) -> Floats:
    if arguments.method == UMAP and not arguments.axes:
        return cached_umap(space, settings, arguments.dims, progress=progress).points
    return project(space, method=arguments.method, dims=arguments.dims, axes=arguments.axes, metric=settings.metric)


def _chart(space: Space, arguments: Namespace, settings: UmapSettings, progress: Progress) -> tuple[Chart, str]:
    if arguments.axes:
        return word_chart(space, arguments.axes), PROJECTIONS[WORDS]
    if arguments.method == PCA:
        return pca_chart(space, arguments.dims, settings.metric), PROJECTIONS[PCA]
    return umap_chart(space, settings, arguments.dims, progress=progress), PROJECTIONS[UMAP]
