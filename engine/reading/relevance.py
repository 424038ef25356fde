"""Sets aside what is not today's illness: the past, fears, and other people's symptoms."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from engine.knowledge.model import Kind
from engine.reading.terms import WORD, Passage, Term
from engine.reading.text import Pause

_LONGEST_SCOPE = 60  # words
_STORY = 4  # sentences: in anything shorter, whoever is named is the patient
_FEAR_REACH = 3.0
_PRONOUNS = {
    "he": ("son", "boy", "brother", "husband", "father", "grandfather"),
    "she": ("daughter", "girl", "sister", "wife", "mother", "grandmother"),
}


def mark_set_aside(passage: Passage, made: Sequence[Term], long_ago: Collection[Term]) -> None:
    """`long_ago` are dates such as "5 years ago" and "in 2016"."""
    story = bool(passage.sentence) and passage.sentence[-1] >= _STORY - 1
    cues = [term for term in (*passage.phrases, *made) if term.kind is Kind.CUE]
    for cue in cues:
        if cue.is_a("others"):
            for term in (*_reach(cue, passage, -1, wide=story), *_reach(cue, passage, 1, wide=True)):
                term.set_aside = True
        elif cue.is_a("fear"):
            _mark_feared(cue, passage)
    if story:
        _mark_bystanders(passage)
    past = {term for cue in cues if cue.is_a("past") for term in _past(cue, passage, story)}
    # With nothing else to complain of, what sounded long past is the reason for writing.
    if not any(term.is_symptom and past.isdisjoint(term.phrases()) for term in (*passage.phrases, *made)):
        past.clear()
    for term in (*past, *(term for date in long_ago for term in _past(date, passage, story))):
        term.set_aside |= term.kind is not Kind.BACKGROUND and term.kind is not Kind.PERSON
    for term in made:
        # A pattern's plain words are marked through the phrases that they lie in.
        term.set_aside = any(
            other.set_aside
            for phrase in term.phrases()
            for other in passage.at[phrase.start]
            if phrase.id in (WORD, other.id)
        )


def _past(cue: Term, passage: Passage, story: bool) -> list[Term]:
    scope = [*_reach(cue, passage, -1, wide=story), *_reach(cue, passage, 1, wide=story)]
    began = any(
        term.is_a("since") and passage.stretch[term.start] == passage.stretch[cue.start] for term in scope
    )
    return [] if began else scope


def _reach(cue: Term, passage: Passage, step: int, *, wide: bool) -> Iterator[Term]:
    """A cue's own stretch; if `wide`, its sentence up to a turn to the present or to another person."""
    beyond: list[Term] = []  # the stretch being crossed, kept back until it shows no such turn
    stretch = passage.stretch[cue.start]
    for position in passage.outward(cue, step, _LONGEST_SCOPE):
        if passage.stretch[position] != stretch:
            if not wide:
                return
            yield from beyond
            beyond, stretch = [], passage.stretch[position]
        if stretch == passage.stretch[cue.start]:
            if passage.has(position, "now"):
                return
            yield from passage.at[position]
        elif passage.has(position, "now", "since", "days", "presents", "old"):
            return
        elif step < 0 and passage.clause[position] != passage.clause[cue.start]:
            break
        else:
            beyond += passage.at[position]
    yield from beyond


def _mark_feared(cue: Term, passage: Passage) -> None:
    """Sets aside a feared illness, and a feared symptom unless someone has it: "worried about his fits"."""
    owned = False
    for step in (1, -1):
        for position in passage.outward(cue, step, 8):
            if passage.stretch[position] != passage.stretch[cue.start]:
                break
            for term in passage.at[position]:
                owned |= term.kind is Kind.PERSON or term.is_a("is")
                near = step > 0 and not owned and passage.gap(cue, term) <= _FEAR_REACH
                term.set_aside |= term.is_a("condition") or (near and term.kind is not Kind.PERSON)


def _mark_bystanders(passage: Passage) -> None:
    """In a long story, sets aside those who are named only in passing, with their symptoms.

    The patient is whoever has symptoms, or is denied them, in the most sentences.
    """
    owners = list(_owners(passage))
    told = {
        (owner, passage.sentence[term.start])
        for term, owner in owners
        if term.is_symptom and not term.set_aside
    }
    sentences = Counter(owner for owner, _ in told)
    # Someone named at the start, and called "he" or "she" later on, is who the story is about.
    first = next((term for term, owner in owners if owner and passage.sentence[term.start] < 2), None)
    followed = sum(term.id in _PRONOUNS and not owner for term, owner in owners) >= 2
    patient = _relative(first) if first and (followed or first.is_a("young")) else None
    most = max(sentences.values(), default=0)
    for term, owner in owners:
        if owner and owner != patient and sentences[owner] < most:
            term.set_aside = True


def _owners(passage: Passage) -> Iterator[tuple[Term, str | None]]:
    """Each phrase with the relative whom it is about, or None for the writer or an unnamed patient."""
    owner: str | None = None
    named: Term | None = None  # in this sentence; a pronoun in any other may mean the patient
    for term in passage.phrases:
        if term.start and passage.pause(term.start) == Pause.STOP and passage.at[term.start][0] is term:
            owner = named = None
        if term.is_a("self", "reports", "now"):
            owner = None
        elif term.id in _PRONOUNS:
            fits = named and not named.is_a(*_PRONOUNS["she" if term.id == "he" else "he"])
            owner = _relative(named) if named and fits and not _only_tells(named, passage) else None
        elif term.kind is Kind.PERSON and not term.is_a("man", "woman") and _is_subject(term, passage):
            named, owner = term, _relative(term)
        yield term, owner


def _relative(person: Term) -> str:
    return "child" if person.is_a("young") else person.id


def _only_tells(person: Term, passage: Passage) -> bool:
    """In "my mother found her on the floor", the mother is not the one who fell."""
    return passage.beside(person, 1, "reports")


def _is_subject(person: Term, passage: Passage) -> bool:
    """Whether a person opens a stretch or is said to have something, unlike "dinner with my sister"."""
    opens = not passage.neighbour(person, -1, ("filler", "person", "old", "but", "and"))
    return opens or passage.has(person.end, "is")
