"""Accuracy on the cases in `benchmarks/cases`: `python -m benchmarks.accuracy [SET...]`.

Sets ending in -1 are for tuning. Those ending in -2 are only ever scored, and are the default.
"""

import random
import sys
from collections import defaultdict
from collections.abc import Iterator
from statistics import mean

from benchmarks.patient import CASES, Case, converse, load_cases
from engine.assessment import Assessment, Status, Urgency
from engine.store import load_engine
from engine.triage import Engine


def marks(case: Case, result: Assessment) -> Iterator[tuple[str, bool]]:
    ranked = [row.condition for row in result.ranking]
    if case.conditions:
        yield "first", not set(ranked[:1]).isdisjoint(case.conditions)
        yield "in three", not set(ranked[:3]).isdisjoint(case.conditions)
    if case.conditions is not None:
        yield "confident", result.status is Status.CONFIDENT
        if result.status is Status.CONFIDENT:
            yield "right if confident", ranked[0] in case.conditions
    levels = [Urgency[name.upper()] for name in case.urgency]
    yield "urgency", result.urgency in levels
    yield "urgent enough", result.urgency is not None and result.urgency >= min(levels)
    if levels == [Urgency.EMERGENCY]:
        yield "emergencies caught", result.urgency is Urgency.EMERGENCY
    elif Urgency.EMERGENCY not in levels:
        yield "no false alarm", result.urgency is not Urgency.EMERGENCY


def report(engine: Engine, name: str) -> Iterator[str]:
    cases = load_cases(name)
    modes = ["first message"]
    if any(case.story != case.text for case in cases):
        modes += ["conversation", "noisy conversation"]
    for mode in modes:
        scores, questions = defaultdict(list), []
        for number, case in enumerate(cases):
            turns = converse(engine, case, random.Random(number) if "noisy" in mode else None)
            results = list(turns) if "conversation" in mode else [next(turns)]
            questions.append(len(results) - 1)
            for measure, passed in marks(case, results[-1]):
                scores[measure].append(passed)
        figures = ", ".join(
            f"{measure} {100 * mean(passed):.0f}" for measure, passed in sorted(scores.items())
        )
        yield f"{name} ({len(cases)}), {mode}: {figures}, questions {mean(questions):.1f}"


if __name__ == "__main__":
    engine = load_engine()
    for name in sys.argv[1:] or sorted(path.stem for path in CASES.glob("*-2.jsonl")):
        print(*report(engine, name), sep="\n")
