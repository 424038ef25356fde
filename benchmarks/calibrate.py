"""Fits `corpus/calibration.csv`: how much each clue weighs in a condition's probability.

Run `python -m benchmarks.calibrate` after a large change to the corpus or the classifier. It
maximises the likelihood of the right condition at every turn of the tuning cases' conversations.
"""

import random
from collections.abc import Iterable

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from benchmarks.patient import Case, converse, load_cases
from engine.knowledge.loader import BUNDLED
from engine.method.classifier import CLUES, OTHER_CLUES
from engine.method.nnsd import Floats
from engine.store import load_engine
from engine.triage import Engine

TUNING_SETS = ("complaints-1", "vignettes-1")


def examples(engine: Engine, cases: Iterable[Case]) -> tuple[Floats, Floats, Floats, Floats]:
    """For each turn: the clues, what is ruled out, which answers are right, and the turn's share of its case."""
    conditions = engine.dictionary.conditions
    rows = []
    for number, case in enumerate(cases):
        turns = [*converse(engine, case, random.Random(number) if number % 3 == 0 else None)]
        right = [*(id_ in (case.conditions or ()) for id_ in conditions), not case.conditions]
        for findings in (turn.findings for turn in turns):
            if weighed := engine.classifier.clues(findings):
                ruled_out = np.append(engine.classifier.priors.ruled_out(findings), 0)
                rows.append((weighed[0], ruled_out, right, 1 / len(turns)))
    clues, ruled_out, rights, shares = (np.array(column, dtype=float) for column in zip(*rows, strict=True))
    return clues, ruled_out, rights, shares / shares.sum()


def fit(clues: Floats, ruled_out: Floats, right: Floats, shares: Floats) -> tuple[Floats, float]:
    """The weights, and their mean log loss."""

    def loss(weights: Floats) -> tuple[float, Floats]:
        believed = softmax(weights @ clues + ruled_out, axis=1)
        # The floor stops a case that was misread beyond repair from flattening every weight.
        hit = (believed * right).sum(axis=1)
        pull = (believed * hit[:, None] - believed * right) * (shares / (hit + 1e-3))[:, None]
        return -shares @ np.log(hit + 1e-3), np.einsum("tkc,tc->k", clues, pull)

    bounds = [(0, None)] * len(CLUES) + [(None, None)] * len(OTHER_CLUES)
    best = minimize(loss, np.full(len(bounds), 0.5), jac=True, bounds=bounds)
    return best.x, best.fun


if __name__ == "__main__":
    weights, log_loss = fit(*examples(load_engine(), [c for name in TUNING_SETS for c in load_cases(name)]))
    table = "".join(f"{clue},{w:.3f}\n" for clue, w in zip((*CLUES, *OTHER_CLUES), weights, strict=True))
    (BUNDLED / "calibration.csv").write_text(f"id,weight\n{table}", "utf-8")
    print(f"{table}log loss {log_loss:.3f}")
