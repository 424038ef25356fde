"""Reads measured values: `BP 160/100`, `Hb 6.5`, `103 bukhar`."""

from collections.abc import Iterator

from engine.measures import MEASURES
from engine.reading.terms import Passage, Term
from engine.reading.text import Pause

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
_BARRIERS = ("number", "person", "old", "weight")  # the number is theirs, if it is anyone's
_MG_PER_MMOL = 18


def blood_pressure(number: Term, passage: Passage) -> dict[str, float]:
    """Both values, if this number and the next are a blood pressure."""
    lower = next((term.value for term in passage.terms_at(number.end) if term.is_a("number")), 0)
    plausible = _fits("systolic", number.value) and _fits("diastolic", lower) and number.value > lower + 9
    named = passage.beside(number, -1, "pressure", "high_blood_pressure", "has_high_blood_pressure")
    if plausible and (named or passage.pause(number.end) == Pause.SLASH):
        return {"systolic": number.value, "diastolic": lower}
    return {}


def measured(number: Term, passage: Passage, *, feverish: bool) -> dict[str, float]:
    """The value, if a word near this number names a measure that it could be."""
    if passage.beside(number, -1, "person") and number.value < 90:
        return {}  # an age
    names = list(_named(number, passage))
    fahrenheit = passage.has(number.end, "woman") and number.value >= 96  # the F of "102 F"
    if fahrenheit or (feverish and 99 <= number.value <= 106):
        names.append("temperature")
    for name in names:
        value = _in_our_unit(name, number.value)
        if _fits(name, value) and (name == "breathing_rate" or not passage.has(number.end, "times")):
            return {name: value}
    return {}


def _named(number: Term, passage: Passage) -> Iterator[str]:
    for step, reach, barriers in ((-1, 4, _BARRIERS), (1, 2, (*_BARRIERS, "with", "and"))):
        for position in passage.outward(number, step, reach):
            names = [name for id_, name in _MEASURED_BY.items() if passage.has(position, id_)]
            yield from names
            if names or passage.has(position, *barriers):
                break


def _in_our_unit(name: str, value: float) -> float:
    if name == "temperature" and 90 <= value <= 110:
        return round((value - 32) / 1.8, 1)
    if name == "sugar" and value < 35 and value % 1:
        return round(value * _MG_PER_MMOL)
    if name == "arm_circumference" and value >= 60:
        return value / 10  # from millimetres
    return value


def _fits(name: str, value: float) -> bool:
    return MEASURES[name].lowest <= value <= MEASURES[name].highest
