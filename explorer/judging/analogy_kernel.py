"""Answers many analogies at once.

The cosine with b - a + c is in proportion to cos(b) - cos(a) + cos(c). Questions share few words, so each word's
cosines are worked out once, and a question costs two additions a row instead of a dot product.
"""

from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from explorer.arrays import Array, Floats, row_blocks
from explorer.lanes import WIDTH, compiled, inlined, larger, load, spread, total
from explorer.progress import Progress, Status
from explorer.space import Space
from explorer.threads import on_all_cores

EXCLUDED, KEPT, BASELINE = range(3)
QUESTIONS_AT_ONCE, ROWS_AT_ONCE, ROWS_BETWEEN_REPORTS = 2048, 1024, 1 << 14
# Rows are looked at one by one only in a stretch where some score beats the best so far.
STRETCH = 128
# Stands for the cosine of a row that cannot be an answer.
NEVER = -1e30


def answers(space: Space, questions: Array, same_word: Array, progress: Progress) -> Array:
    """Three rows for each (a, b, c): its answer with the inputs excluded, with them kept, and from c alone.

    `same_word` gives each candidate row the first that has its label in any case.
    """
    best, found = np.full((len(questions), 3), NEVER / 4, np.float32), np.full((len(questions), 3), -1, np.int64)
    batches = [
        (some, *np.unique(questions[some], return_inverse=True))
        for some in row_blocks(len(questions), 1, QUESTIONS_AT_ONCE)
    ]

    def answer(candidates: Floats, barred: Floats, first: int, batch: tuple[slice, Array, Array]) -> None:
        some, words, places = batch
        unit, cosines = space.unit(words), np.empty((len(words), ROWS_AT_ONCE), np.float32)
        for block in row_blocks(len(candidates), 1, ROWS_AT_ONCE):
            np.matmul(unit, candidates[block].T, out=cosines)
            _scan(
                cosines,
                barred[block][np.newaxis],
                first + block.start,
                same_word,
                places,
                questions[some],
                best[some],
                found[some],
            )

    # Each thread has a batch of its own, so BLAS must start none.
    with threadpool_limits(1, "blas"):
        for rows in row_blocks(len(same_word), 1, ROWS_BETWEEN_REPORTS):
            progress(Status("Answering the analogies", rows.start / len(same_word)))
            usable = np.flatnonzero(~np.isnan(space.norms[rows]))
            size = -(-(rows.stop - rows.start) // ROWS_AT_ONCE) * ROWS_AT_ONCE
            candidates, barred = np.zeros((size, space.dims), np.float32), np.full(size, NEVER, np.float32)
            candidates[usable], barred[usable] = space.unit(rows.start + usable), 0
            on_all_cores(partial(answer, candidates, barred, rows.start), batches)
    return found


@inlined
def _beats(scores: Floats, floor: float) -> bool:
    return total(larger(scores - spread(floor), spread(0))) > 0


@compiled
def _scan(
    cosines: Floats,
    barred: Floats,
    first: int,
    same_word: Array,
    places: Array,
    inputs: Array,
    best: Floats,
    found: Array,
) -> None:
    for start in range(0, min(ROWS_AT_ONCE, len(same_word) - first), STRETCH):
        for at in range(len(places)):
            a, b, c = places[at, 0], places[at, 1], places[at, 2]
            highest = alone = spread(NEVER)
            for column in range(start, start + STRETCH, WIDTH):
                near = load(cosines, c, column) + load(barred, 0, column)
                alone = larger(alone, near)
                highest = larger(highest, load(cosines, b, column) - load(cosines, a, column) + near)
            if not (_beats(highest, best[at, EXCLUDED]) or _beats(alone, best[at, BASELINE])):
                continue
            for column in range(start, min(start + STRETCH, len(same_word) - first)):
                nearness = cosines[c, column] + barred[0, column]
                score = cosines[b, column] - cosines[a, column] + nearness
                if score > best[at, EXCLUDED] or nearness > best[at, BASELINE]:
                    word = same_word[first + column]
                    if score > best[at, KEPT]:
                        best[at, KEPT], found[at, KEPT] = score, word
                    if word != inputs[at, 0] and word != inputs[at, 1] and word != inputs[at, 2]:
                        if score > best[at, EXCLUDED]:
                            best[at, EXCLUDED], found[at, EXCLUDED] = score, word
                        if nearness > best[at, BASELINE]:
                            best[at, BASELINE], found[at, BASELINE] = nearness, word
