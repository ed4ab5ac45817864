from argparse import ArgumentParser, Namespace

from explorer import formats
from explorer.cli.options import add_settings, chosen_settings, user_path
from explorer.cli.terminal import print_notes, terminal_progress
from explorer.errors import counted, visible
from explorer.formats.atomic import require_other_file
from explorer.model import METHODS, OBJECTIVES, VIEWS
from explorer.training.settings import TOKENISED_MEANING, TrainingSettings
from explorer.training.trainer import train


def describe(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="CORPUS", type=user_path, help="a text, a folder or zip of them, or a table")
    parser.add_argument("-o", "--out", required=True, type=user_path, help=f"ends in {', '.join(formats.WRITERS)}")
    parser.add_argument("--method", choices=METHODS, default=TrainingSettings.method)
    parser.add_argument("--objective", choices=OBJECTIVES, default=TrainingSettings.objective)
    parser.add_argument("--vectors", choices=VIEWS, help="which vectors to write (default: W, or for GloVe the sum)")
    parser.add_argument("--text", metavar="COL", help="a table's text column (default: the one with the most words)")
    parser.add_argument("--encoding", metavar="NAME", help="the encoding of a text that is not UTF-8, such as cp1250")
    parser.add_argument("--tokenised", action="store_true", help=TOKENISED_MEANING)
    add_settings(parser, TrainingSettings)


def run(arguments: Namespace) -> None:
    formats.writer_for(arguments.out)
    require_other_file(arguments.out, arguments.corpus)
    settings = chosen_settings(arguments, TrainingSettings)
    with terminal_progress() as progress:
        space = train(
            arguments.corpus,
            arguments.method,
            arguments.objective,
            vectors=arguments.vectors,
            text=arguments.text,
            encoding=arguments.encoding,
            tokenised=arguments.tokenised,
            progress=progress,
            **settings,
        )
        changes = formats.write(space, arguments.out, progress=progress)
    print_notes(space.notes + changes)
    print(f"Wrote {counted(len(space), 'word')} x {counted(space.dims, 'dimension')} to {visible(str(arguments.out))}")
