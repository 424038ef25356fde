"""Phones are shared: decides whom a message is about."""

from __future__ import annotations

from enum import Enum

from actions.session import Case, Complaint
from engine.findings import Patient

CASE_SECONDS = 24 * 3600  # a further symptom within a day is about the same illness
DETAILS_SECONDS = 3600  # an age or a sex with no complaint yet is not kept as long

_CHILD = frozenset({"newborn", "baby", "child", "boy", "girl"})  # these give no relation
_CHILDREN = _CHILD | {"son", "daughter", "brother", "sister"}


class Whose(Enum):
    SAME = "same"
    ANOTHER = "another"
    DOUBT = "doubt"


def has_lapsed(case: Case, idle_seconds: float) -> bool:
    return idle_seconds > (CASE_SECONDS if case.number else DETAILS_SECONDS)


def whose(case: Case, new: Complaint, *, says_another: bool) -> Whose:
    known, earlier = case.findings.patient, case.told.subject
    named_another = says_another or bool(earlier and new.subject and not _may_be_one(earlier, new.subject))
    differs = _differ(known, new.findings.patient)
    if not case.number:
        return Whose.ANOTHER if named_another or differs else Whose.SAME
    if case.done:
        if named_another or (differs and (new.subject or new.findings.present)):
            return Whose.ANOTHER
        first_named = earlier is None and new.subject not in (None, "self")
        return Whose.DOUBT if differs or first_named else Whose.SAME
    # While we ask, a different age alone is a correction, and a relative may be only mentioned.
    if not new.findings.present:
        return Whose.SAME
    if named_another:
        return Whose.ANOTHER if differs else Whose.DOUBT
    return Whose.DOUBT if differs and new.subject else Whose.SAME


def _may_be_one(first: str, second: str) -> bool:
    both = {first, second}
    return len(both) == 1 or (both <= _CHILDREN and bool(both & _CHILD))


def _differ(first: Patient, second: Patient) -> bool:
    if first.sex and second.sex and first.sex != second.sex:
        return True
    # People round: "1 month" and "5 weeks" are one baby.
    youngest, oldest = max(first.ages[0], second.ages[0]), min(first.ages[1], second.ages[1])
    return youngest - oldest > min(0.25 * youngest + 0.01, 2)
