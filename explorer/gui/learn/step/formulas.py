"""Each stage of the next step, as its formula with the live numbers put in."""

import math
from collections.abc import Iterable
from html import escape

import numpy as np

from explorer.arrays import Array
from explorer.gui.diagram import signed
from explorer.gui.learn.step.arrows import colour_of
from explorer.gui.theme import Theme
from explorer.lessons.step import Step

# A title, a formula, and lines of (whose it is, its working).
Stage = tuple[str, str, list[tuple[str, str]]]
MOST_TERMS = 7


def _number(value: float) -> str:
    return signed(value, 4) if value == 0 or abs(value) >= 5e-5 else f"{value:.1e}".replace("-", "−")


def _factor(value: float) -> str:
    """An operand: as short as four decimals allow, and in brackets if negative."""
    text = _number(value)
    text = text if "e" in text else text.rstrip("0").rstrip(".")
    return f"({text})" if text.startswith("−") else text


def _listed(texts: Iterable[str], vector: Array) -> str:
    return f"({', '.join([*texts, *(['…'] if len(vector) > 2 else [])])})".replace(" ", "&nbsp;")


def _operand(vector: Array) -> str:
    return _listed((_factor(value).strip("()") for value in vector[:2]), vector)


def _result(value: float | Array) -> str:
    text = _listed(map(_number, value[:2]), value) if isinstance(value, Iterable) else _number(value)
    return f"=&nbsp;<b>{text}</b>"


def _products(first: Array, second: Array) -> str:
    terms = [f"{_factor(a)} × {_factor(b)}" for a, b in zip(first[:2], second[:2], strict=True)]
    return " + ".join([*terms, *(["…"] if len(first) > 2 else [])])


def _name(step: Step, vector: int, theme: Theme) -> str:
    return f'<span style="color: {colour_of(step.before, vector, theme)}">{escape(step.before.names[vector])}</span>'


def _word2vec_stages(step: Step, following: Step, held: bool, theme: Theme) -> list[Stage]:
    before, rate, s, p, e, y = (
        step.before,
        _factor(step.rate),
        step.scores,
        step.probabilities,
        step.errors,
        step.before.labels,
    )
    hidden, inputs, shown = before.hidden, range(before.inputs), step.shown[:MOST_TERMS]
    h, more = "h" if before.inputs > 1 else "v", len(shown) < len(e)
    rows = {j: before.inputs + before.targets[j] for j in shown}
    names, u = (
        {j: _name(step, row, theme) for j, row in rows.items()},
        {j: before.vectors[row] for j, row in rows.items()},
    )

    def each(working: Iterable[str]) -> list[tuple[str, str]]:
        return [
            *zip(names.values(), working, strict=True),
            *([("", f"and {len(e) - len(shown):,} more")] if more else []),
        ]

    stages: list[Stage] = []
    if before.inputs > 1:
        summed = " + ".join(_operand(before.vectors[i]) for i in inputs)
        stages.append(
            ("Average", "h is the mean of the inputs v", [("h", f"({summed}) / {before.inputs} {_result(hidden)}")])
        )
    stages.append(("Score", f"s = {h} · u", each(f"{_products(hidden, u[j])} {_result(s[j])}" for j in shown)))
    if before.loss == "softmax":
        below, right = _factor(math.exp(min(step.loss + s[y.index(True)], 700))), y.index(True)
        chances = each(f"exp({_number(s[j])}) / {below} {_result(p[j])}" for j in shown)
        stages.append(("Softmax", "p = exp(s) / Σ exp(s), over every word", chances))
        truth, loss, losses = (
            "y is 1 for the right word and 0 for the rest",
            "L = − log p of the right word",
            f"− log {_factor(p[right])}",
        )
    else:
        meaning = "being neighbours" if before.loss == "negative" else "taking branch 0"
        chances = each(f"1 / (1 + exp(−{_factor(s[j])})) {_result(p[j])}" for j in shown)
        stages.append(("Sigmoid", f"p = 1 / (1 + exp(−s)), the chance of {meaning}", chances))
        truth, loss = (
            "y is 1 for a neighbour and 0 for a negative",
            "L = − log p for each neighbour, − log(1 − p) for each negative",
        )
        losses = " ".join(f"− log {_factor(p[j])}" if y[j] else f"− log(1 − {_factor(p[j])})" for j in range(len(e)))
        if before.loss == "hierarchical":
            truth, loss = "y is 1 − the code's bit", "L = − log of the product of the path's factors, p or 1 − p"
            losses = f"− log({' × '.join(map(_factor, step.factors))})"

    pulls = " + ".join([*(f"{_factor(e[j])} × {_operand(u[j])}" for j in shown), *(["…"] if more else [])])
    moves = [
        (
            _name(step, i, theme),
            f"{_operand(before.vectors[i])} − {rate} × {_operand(step.gradient)} {_result(step.after.vectors[i])}",
        )
        for i in inputs
    ]
    moves += each(
        f"held at {_operand(u[j])}"
        if held
        else f"{_operand(u[j])} − {rate} × {_factor(e[j])} × {_operand(hidden)} {_result(step.after.vectors[rows[j]])}"
        for j in shown
    )
    factor = (
        f". Each input takes all of g, which is {before.inputs} times its own gradient" if before.inputs > 1 else ""
    )
    return [
        *stages,
        ("Error", f"e = p − y, where {truth}", each(f"{_factor(p[j])} − {int(y[j])} {_result(e[j])}" for j in shown)),
        ("Loss", loss, [("", f"{losses} {_result(step.loss)}")]),
        (
            "Gradient",
            "g = Σ e × u",
            [("h" if before.inputs > 1 else _name(step, 0, theme), f"{pulls} {_result(step.gradient)}")],
        ),
        ("New position", f"v − rate × g, and u − rate × e × {h}{factor}", moves),
        _afterwards(
            step, following, each(f"score {_number(s[j])} → <b>{_number(following.scores[j])}</b>" for j in shown)
        ),
    ]


