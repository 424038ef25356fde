"""The folder that an evaluation is written to."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from bot.evaluation import plots
from bot.evaluation.experiment import Experiment
from bot.evaluation.scores import Result
from engine.errors import LakshanError
from engine.knowledge.model import Corpus

_REPORT, _RESULTS, _METHODS = "report.md", "by-case.csv", "roc-methods.png"
_PLOTS = {
    "roc.png": plots.roc_curves,
    "confusion.png": plots.confusion_of_conditions,
    "confusion-groups.png": plots.confusion_of_groups,
    "calibration.png": plots.calibration,
}
_FILES = (_REPORT, _RESULTS, *_PLOTS, _METHODS)
_DPI = 110


class Folder:
    def __init__(self, path: Path, source: Path) -> None:
        """Clears an earlier run's files, so that none can be taken for this run's."""
        self._path = path
        if source.resolve() in [(path / name).resolve() for name in _FILES]:
            raise LakshanError(f"{source}: the results would overwrite it; choose another folder with --out")
        with self._reporting_faults():
            path.mkdir(parents=True, exist_ok=True)
            for name in _FILES:
                (path / name).unlink(missing_ok=True)

    def write(
        self, report: str, results: Sequence[Result], experiment: Experiment | None, corpus: Corpus
    ) -> list[str]:
        """Returns the names of the files written."""
        labelled = [result for result in results if result.case.conditions]
        with self._reporting_faults():
            (self._path / _REPORT).write_text(f"{report}\n", "utf-8")
            self._write_results(results)
            if any(result.case.in_catalogue for result in labelled):
                for name, plot in _PLOTS.items():
                    plot(labelled, corpus).savefig(self._path / name, dpi=_DPI)
            if experiment:
                plots.method_curves(experiment).savefig(self._path / _METHODS, dpi=_DPI)
        return [name for name in _FILES if (self._path / name).exists()]

    def _write_results(self, results: Sequence[Result]) -> None:
        """By line number, so that patients' words are not copied."""
        with (self._path / _RESULTS).open("w", encoding="utf-8", newline="") as file:
            sheet = csv.writer(file)
            sheet.writerow(("line", "conditions", "first_three", "status", "urgency", "told", "triage"))
            sheet.writerows(map(_cells, results))

    @contextmanager
    def _reporting_faults(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise LakshanError(f"{self._path}: {error.strerror}") from None


def _cells(result: Result) -> tuple[str, ...]:
    case, assessment, triage = result.case, result.assessment, ""
    if case.urgencies:
        triage = "under" if result.under_triaged else "over" if result.over_triaged else "right"
    return (
        case.place.rpartition(":")[2],
        "|".join(case.conditions),
        "|".join(row.condition for row in assessment.ranking[:3]),
        assessment.status.value,
        "|".join(level.id for level in case.urgencies),
        "" if assessment.urgency is None else assessment.urgency.id,
        triage,
    )
