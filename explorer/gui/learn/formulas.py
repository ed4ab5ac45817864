"""Each stage of the next step, as its formula with the live numbers put in."""

from collections.abc import Iterable
from html import escape
from typing import TYPE_CHECKING

from explorer.gui.learn.arrows import word_colours
from explorer.gui.theme import Theme

if TYPE_CHECKING:
    from explorer.training.step import Step


def _number(value: float) -> str:
    return f"{round(value, 4) + 0.0:.4f}".replace("-", "−")


def _factor(value: float) -> str:
    """An operand: as short as four decimals allow, and in brackets if negative."""
    text = _number(value).rstrip("0").rstrip(".")
    return f"({text})" if text.startswith("−") else text


def _operand(vector: Iterable[float]) -> str:
    return f"({', '.join(_factor(value).strip('()') for value in vector)})".replace(" ", "&nbsp;")


def _result(value: float | Iterable[float]) -> str:
    text = f"({',&nbsp;'.join(map(_number, value))})" if isinstance(value, Iterable) else _number(value)
    return f"=&nbsp;<b>{text}</b>"


def formulas(step: "Step", following: "Step", held: bool, theme: Theme) -> str:
    """Rich text. `following` is the step after this one, whose scores show what this one achieves."""
    before, rate = step.before, _factor(step.rate)
    v, contexts = before.vectors[0], list(enumerate(before.contexts))
    centre, *names = (
        f'<span style="color: {colour}">{escape(word)}</span>'
        for word, colour in zip(before.words, word_colours(before, theme), strict=True)
    )
    p, e, y = step.probabilities, step.errors, before.is_neighbour

    def products(u: Iterable[float]) -> str:
        return " + ".join(f"{_factor(a)} × {_factor(b)}" for a, b in zip(v, u, strict=True))

    def moved(j: int, u: Iterable[float]) -> str:
        if held:
            return f"held at {_operand(u)}"
        return f"{_operand(u)} − {rate} × {_factor(e[j])} × {_operand(v)} {_result(step.after.contexts[j])}"

    losses = " ".join(f"− log {_factor(p[j])}" if y[j] else f"− log(1 − {_factor(p[j])})" for j, _ in contexts)
    pulls = " + ".join(f"{_factor(e[j])} × {_operand(u)}" for j, u in contexts)
    stages: list[tuple[str, str, list[tuple[str, str]]]] = [
        ("Score", "s = v · u", [(names[j], f"{products(u)} {_result(step.scores[j])}") for j, u in contexts]),
        (
            "Sigmoid",
            "p = 1 / (1 + exp(−s)), the chance of being neighbours",
            [(names[j], f"1 / (1 + exp(−{_factor(step.scores[j])})) {_result(p[j])}") for j, _ in contexts],
        ),
        (
            "Error",
            "e = p − y, where y is 1 for a neighbour and 0 for a negative",
            [(names[j], f"{_factor(p[j])} − {int(y[j])} {_result(e[j])}") for j, _ in contexts],
        ),
        (
            "Loss",
            "L = − log p for each neighbour, − log(1 − p) for each negative",
            [("", f"{losses} {_result(step.loss)}")],
        ),
        ("Gradient", "g = Σ e × u", [(centre, f"{pulls} {_result(step.gradient)}")]),
        (
            "New position",
            "v − rate × g, and u − rate × e × v",
            [(centre, f"{_operand(v)} − {rate} × {_operand(step.gradient)} {_result(step.after.vectors[0])}")]
            + [(names[j], moved(j, u)) for j, u in contexts],
        ),
        (
            "Afterwards",
            f"the loss goes from {_number(step.loss)} to {_number(following.loss)}",
            [
                (names[j], f"score {_number(step.scores[j])} → <b>{_number(following.scores[j])}</b>")
                for j, _ in contexts
            ],
        ),
    ]
    rows = []
    for index, (title, formula, lines) in enumerate(stages, 1):
        heading = f'<b>{index}&nbsp; {title}</b> &nbsp; <span style="color: {theme.muted}">{formula}</span>'
        rows.append(f'<tr><td colspan="2" style="padding-top: {9 if index > 1 else 0}px">{heading}</td></tr>')
        rows += [
            f'<tr><td style="padding: 0 12px 0 18px">{name}</td><td width="100%">{line}</td></tr>'
            for name, line in lines
        ]
    return f'<table cellspacing="3">{"".join(rows)}</table>'
