"""What a full softmax or GloVe predicts, before the step and after it."""

import math

from explorer.gui.diagram import Bar, Bars, signed
from explorer.lessons.step import Step


def show_prediction(bars: Bars, step: Step, following: Step) -> None:
    example = step.before
    if example.loss == "glove":
        wanted, score, next_score = math.log(example.count), float(step.scores[0]), float(following.scores[0])
        rows = [
            Bar("log X", wanted, 0, signed(wanted, 4), True),
            Bar("prediction", score, next_score, signed(score, 4), is_warm=True),
        ]
        bars.show_bars(f"Their count is X = {example.count:,.2f}", rows, "The thin bar is after the step.")
        return
    now, then = step.probabilities, following.probabilities
    rows = [
        Bar(
            example.names[example.inputs + j],
            now[j],
            then[j],
            f"{now[j]:.4f}",
            example.labels[j],
            not example.labels[j],
        )
        for j in step.shown
    ]
    if others := len(now) - len(rows):
        rest, rest_then = (1 - chances[step.shown].sum() for chances in (now, then))
        rows.append(Bar(f"{others:,} more", rest, rest_then, f"{rest:.4f}"))
    caption = f"They add up to {now.sum():.4f}. Thin bars are after the step."
    bars.show_bars("The probability of each word", rows, caption)
