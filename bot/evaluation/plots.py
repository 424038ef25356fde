"""ROC curves, confusion matrices and the calibration plot."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from math import ceil
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from sklearn.metrics import auc, roc_curve

from bot.evaluation.cases import OTHER
from bot.evaluation.experiment import Experiment
from bot.evaluation.scores import NO_ANSWER, Result, Share
from engine.knowledge.model import Corpus

_BINS = 10
_PANELS_ACROSS = 7
_CELL, _WIDEST = 0.17, 40.0  # inches
_RATES = ("False positive rate", "True positive rate")


def roc_curves(results: Sequence[Result], corpus: Corpus) -> Figure:
    """Each class against the rest: all conditions pooled, and then each group that has cases."""
    column = {id_: number for number, id_ in enumerate(corpus.conditions)}
    believed = np.zeros((len(results), len(column)))  # a condition that was not ranked stays at 0
    true = np.zeros_like(believed, dtype=bool)
    for number, result in enumerate(results):
        for row in result.assessment.ranking:
            believed[number, column[row.condition]] = row.probability
        if result.case.in_catalogue:
            true[number, column[result.truth]] = True
    curves = {"all conditions, pooled": (true.ravel(), believed.ravel())}
    groups = np.array([condition.group for condition in corpus.conditions.values()])
    for group in dict.fromkeys(groups):
        members = true[:, groups == group].any(axis=1)
        if members.any() and not members.all():
            curves[group] = members, believed[:, groups == group].sum(axis=1)
    across = min(len(curves), _PANELS_ACROSS)
    down = ceil(len(curves) / across)
    figure = Figure(figsize=(max(2.6 * across, 5), max(2.7 * down + 0.7, 4)), constrained_layout=True)
    figure.suptitle("ROC curves, each class against the rest")
    figure.supxlabel(_RATES[0])
    figure.supylabel(_RATES[1])
    for number, (name, (members, scores)) in enumerate(curves.items(), 1):
        axes = _unit_square(figure.add_subplot(down, across, number))
        _roc(axes, members, scores, f"n = {members.sum()}")
        axes.set_title(name.replace("_", " "), fontsize=10)
        axes.legend(loc="lower right", fontsize=8, frameon=False, handlelength=0)
    return figure


def method_curves(experiment: Experiment) -> Figure:
    """The paper's Figure 3."""
    true = (experiment.truths[:, None] == range(len(experiment.classes))).ravel()
    figure = Figure(figsize=(12, 6.6), constrained_layout=True)
    figure.suptitle(f"ROC curves of the methods: {len(experiment.classes)} classes pooled")
    for number, reads in enumerate(("words", "symptoms"), 1):
        axes = _unit_square(figure.add_subplot(1, 2, number))
        for trial in experiment.trials:
            if trial.reads == reads:
                style = "-" if trial.cross_validated is not None else "--"
                _roc(axes, true, trial.scores.ravel(), trial.method, linestyle=style)
        axes.set(title=f"Methods that read {reads}", xlabel=_RATES[0], ylabel=_RATES[1])
        axes.legend(loc="lower right", fontsize=9)
    return figure


def confusion_of_conditions(results: Sequence[Result], corpus: Corpus) -> Figure:
    groups = {id_: condition.group for id_, condition in corpus.conditions.items()}
    order = list(dict.fromkeys(groups.values()))
    blocks = dict(sorted(groups.items(), key=lambda item: order.index(item[1])))
    return _confusion(results, lambda id_: id_, blocks, "Conditions")


def confusion_of_groups(results: Sequence[Result], corpus: Corpus) -> Figure:
    groups = {id_: f"{condition.group} group" for id_, condition in corpus.conditions.items()}
    return _confusion(results, lambda id_: groups.get(id_, id_), dict.fromkeys(groups.values(), ""), "Groups")


