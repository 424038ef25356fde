"""Who the patient is."""

from collections.abc import Sequence

from engine.findings import Patient, Sex
from engine.knowledge.model import Kind, Span
from engine.reading.quantities import Quantities
from engine.reading.terms import Passage, Term

_SHORT_MESSAGE = 40  # words
_ADULT: Span = (18, 70)
_PEOPLE: dict[str, tuple[Sex | None, Span | None]] = {
    "self": (None, None),
    "newborn": (None, (0, 0.08)),
    "baby": (None, (0, 1.5)),
    "child": (None, (0, 9)),
    "boy": ("male", (0, 20)),
    "girl": ("female", (0, 20)),
    "son": ("male", (0, 30)),
    "daughter": ("female", (0, 30)),
    "brother": ("male", None),
    "sister": ("female", None),
    "husband": ("male", _ADULT),
    "wife": ("female", (18, 60)),
    "father": ("male", (35, 85)),
    "mother": ("female", (30, 85)),
    "grandfather": ("male", (55, 95)),
    "grandmother": ("female", (55, 95)),
    "acquaintance": (None, None),
    "man": ("male", None),
    "woman": ("female", None),
    "he": ("male", None),
    "she": ("female", None),
}
_CHILDREN = ("newborn", "baby", "child")
_UNNAMED = ("he", "she", "man", "woman")


def read_patient(
    passage: Passage, made: Sequence[Term], symptoms: Sequence[Term], quantities: Quantities
) -> tuple[Patient, str | None]:
    """The patient's details, and their relation to the writer if the message gives it."""
    people = [term for term in (*passage.phrases, *made) if term.id in _PEOPLE and _names_someone(term, passage)]
    people.sort(key=lambda person: person.start)
    pregnancy = [term for term in (*passage.phrases, *made) if term.is_a("pregnant") and not term.set_aside]
    pregnant = any(not term.denied for term in pregnancy) if pregnancy else None
    if pregnant is None and any(term.is_a("positive_pregnancy_test", "labour_pains", "waters_broke", "baby_moving_less") for term in symptoms):
        pregnant = True
    if pregnant and len(passage.tokens) > _SHORT_MESSAGE and any(not 9 <= age <= 55 for _, age in quantities.ages[:1]):
        pregnant = None  # in a long story about a child or an elder, the pregnancy is someone else's
    if pregnant or any(term.is_a("recent_birth", "vaginal_bleeding", "breast_pain") for term in symptoms):
        # The baby in "bleeding since the baby was born" is not the patient.
        mothers = [term for term in people if not term.is_a(*_CHILDREN)]
        if pregnant or not _is_about_baby(people, symptoms, passage):
            people = [term for term in mothers if not term.is_a("son", "boy")]
            quantities.ages[:] = [(term, age) for term, age in quantities.ages if age >= 9]
    subject = _subject(people, symptoms, passage)
    sex, ages = _PEOPLE[subject.id] if subject else (None, None)
    for person in people:
        if subject and person is not subject and _is_same_person(person, subject, passage):
            other_sex, other_ages = _PEOPLE[person.id]
            sex = sex or other_sex
            ages = min(filter(None, (ages, other_ages)), key=lambda span: span[1], default=None)
    stated = [(term, age) for term, age in quantities.ages if not term.set_aside]
    if subject and not subject.is_a("self", *_UNNAMED):
        stated.sort(key=lambda found: passage.gap(found[0], subject))
    if pregnant:
        sex, ages = "female", (16, 42)
    age = stated[0][1] if stated else None
    relation = subject.id if subject and not subject.is_a(*_UNNAMED) else None
    return Patient(age, sex, pregnant, ages if age is None else None), relation


def _names_someone(person: Term, passage: Passage) -> bool:
    if person.set_aside:
        return False
    if len(passage.tokens[person.start].text) == 1 and person.is_a("man", "woman"):
        numbers = [t for i in (person.start - 1, person.end) if passage.has(i, "number") for t in passage.at[i]]
        aged = passage.has(person.start - 1, "old", "year")
        return aged or len(passage.tokens) == 1 or any(number.value < 96 for number in numbers)
    if person.is_a("self"):  # "my" in "my two-year-old son"
        following = passage.neighbour(person, 1, ("filler", "number", "year", "month", "week", "day", "old"))
        return not any(term.kind is Kind.PERSON and not term.is_a("man", "woman") for term in following)
    return True


def _is_about_baby(people: Sequence[Term], symptoms: Sequence[Term], passage: Passage) -> bool:
    mothers = ("recent_birth", "breastfeeding")
    return any(person.is_a(*_CHILDREN) for person in people) and not any(
        term.is_a("bleeding", "discharge", "breast_pain", "breast_lump", "red_swollen_breast", "belly_pain")
        for term in symptoms
        if not term.is_a(*mothers)
    )


def _subject(people: Sequence[Term], symptoms: Sequence[Term], passage: Passage) -> Term | None:
    """The person named last before the first symptom; failing that, the first one named after it."""
    first = min((term.start for term in symptoms if term.kind is not Kind.BACKGROUND), default=len(passage.at))
    before = [person for person in people if person.start <= first]
    relatives = [person for person in before if not person.is_a("self", *_UNNAMED)]
    if before and before[0].is_a("man", "woman"):
        return before[0]
    if relatives:
        turned_to_self = before[-1].is_a("self") and passage.gap(before[-1], passage.at[min(first, len(passage.at) - 1)][0]) <= 1.5
        pronoun = any(person.is_a("he", "she") for person in people)
        return before[-1] if turned_to_self and not pronoun else relatives[-1]
    if before:
        return next((person for person in before if not person.is_a("self")), before[0])
    return people[0] if people else None


def _is_same_person(person: Term, subject: Term, passage: Passage) -> bool:
    if subject.is_a("self"):
        return person.is_a("man", "woman") and person.start < subject.end + 8
    if person.is_a(*_UNNAMED):
        return True
    return person.is_a(*_CHILDREN, "boy", "girl", "son", "daughter") and passage.gap(person, subject) <= 1
