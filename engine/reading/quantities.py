"""What the numbers in a message mean: an age, a duration, or a measured value."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from engine.assessment import Topic
from engine.knowledge.model import Kind
from engine.measures import MEASURES
from engine.reading.terms import Passage, Term
from engine.reading.text import Pause

_DAYS_IN = {"minute": 1 / 1440, "hour": 1 / 24, "day": 1.0, "week": 7.0, "month": 30.0, "year": 365.0}
_MEASURED_BY = {
    "temperature": "temperature",
    "fever": "temperature",
    "pressure": "systolic",
    "pulse": "pulse",
    "heart": "pulse",
    "breathing_rate": "breathing_rate",
    "breath": "breathing_rate",
    "oxygen": "oxygen",
    "haemoglobin": "haemoglobin",
    "low_haemoglobin": "haemoglobin",
    "sugar": "sugar",
    "high_sugar": "sugar",
    "low_sugar": "sugar",
    "has_diabetes": "sugar",
    "arm_circumference": "arm_circumference",
}
_PRONOUNS = ("self", "he", "she")
_LONG_AGO_DAYS = 150
_LAST_OLD_YEAR = 2025
_OLDEST = 115


@dataclass
class Quantities:
    ages: list[tuple[Term, float]] = field(default_factory=list)  # years
    durations: list[tuple[Term, float]] = field(default_factory=list)  # days
    measures: dict[str, float] = field(default_factory=dict)
    long_ago: list[Term] = field(default_factory=list)


def read_quantities(passage: Passage, expecting: Topic | None) -> Quantities:
    found = Quantities()
    used_to = 0
    for term in passage.phrases:
        if term.start < used_to:
            continue
        if term.is_a("days"):
            found.durations.append((term, term.value))
        elif term.is_a("number"):
            if period := _period(term, passage):
                used_to = period.end
                _place_period(period, passage, expecting, found)
            elif _is_year(term, passage):
                found.long_ago.append(term)
            elif _is_pressure(term, passage):
                used_to = term.end + 1
                found.measures.update(systolic=term.value, diastolic=passage.at[term.end][0].value)
            elif _is_written_in_digits(term, passage) or expecting or _beside(term, passage, -1, "old"):
                _place_number(term, passage, expecting, found)
    return found


def _period(number: Term, passage: Passage) -> Term | None:
    """A number with its unit of time, in days: "3 din", "1 year 6 months"."""
    following = passage.at[number.end] if number.end < len(passage.at) else []
    unit = next((term for term in following if term.id in _DAYS_IN), None)
    if unit is None or passage.tokens[unit.start].pause >= Pause.COMMA or passage.has(number.start - 1, "times"):
        return None
    lineage = frozenset().union(*(term.lineage for term in following))
    period = Term(unit.id, Kind.CUE, lineage, number.start, unit.end, value=number.value * _DAYS_IN[unit.id])
    if unit.id == "year" and passage.has(unit.end, "number") and passage.has(unit.end + 1, "month"):
        spans_on = passage.has(unit.end + 2, "since", "pregnant") or passage.tokens[unit.end].pause
        if not spans_on and passage.at[unit.end][0].value < 12:
            period.value += passage.at[unit.end][0].value * _DAYS_IN["month"]
            period.end += 2
    return period


def _beside(term: Term, passage: Passage, step: int, *ids: str) -> bool:
    return any(other.is_a(*ids) for other in passage.neighbour(term, step, ("filler", "number", "is")))


def _person_beside(term: Term, passage: Passage, step: int) -> Term | None:
    """The person next to a number, even across a comma: "Woman, 25"."""
    for position in passage.outward(term, step, 3):
        if people := [other for other in passage.at[position] if other.kind is Kind.PERSON]:
            return people[0]
        if not passage.has(position, "filler", "is", "pregnant"):
            break
    return None


def _place_period(period: Term, passage: Passage, expecting: Topic | None, found: Quantities) -> None:
    dated = period.is_a("since", "ago") or passage.has(period.end, "since", "ago")
    dated |= _beside(period, passage, -1, "since") and not passage.has(period.start - 2, "number", *_DAYS_IN)
    if _is_gestation(period, passage, dated):
        found.measures["pregnancy_weeks"] = round(period.value / 7, 1)
    elif _is_age(period, passage, expecting, dated):
        years = period.value / (360 if period.id == "month" else 365)
        if years <= _OLDEST:
            found.ages.append((period, round(years, 4)))
    elif period.value >= _LONG_AGO_DAYS and (period.is_a("ago") or _beside(period, passage, 1, "ago")):
        found.long_ago.append(period)
        found.durations.append((period, period.value))
    elif not _beside(period, passage, -1, "frequent"):
        found.durations.append((period, round(period.value, 3)))


def _is_gestation(period: Term, passage: Passage, dated: bool) -> bool:
    if period.id not in ("week", "month") or not 14 <= period.value <= 315 or passage.has(period.end, "old"):
        return False
    if _beside(period, passage, 1, "pregnant") or (not dated and _beside(period, passage, -1, "pregnant")):
        return True
    before = range(max(period.start - 4, 0), period.start)
    return not dated and any(passage.has(position, "pregnant") for position in before)


def _is_age(period: Term, passage: Passage, expecting: Topic | None, dated: bool) -> bool:
    if period.is_a("old") or (_beside(period, passage, 1, "old") and not _is_age_label(period.end, passage)):
        following = passage.at[period.end + 1] if period.end + 1 < len(passage.at) else []
        return not any(term.is_a("wound", "injury", "sore") for term in following[:1]) or period.id == "year"
    if dated and not _beside(period, passage, -1, "old"):
        return False
    if expecting is Topic.DURATION or period.id == "minute":
        return False
    if _beside(period, passage, -1, "old") and not any(passage.has(period.start - i, *_DAYS_IN) for i in (2, 3)):
        return not dated
    if expecting is Topic.PATIENT:
        return True
    after, before = _person_beside(period, passage, 1), _person_beside(period, passage, -1)
    owned = period.is_a("of") or passage.has(period.end, "of")
    if period.id == "year":
        return bool(after or before) or (period.value >= 12 * 365 and period.start <= 2)
    if after and after.is_a("young", "man", "woman") and (owned or period.id == "month" or (after.is_a("baby", "newborn") and after.start == period.end)):
        return passage.clause[after.start] == passage.clause[period.start] or period.start == 0
    if not before or not before.is_a("young", "he", "she", "man", "woman"):
        return False
    complaint_next = any(t.is_symptom or t.kind is Kind.PART for t in passage.neighbour(period, 1))
    if period.id == "month":
        return not complaint_next or (before.is_a("young") and (before.end == period.start or owned))
    return before.is_a("newborn", "baby", "child") and not complaint_next and (owned or before.end == period.start or passage.has(period.start - 1, "is", "of"))


def _is_age_label(position: int, passage: Passage) -> bool:
    """In "for 2 months age 50" the word belongs to the number after it."""
    following = position + 1 < len(passage.tokens) and not passage.tokens[position + 1].pause
    return following and passage.has(position + 1, "number")


def _is_written_in_digits(term: Term, passage: Passage) -> bool:
    return passage.tokens[term.start].text[-1].isdigit()


def _is_year(number: Term, passage: Passage) -> bool:
    """A date such as "in 2016"."""
    return len(passage.tokens[number.start].text) == 4 and 1940 <= number.value <= _LAST_OLD_YEAR and (
        passage.has(number.start - 1, "filler") or passage.has(number.end, "filler")
    )


def _is_pressure(number: Term, passage: Passage) -> bool:
    if not passage.has(number.end, "number"):
        return False
    lower = passage.at[number.end][0].value
    named = _beside(number, passage, -1, "pressure", "high_blood_pressure", "has_high_blood_pressure")
    plausible = _fits("systolic", number.value) and _fits("diastolic", lower) and number.value > lower + 9
    return plausible and (named or passage.tokens[number.end].pause == Pause.SLASH)


def _place_number(number: Term, passage: Passage, expecting: Topic | None, found: Quantities) -> None:
    """A number with no unit of time."""
    if _period_follows(number, passage):
        return
    for measure in _measures_named(number, passage):
        value = _in_our_unit(measure, number.value)
        if _fits(measure, value) and (measure == "breathing_rate" or not passage.has(number.end, "times")):
            found.measures[measure] = max(value, found.measures.get(measure, 0)) if measure == "temperature" else value
            return
    if passage.has(number.end, "times"):
        return
    if expecting is Topic.DURATION:
        found.durations.append((number, number.value))
    elif number.value <= _OLDEST and _is_bare_age(number, passage, expecting):
        found.ages.append((number, number.value))


def _period_follows(number: Term, passage: Passage) -> bool:
    """The first number of "2-3 days" says nothing of its own."""
    if not passage.has(number.end, "number") or passage.tokens[number.end].pause >= Pause.COMMA:
        return False
    second = passage.at[number.end][0]
    return 0 < second.value - number.value <= 5 and passage.has(second.end, *_DAYS_IN, "times")


def _measures_named(number: Term, passage: Passage) -> list[str]:
    nearby: list[Term] = []
    for step, reach in ((-1, 4), (1, 2)):
        for position in passage.outward(number, step, reach):
            terms = passage.at[position]
            if passage.has(position, "number") or any(term.kind is Kind.PERSON for term in terms):
                break
            if named := [term for term in terms if term.is_a(*_MEASURED_BY)]:
                nearby += named
                break
    measures = [_MEASURED_BY[id_] for term in nearby for id_ in _MEASURED_BY if id_ in term.lineage]
    fahrenheit = passage.has(number.end, "woman") and number.value >= 96  # the F of "102 F"
    if fahrenheit or (99 <= number.value <= 106 and _mentions_fever(passage.phrases[:40])):
        measures.append("temperature")
    return measures


def _mentions_fever(phrases: Sequence[Term]) -> bool:
    return any(term.is_a("fever") for term in phrases)


def _in_our_unit(measure: str, value: float) -> float:
    if measure == "temperature" and 90 <= value <= 110:
        return round((value - 32) / 1.8, 1)
    if measure == "sugar" and value < 35 and value % 1:
        return round(value * 18)  # mmol/L
    if measure == "arm_circumference" and value >= 60:
        return value / 10  # millimetres
    return value


def _fits(measure: str, value: float) -> bool:
    return MEASURES[measure].lowest <= value <= MEASURES[measure].highest


def _is_bare_age(number: Term, passage: Passage, expecting: Topic | None) -> bool:
    if expecting is Topic.PATIENT or passage.has(number.end, "old") or _beside(number, passage, -1, "old"):
        return True
    if passage.has(number.end, "man", "woman"):
        return True
    person = _person_beside(number, passage, -1)
    if person is None or (person.is_a(*_PRONOUNS) and number.value < 2):
        return False
    following = passage.at[number.end] if number.end < len(passage.at) else []
    closed = not following or passage.tokens[number.end].pause >= Pause.SLASH
    return closed or any(t.is_a("and", "with", "is", "pregnant") or t.kind is Kind.PERSON for t in following) or (
        number.value >= 12 and not person.is_a(*_PRONOUNS) and person.end == number.start
    )
