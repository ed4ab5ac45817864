from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from explorer.cli.options import add_settings, add_vector_file, chosen_settings, load_vector_file, user_path
from explorer.cli.terminal import print_notes, terminal_progress
from explorer.formats import coordinates, write
from explorer.formats.atomic import require_other_file
from explorer.formats.saving import is_project, writer_for
from explorer.projection.nonlinear import cached_umap
from explorer.projection.settings import METRICS, UmapSettings
from explorer.study import Layout


def describe(parser: ArgumentParser) -> None:
    add_vector_file(parser)
    endings = ", ".join(coordinates.WRITERS)
    parser.add_argument("-o", "--out", required=True, type=user_path, help=f"ends in {endings} or .explorer")
    parser.add_argument("--metric", choices=METRICS, default=METRICS[0])
    add_settings(parser, UmapSettings)


def run(arguments: Namespace) -> None:
    (writer_for if is_project(arguments.out) else coordinates.require_coordinates_path)(arguments.out)
    require_other_file(arguments.out, user_path(arguments.file))
    settings = UmapSettings(arguments.metric, **chosen_settings(arguments, UmapSettings))
    with terminal_progress() as progress:
        space = load_vector_file(arguments, progress)
        points = cached_umap(space, settings, progress=progress).points
        if is_project(arguments.out):
            study = space.study.with_layout("umap", Layout(points, asdict(settings)))
            write(space.with_study(study), arguments.out, progress=progress)
        else:
            coordinates.write_coordinates(space.labels, points, arguments.out)
    print_notes(space.notes)