def calibration(results: Sequence[Result], _: Corpus) -> Figure:
    """How often the first condition is right, by the probability that it was given."""
    ranked = [result for result in results if result.assessment.ranking]
    believed = np.array([result.assessment.ranking[0].probability for result in ranked])
    right = np.array([result.within(1) for result in ranked])
    bins = np.minimum(believed * _BINS, _BINS - 1).astype(int)
    figure = Figure(figsize=(6.5, 8), constrained_layout=True)
    curve, counts = figure.subplots(2, 1, sharex=True, gridspec_kw={"height_ratios": (4, 1)})
    _unit_square(curve).set_aspect("auto")
    gap = 0.0
    for number in np.unique(bins):
        share, mean = Share.of(right[bins == number]), believed[bins == number].mean()
        curve.plot([mean, mean], share.interval(), color="tab:blue", alpha=0.5)
        curve.plot(mean, share.value, "o", color="tab:blue")
        counts.bar_label(counts.bar((number + 0.5) / _BINS, share.total, 0.9 / _BINS, color="tab:gray"))
        gap += abs(share.value - mean) * share.total / len(ranked)
    title = f"Calibration: mean gap {100 * gap:.1f} points" if ranked else "Calibration: no case was ranked"
    curve.set(
        title=f"{title}\nBelow the diagonal, the engine is too sure", ylabel="Share right, 95% interval"
    )
    counts.set(xlabel="Probability given to the first condition", ylabel="Cases", yticks=[])
    counts.spines[["top", "right"]].set_visible(False)
    return figure


def _confusion(
    results: Sequence[Result], class_of: Callable[[str], str], blocks: Mapping[str, str], title: str
) -> Figure:
    """`blocks` orders the classes, and a line is ruled wherever its value changes."""
    pairs = Counter((class_of(result.truth), class_of(result.answer)) for result in results)
    used = {name for pair in pairs for name in pair}
    shared = [name for name in blocks if name in used]
    rows, columns = shared + [OTHER] * (OTHER in used), shared + [NO_ANSWER] * (NO_ANSWER in used)
    counts = np.array([[pairs[truth, answer] for answer in columns] for truth in rows])
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    side = float(np.clip(_CELL * len(rows) + 3, 9, _WIDEST))
    size = min(10, 48 * (side - 3) / max(len(rows), len(columns)))  # points, to fit a cell
    figure = Figure(figsize=(side + 1.5, side), constrained_layout=True)
    axes = figure.add_subplot()
    # Right answers are blue and wrong ones red, so that a mistake stands out among many classes.
    wrong = np.array([NO_ANSWER if name == OTHER else name for name in rows])[:, None] != np.array(columns)
    shade = np.where(counts, 0.2 + 0.7 * shares, np.nan) * np.where(wrong, -1, 1)
    axes.imshow(shade, cmap="RdBu", vmin=-1, vmax=1, interpolation="nearest")
    for row, column in zip(*np.nonzero(counts), strict=True):
        count, colour = str(counts[row, column]), "white" if shares[row, column] > 0.55 else "black"
        fitted = size * min(1, 2.2 / len(count))
        axes.text(column, row, count, ha="center", va="center", size=fitted, color=colour, in_layout=False)
    axes.set_xticks(range(len(columns)), [n.replace("_", " ") for n in columns], rotation=90, fontsize=size)
    axes.set_yticks(range(len(rows)), [n.replace("_", " ") for n in rows], fontsize=size)
    # Among many classes, the eye cannot follow a column down to its name.
    mistakes = counts * wrong
    erring = np.flatnonzero(mistakes.any(axis=1))
    usual = [columns[mistakes[row].argmax()].replace("_", " ") for row in erring]
    margin = axes.secondary_yaxis("right", ylabel="Most often taken for")
    margin.set_ticks(erring, usual, fontsize=size, color="firebrick")
    for rule, names in ((axes.axhline, rows), (axes.axvline, columns)):
        for edge in range(1, len(names)):
            between = blocks.get(names[edge - 1]) != blocks.get(names[edge])
            rule(edge - 0.5, color="0.45" if between else "0.9", linewidth=0.6, zorder=2 if between else 1)
    axes.set_title(
        f"{title}: right in blue, wrong in red, darker for more of the row", fontsize=0.4 * side + 8
    )
    axes.set(xlabel="Ranked first", ylabel="Label")
    return figure


def _unit_square(axes: Axes) -> Axes:
    axes.plot([0, 1], [0, 1], color="0.7", linestyle=":")
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), aspect="equal")
    axes.spines[["top", "right"]].set_visible(False)
    return axes


def _roc(axes: Axes, true: ArrayLike, scores: ArrayLike, name: str, **style: Any) -> None:
    false_rate, true_rate, _ = roc_curve(true, scores)
    axes.plot(false_rate, true_rate, label=f"{name}, AUC {auc(false_rate, true_rate):.3f}", **style)
