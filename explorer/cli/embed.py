from argparse import ArgumentParser, Namespace

from explorer import formats
from explorer.cli.downloads import add_download_option, with_consent
from explorer.cli.options import user_path
from explorer.cli.terminal import print_notes
from explorer.encoders.contexts import USUAL_COUNT, in_context
from explorer.encoders.embedding import embed
from explorer.encoders.tokens import token_table
from explorer.errors import InputError, counted, visible
from explorer.formats.atomic import require_other_file
from explorer.progress import Progress
from explorer.space import Space


def describe(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help="a table or a text, or a folder of photos")
    parser.add_argument("-o", "--out", required=True, type=user_path, help=f"ends in {', '.join(formats.WRITERS)}")
    parser.add_argument("--text", metavar="COL", help="a table's text column (default: the one with the most words)")
    parser.add_argument("--model", metavar="NAME", help="a Hugging Face name or a folder (default: suits the input)")
    parser.add_argument("--encoding", metavar="NAME", help="the encoding of a text that is not UTF-8, such as cp1250")
    add_download_option(parser)
    other = parser.add_mutually_exclusive_group()
    other.add_argument("--word", help="make a row for each occurrence of this word, in its context")
    other.add_argument("--tokens", action="store_true", help="INPUT is a language model; write its token table")
    parser.add_argument("--layer", type=int, metavar="N", help="with --word: the layer, from 0 for the input")
    parser.add_argument("--most", type=int, default=USUAL_COUNT, metavar="N", help="with --word: how many at most")


def run(arguments: Namespace) -> None:
    formats.writer_for(arguments.out)
    require_other_file(arguments.out, path := user_path(arguments.input))
    if arguments.layer is not None and arguments.word is None:
        raise InputError("--layer is for the occurrences of a word. Give --word too.")

    def job(download: bool, progress: Progress) -> tuple[Space, list[str]]:
        options = {"text": arguments.text, "encoding": arguments.encoding, "download": download, "progress": progress}
        if arguments.tokens:
            space = token_table(arguments.input, download=download, progress=progress)
        elif arguments.word is not None:
            space = in_context(
                arguments.word, path, arguments.model, layer=arguments.layer, most=arguments.most, **options
            )
        else:
            space = embed(path, arguments.model, **options)
        return space, formats.write(space, arguments.out, progress=progress)

    space, changes = with_consent(job, arguments.download, unasked=True)
    print_notes(space.notes + changes)
    print(f"Wrote {counted(len(space), 'row')} x {counted(space.dims, 'dimension')} to {visible(str(arguments.out))}")
