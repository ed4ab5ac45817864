from argparse import ArgumentParser, Namespace

from explorer import formats
from explorer.cli.downloads import add_download_option, with_consent
from explorer.cli.findings import add_outputs, put_out, require_outputs
from explorer.cli.options import add_vector_file, load_vector_file, user_path
from explorer.cli.terminal import print_notes, terminal_progress
from explorer.errors import InputError, quoted
from explorer.formats.atomic import require_other_file
from explorer.formats.benchmarks import read_word_lines, read_word_tests
from explorer.judging import built_in
from explorer.judging.association import bias
from explorer.judging.direction import direction, without_direction
from explorer.judging.sections import Judgement, listed
from explorer.judging.typed import typed_pairs, typed_words
from explorer.progress import Progress
from explorer.space import Space
lazy from explorer.judging.outcomes import outcomes


def describe(parser: ArgumentParser) -> None:
    add_vector_file(parser)
    tests = parser.add_argument_group("association tests, which run unless something else is asked")
    tests.add_argument("--tests", type=user_path, metavar="F", help="a JSON file (default: the ten published tests)")
    tests.add_argument("--test", metavar="ID", action="append", help="only this one, such as WEAT7; may be repeated")
    along = parser.add_argument_group("a direction")
    along.add_argument("--pairs", help="a file of pairs, or such as 'she he, woman man' (default: female and male)")
    along.add_argument("--words", help="a file of words, or such as 'nurse, pilot' (default: some jobs)")
    along.add_argument("--remove", type=user_path, metavar="OUT", help="write the vectors without the direction")
    groups = parser.add_argument_group("outcomes by group")
    groups.add_argument("--by", metavar="COL", help="the metadata column that holds the groups")
    groups.add_argument("--query", metavar="TEXT", action="append", default=[], help="may be repeated")
    groups.add_argument("-k", type=int, default=20, metavar="N", help="results for each query (default: 20)")
    add_download_option(groups)  # type: ignore[arg-type]
    add_outputs(parser)


def run(arguments: Namespace) -> None:
    require_outputs(arguments)
    is_direction = any(each is not None for each in (arguments.pairs, arguments.words, arguments.remove))
    is_outcomes = bool(arguments.by or arguments.query)
    if is_direction + is_outcomes + bool(arguments.tests or arguments.test) > 1:
        raise InputError("Ask for one thing at a time: association tests, a direction, or outcomes by group.")
    if arguments.remove:
        formats.writer_for(arguments.remove)
        require_other_file(arguments.remove, user_path(arguments.file))
    with terminal_progress() as progress:
        space = load_vector_file(arguments, progress)

    def job(download: bool, progress: Progress) -> Judgement:
        if is_outcomes:
            return outcomes(
                space, arguments.query, arguments.by or "", arguments.k, download=download, progress=progress
            )
        return (_direction if is_direction else _tests)(space, arguments, progress)

    finding = with_consent(job, arguments.download, unasked=False)
    print_notes(space.notes)
    put_out(arguments, [finding.section()], finding.as_json())


def _tests(space: Space, arguments: Namespace, progress: Progress) -> Judgement:
    tests = read_word_tests(arguments.tests) if arguments.tests else built_in.published_tests()
    by_id = {test.id.lower(): test for test in tests}
    for name in arguments.test or ():
        if name.lower() not in by_id:
            raise InputError(f"There is no test {quoted(name)}. Choose from {listed([test.id for test in tests])}.")
    return bias(space, [by_id[name.lower()] for name in arguments.test] if arguments.test else tests, progress=progress)


def _direction(space: Space, arguments: Namespace, progress: Progress) -> Judgement:
    def lines_in(text: str | None) -> list[list[str]] | None:
        return read_word_lines(user_path(text)) if text and user_path(text).is_file() else None

    pairs = built_in.PAIRS if arguments.pairs is None else lines_in(arguments.pairs) or typed_pairs(arguments.pairs)
    lines = [built_in.JOBS] if arguments.words is None else lines_in(arguments.words) or [typed_words(arguments.words)]
    found = direction(space, pairs, [word for line in lines for word in line], progress=progress)
    if arguments.remove:
        after, found = without_direction(space, found, progress=progress)
        print_notes(formats.write(after, arguments.remove, progress=progress))
    return found