def _glove_stages(step: Step, following: Step, held: bool, theme: Theme) -> list[Stage]:
    before, after, weight, error = step.before, step.after, step.probabilities[0], step.errors[0]
    vectors, biases = (before.vectors, after.vectors), (np.asarray(before.biases), np.asarray(after.biases))
    history = np.asarray(after.history)
    names, (w, c), count = [_name(step, 0, theme), _name(step, 1, theme)], before.vectors, _factor(before.count)
    pull, added = 2 * weight * error, " + ".join(map(_factor, biases[0]))
    gradients, rate, moves = [pull * c, pull * w], _factor(step.rate), []
    for i in range(2):
        old, new = (each[i] for each in vectors)
        scaled = f"{_operand(gradients[i])} / √{_operand(history[i, :-1])}"
        moves.append((names[i], f"{_operand(old)} − {rate} × {scaled} {_result(new)}"))
    for name, old, new, sums in zip(("b", "b′"), *biases, history[:, -1], strict=True):
        moves.append((name, f"{_factor(old)} − {rate} × {_factor(pull)} / √{_factor(sums)} {_result(new)}"))
    if held:
        moves[1], moves[3] = (names[1], f"held at {_operand(c)}"), ("b′", f"held at {_factor(biases[0][1])}")
    slopes = [
        (names[i], f"2 × {_factor(weight)} × {_factor(error)} × {_operand(other)} {_result(gradients[i])}")
        for i, other in enumerate((c, w))
    ]
    return [
        ("Prediction", "s = w · c + b + b′", [("", f"{_products(w, c)} + {added} {_result(step.scores[0])}")]),
        ("Error", "e = s − log X", [("", f"{_factor(step.scores[0])} − log {count} {_result(error)}")]),
        (
            "Weight",
            "f = min(1, (X / 100)<sup>0.75</sup>), so that rare pairs matter less",
            [("", f"min(1, ({count} / 100)<sup>0.75</sup>) {_result(weight)}")],
        ),
        ("Loss", "L = f × e²", [("", f"{_factor(weight)} × {_factor(error)}² {_result(step.loss)}")]),
        ("Gradient", "g = 2 f e × the other vector, and 2 f e for each bias", slopes),
        ("New position", "AdaGrad: each number − rate × g / √G, where G is 1 + the sum of its g² so far", moves),
        _afterwards(
            step, following, [("", f"prediction {_number(step.scores[0])} → <b>{_number(following.scores[0])}</b>")]
        ),
    ]


def _afterwards(step: Step, following: Step, lines: list[tuple[str, str]]) -> Stage:
    return "Afterwards", f"the loss goes from {_number(step.loss)} to {_number(following.loss)}", lines


def formulas(step: Step, following: Step, held: bool, theme: Theme) -> str:
    """Rich text. `following` is the step after this one, whose scores show what this one achieves."""
    stages, rows = _glove_stages if step.before.loss == "glove" else _word2vec_stages, []
    for index, (title, formula, lines) in enumerate(stages(step, following, held, theme), 1):
        heading = f'<b>{index}&nbsp; {title}</b> &nbsp; <span style="color: {theme.muted}">{formula}</span>'
        rows.append(f'<tr><td colspan="2" style="padding-top: {9 if index > 1 else 0}px">{heading}</td></tr>')
        rows += [
            f'<tr><td style="padding: 0 12px 0 18px; white-space: pre">{name}</td><td width="100%">{line}</td></tr>'
            for name, line in lines
        ]
    return f'<table cellspacing="3">{"".join(rows)}</table>'
