"""Marks the symptoms that a negation denies."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from engine.knowledge.model import Kind
from engine.reading.terms import UNKNOWN, Passage, Term
from engine.reading.text import Pause

_LONGEST_LIST = 45  # words
_TIME = ("since", "days", "number", "ago")


@dataclass
class _Item:
    """One entry of a list that a negation may cover."""

    phrases: list[Term] = field(default_factory=list)
    after_or: bool = False
    after_comma: bool = False


def mark_denied(passage: Passage, made: Sequence[Term], alarming: Collection[str]) -> None:
    """`alarming` symptoms are denied only in so many words, never by standing near a denial."""
    spent = {part for term in made for part in term.made_of if part.is_a("not")}
    grave = {phrase for term in (*passage.phrases, *made) if term.id in alarming for phrase in term.phrases()}
    for cue in passage.phrases:
        if cue.is_a("not") and cue not in spent and not _is_emphasis(cue, passage):
            for phrase in _denied_by(cue, passage, grave):
                phrase.denied = True
    for term in made:
        term.denied = any(phrase.denied for phrase in term.phrases())


def _is_emphasis(cue: Term, passage: Passage) -> bool:
    """To have never had such a pain is to have it now."""
    around = (position for step in (-1, 1) for position in passage.outward(cue, step, 7))
    return any(passage.has(i, "such") and passage.stretch[i] == passage.stretch[cue.start] for i in around)


def _denied_by(cue: Term, passage: Passage, grave: Collection[Term]) -> list[Term]:
    if split := [term for term in passage.at[cue.start] if _is_content(term)]:
        return split
    if cue.is_a("not_before"):
        items = list(_items(cue, passage, 1))
        if not items and not passage.neighbour(cue, 1, ("filler", "is")):
            items = list(_items(cue, passage, -1))[:1]  # "fever no", "fever is not there"
        last = len(items) if cue.is_a("denies") else max(_or_positions(items), default=0)
        return [phrase for item in items[: last + 1] for phrase in item.phrases]
    items = list(_items(cue, passage, -1))
    if not items or items[0].phrases[0].denied:
        return _denied_ahead(cue, passage)
    denied = list(items[0].phrases)
    listed = cue.is_a("not_any") or bool(_or_positions(items[:2]))
    for item in items[1:]:
        echoed = item.phrases[0].id == denied[0].id and not item.after_comma  # "behosh wehosh"
        if not (item.after_or or echoed or (listed and not _is_dated(item, passage))):
            # "Cough, fever vomiting no" denies two, but only when something else is left to complain of.
            others = any(t.is_symptom and t not in denied and t not in item.phrases for t in passage.phrases[:60])
            simple = len(item.phrases) == 1 and item.phrases[0] not in grave
            if item.after_comma or not (others and simple) or _is_dated(item, passage):
                break
        denied += item.phrases
    return denied


def _denied_ahead(cue: Term, passage: Passage) -> list[Term]:
    """A negation that usually follows may lead instead, in pairs: "na bukhar na khansi"."""
    same = [
        position
        for step in (-1, 1)
        for position in passage.outward(cue, step, 6)
        if passage.tokens[position].text == passage.tokens[cue.start].text
    ]
    return next(_items(cue, passage, 1), _Item()).phrases if same else []


def _or_positions(items: Sequence[_Item]) -> list[int]:
    return [position for position, item in enumerate(items) if item.after_or]


def _is_dated(item: _Item, passage: Passage) -> bool:
    first = min(item.phrases, key=lambda phrase: phrase.start)
    return first.kind is Kind.DEGREE or any(term.is_a(*_TIME) for term in passage.neighbour(first, -1))


def _is_content(term: Term) -> bool:
    return term.is_symptom or term.is_a("pregnant", "condition") or (len(term.group) > 1 and not term.is_a("not"))


def _items(cue: Term, passage: Passage, step: int) -> Iterator[_Item]:
    """The list that runs away from a negation, until a word that starts a new statement."""
    item, waiting, unknown = None, _Item(), 0
    for position in passage.outward(cue, step, _LONGEST_LIST):
        terms = passage.at[position]
        edge = position if step > 0 else position + 1
        if passage.clause[edge] != passage.clause[edge - 1]:
            if item is None and not (unknown and step > 0) and not cue.is_a("not_any"):
                return
            waiting.after_comma, unknown = True, 0
        waiting.after_or |= passage.tokens[edge].pause == Pause.SLASH or passage.has(position, "or")
        if content := [term for term in terms if _is_content(term)]:
            parted = waiting.after_or or waiting.after_comma
            if item and not parted and any(t.group is mate.group for t in content for mate in item.phrases):
                item.phrases += [term for term in content if term not in item.phrases]
                continue
            if item:
                yield item
            elif waiting.after_comma and step > 0:
                yield _Item([Term(UNKNOWN, Kind.CUE, frozenset(), position, position)])
            item, waiting, unknown = waiting, _Item(), 0
            item.phrases = content
        elif passage.has(position, "and"):
            waiting.after_comma |= step > 0
            if item is None and step > 0:
                return
        elif _starts_statement(terms[0], started=item is not None, step=step):
            break
        elif not terms[0].is_a("filler", "or", "is", "past", "health") and terms[0].kind is not Kind.DEGREE:
            unknown += terms[0].start == position
            if unknown > (3 if item or cue.is_a("denies") else 1 if step > 0 else 0):
                break
    if item:
        yield item


def _starts_statement(term: Term, *, started: bool, step: int) -> bool:
    if term.is_a("not", "cannot", "self"):
        return True
    if step < 0:
        return term.is_a(*_TIME) or (started and term.is_a("is"))
    return started and (term.is_a("is", "with", "now", "normal", "since") or term.kind is Kind.PERSON and not term.is_a("he", "she"))
