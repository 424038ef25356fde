"""Tells a complaint from small talk that happens to hold a word such as "gas" or "head"."""

from collections.abc import Sequence

from engine.knowledge.model import Kind
from engine.reading.terms import UNKNOWN, WORD, Passage, Term

_SURE, _HINT = 1.0, 0.5


def is_complaint(passage: Passage, clues: Sequence[Term], *, invited: bool) -> bool:
    """Weighs the symptoms, illnesses and body parts named against the words that mean nothing to us.

    `invited` is true when the message answers a question of ours.
    """
    weights: dict[frozenset[str], float] = {}  # by the words behind each clue, so that a repeat adds nothing
    for term in (*clues, *(term for term in passage.phrases if term.is_a("health"))):
        words = frozenset(passage.words(phrase) for phrase in term.phrases())
        weights[words] = max(weights.get(words, 0.0), _weight(term, passage))
    evidence = sum(weights.values())
    others = sum(1 if term.id == UNKNOWN else 2 * term.is_a("other_meaning") for term in passage.phrases)
    if evidence and (invited or (others <= 1 and len(passage.tokens) <= 7)):
        return True
    if (
        evidence
        and others <= 4
        and any(term.is_a("since", "days", "severe", "persistent") for term in passage.phrases)
    ):
        evidence += _HINT * any(term.is_symptom for term in clues)
    return evidence >= _SURE + _HINT * (others >= 10)


def is_meant(term: Term, passage: Passage) -> bool:
    """In a long message, a doubtful word needs support close by: "had a fit", but not "I can fit it in"."""
    if not term.doubtful:
        return True
    nearby = (other for position in passage.around(term, 3) for other in passage.at[position])
    return any(other.is_symptom or other.is_a("is", "since", "with", "not", "severe") for other in nearby)


def _weight(term: Term, passage: Passage) -> float:
    phrases = term.phrases()
    if term.kind is Kind.PART:  # "my knee" is somebody's; "the head of the village" is not
        owned = any(
            passage.has(term.start - back, "self", "he", "she")
            for back in (1, 1 + passage.has(term.start - 1, "one_side"))
        )
        return _SURE if owned and not term.doubtful else _HINT
    if all(phrase.doubtful for phrase in phrases):
        return _HINT
    if any(phrase.id == WORD for phrase in phrases):
        return _SURE + _HINT
    if term.made_of and not any(phrase.is_symptom or phrase.kind is Kind.PART for phrase in phrases):
        return _HINT
    # Several words that together can only be a symptom outweigh any amount of other talk.
    return _SURE + _HINT * (term.end - term.start > 1 and any(phrase.is_symptom for phrase in phrases))
