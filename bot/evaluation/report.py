"""The report, in Markdown that also reads well in a terminal."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from sklearn.metrics import precision_recall_fscore_support

from bot.evaluation.experiment import FOLDS, Experiment, Trial
from bot.evaluation.scores import Result, Share, accuracy, condition_scores, per_class, urgency_scores
from engine.assessment import Urgency
from engine.knowledge.model import Corpus

_CLASSES_NAMED = 4
_LEVELS = sorted(Urgency, reverse=True)


def scores_report(name: str, results: Sequence[Result], corpus: Corpus) -> str:
    labelled = [result for result in results if result.case.conditions]
    inside = sum(result.case.in_catalogue for result in results)
    triaged = [result for result in results if result.case.urgencies]
    parts = [
        f"# {name}",
        f"Cases: {len(results)}. In the catalogue: {inside}. Outside it: {len(labelled) - inside}. "
        f"With an urgency: {len(triaged)}.\n"
        "Each is scored on its text alone, before any question. Brackets hold 95% intervals.",
    ]
    if labelled:
        parts += ["## Conditions", _shares(condition_scores(labelled))]
    if triaged:
        parts += ["## Urgency", _shares(urgency_scores(triaged)), _urgency_matrix(triaged)]
    if any(result.case.language for result in results):
        parts += ["## By language", _by_language(results)]
    if labelled:
        parts += ["## By condition", _by_condition(labelled, corpus)]
    return "\n\n".join(parts)


def experiment_report(experiment: Experiment) -> str:
    classes, truths = experiment.classes, experiment.truths
    sizes = ", ".join(f"{name} {(truths == label).sum()}" for label, name in enumerate(classes))
    drawn = f", drawn at random from {experiment.eligible}" if experiment.eligible > len(truths) else ""
    header = ("Method", "Reads", "Documents only", f"{FOLDS}-fold", "Precision", "Recall", "English cases")
    return (
        f"{len(truths)} cases{drawn} in {len(classes)} classes"
        f"{f' ({sizes})' if len(classes) <= _CLASSES_NAMED else ''}; {experiment.english.sum()} in English.\n"
        f"Each method learns from the corpus's {experiment.documents} English documents for these classes. "
        f"Under {FOLDS}-fold it also\nlearns from the other folds' cases, except Lakshan, "
        "which learns from none and so scores the same.\n"
        f"The last three columns are for {FOLDS}-fold; precision and recall are means over the classes.\n\n"
    ) + table(header, (_trial(experiment, trial) for trial in experiment.trials), labels=2)


def table(header: Sequence[str], rows: Iterable[Sequence[object]], labels: int = 1) -> str:
    """The first `labels` columns are aligned left, and the figures after them right."""
    lines = [[" ".join(str(cell).split()).replace("|", r"\|") for cell in row] for row in (header, *rows)]
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * (width - 1) + "-:"[column >= labels] for column, width in enumerate(widths)])
    formats = [f"{'<>'[column >= labels]}{width}" for column, width in enumerate(widths)]
    return "\n".join(f"| {' | '.join(map(format, line, formats))} |" for line in lines)


def _shares(scores: Mapping[str, Share]) -> str:
    rows = ((name, share, f"{share.count} of {share.total}") for name, share in scores.items() if share.total)
    return table(("Measure", "Share", "Cases"), rows)


def _urgency_matrix(results: Sequence[Result]) -> str:
    def label(result: Result) -> Urgency:
        """Of several acceptable levels, the nearest to the one given."""
        accepted, given = result.case.urgencies, result.assessment.urgency
        return min(accepted) if given is None else min(max(given, min(accepted)), max(accepted))

    counts = Counter((label(result), result.assessment.urgency) for result in results)
    header = ("Label", *(f"Told {level.id}" for level in _LEVELS), "No advice")
    return table(header, ((row.id, *(counts[row, given] for given in (*_LEVELS, None))) for row in _LEVELS))


def _by_language(results: Sequence[Result]) -> str:
    groups: dict[str, list[Result]] = {}
    for result in results:
        groups.setdefault(result.case.language or "not given", []).append(result)
    rows = []
    for language, group in sorted(groups.items()):
        under = Share.of(result.under_triaged for result in group if result.case.urgencies)
        rows.append((language, len(group), accuracy(group, 1), accuracy(group, 3), under))
    return table(("Language", "Cases", "Top-1", "Top-3", "Under-triage"), rows)


def _by_condition(results: Sequence[Result], corpus: Corpus) -> str:
    scores = per_class([(result.truth, result.answer) for result in results])
    rows = (
        (id_, score.recall.total, score.precision.total, score.precision, score.recall)
        for id_, score in scores.items()
        if id_ in corpus.conditions
    )
    return table(("Condition", "Cases", "Ranked first", "Precision", "Recall"), rows)


def _trial(experiment: Experiment, trial: Trial) -> tuple[object, ...]:
    truths, answers = experiment.truths, trial.scores.argmax(axis=1)
    precision, recall, _, _ = precision_recall_fscore_support(
        truths, answers, labels=np.unique(truths), average="macro", zero_division=0
    )
    return (
        trial.method,
        trial.reads,
        Share.of(trial.from_documents.argmax(axis=1) == truths),
        Share.of(answers == truths),
        f"{precision:.1%}",
        f"{recall:.1%}",
        Share.of((answers == truths)[experiment.english]),
    )
