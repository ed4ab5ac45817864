"""From text to a Space."""

import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from explorer.errors import counted, quoted
from explorer.formats.options import ReadOptions
from explorer.formats.prose import passages
from explorer.formats.reading import Reading
from explorer.progress import Progress, Status, silent
from explorer.space import Space
from explorer.streams import PathLike
from explorer.study import Study
from explorer.training.corpus import Corpus, read_corpus
from explorer.training.glove import Glove
from explorer.training.learning import Learner
from explorer.training.reports import Steering
from explorer.training.run import Run
from explorer.training.settings import TrainingSettings
from explorer.training.softmax import FullSoftmax
from explorer.training.vocabulary import Vocabulary
from explorer.training.word2vec import AS_IN_TEXT, Draws, Word2Vec


def train(
    path: PathLike,
    method: str = "skipgram",
    objective: str = "negative",
    dims: int = 100,
    window: int | None = None,
    negatives: int = 5,
    min_count: int = 5,
    sample: float | None = None,
    epochs: int | None = None,
    rate: float | None = None,
    threads: int | None = None,
    seed: int = 0,
    *,
    vectors: str | None = None,
    text: str | None = None,
    encoding: str | None = None,
    tokenised: bool = False,
    progress: Progress = silent,
    steering: Callable[[], Steering] | None = None,
) -> Space:
    """Learns a vector for each word of a file, a folder or a table's column `text`. None stands for a good value."""
    settings = TrainingSettings(
        method, objective, vectors, tokenised, dims, window, negatives, min_count, sample, epochs, rate, threads, seed
    )
    reading = Reading(ReadOptions(encoding=encoding))
    with read_corpus(passages(path, reading, text), tokenised, progress) as corpus:
        space = fit(corpus, Vocabulary.of(corpus, min_count), settings, progress, steering)
    damaged = [word for word in corpus.words if "\ufffd" in word]
    for word in damaged[:1]:
        reading.notes.append(
            f"The text is not all UTF-8, which damaged {counted(len(damaged), 'word')}, such as {quoted(word)}. "
            "Save it as UTF-8 and train again."
        )
    source = {"file": Path(path).absolute().name, **({"column": text} if text else {})}
    study = replace(space.study, provenance=({"step": "train", **source, **space.study.provenance[0]},))
    return space.relabelled(space.labels, None, reading.distinct_notes + space.source_notes).with_study(study)


def fit(
    corpus: Corpus,
    vocabulary: Vocabulary,
    settings: TrainingSettings,
    progress: Progress = silent,
    steering: Callable[[], Steering] | None = None,
    draws: Draws = AS_IN_TEXT,
) -> Space:
    progress(Status("Starting to train"))
    settings = settings.fitted(vocabulary.tokens)
    with ExitStack() as stack:
        learner: Learner
        if settings.loss == "glove":
            learner = Glove(corpus, vocabulary, settings, stack.enter_context(tempfile.TemporaryFile()), progress)
        elif settings.loss == "softmax":
            learner = FullSoftmax(corpus, vocabulary, settings)
        else:
            learner = Word2Vec(corpus, vocabulary, settings, draws)
        run = Run(learner, vocabulary, settings, progress, steering)
        model = run.to_the_end()
    facts, notes = {"words": vocabulary.tokens, **settings.in_use}, []
    if run.done < 1:
        facts["stopped_at"] = round(run.done, 4)
        notes.append(f"Training was stopped {run.done:.0%} of the way through.")
    return Space(model.vectors(), vocabulary.words, notes=notes, study=Study(model=model).after("train", **facts))
