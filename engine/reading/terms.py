"""A message as a row of terms: the phrases found in it, and later what they combine into."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from engine.knowledge.model import Kind
from engine.reading.text import Pause, Token
from engine.reading.words import Word

UNKNOWN = "?"  # the id of a word that means nothing to us
WORD = "word"  # the id of a word that means something only in a pattern
SYMPTOM_KINDS = frozenset({Kind.SYMPTOM, Kind.GENERAL, Kind.EVENT, Kind.BACKGROUND, Kind.EXAMINED})


@dataclass(eq=False, slots=True)
class Term:
    id: str
    kind: Kind
    lineage: frozenset[str]
    start: int  # tokens, as a slice
    end: int
    doubtful: bool = False
    value: float = 0.0  # of a number or a span of days
    made_of: tuple[Term, ...] = ()
    echo: bool = False  # "the pain", standing for a symptom named earlier
    denied: bool = False
    set_aside: bool = False  # past, feared, or someone else's
    group: list[Term] = field(default_factory=list)  # the phrases that this one has combined with

    def is_a(self, *ids: str) -> bool:
        return not self.lineage.isdisjoint(ids)

    @property
    def is_symptom(self) -> bool:
        return self.kind in SYMPTOM_KINDS

    def phrases(self) -> list[Term]:
        """The phrases of the message that this term rests on."""
        return [phrase for part in self.made_of for phrase in part.phrases()] if self.made_of else [self]


class Passage:
    """Tokens and their phrases, with how far apart any two stand."""

    def __init__(self, tokens: Sequence[Token], looked_up: Sequence[Word], phrases: Sequence[Term], *, verb_last: bool) -> None:
        self.looked_up = looked_up
        self.verb_last = verb_last  # as in Indic languages, where a body part comes before its complaint
        self.tokens = tokens
        self.phrases = phrases
        self.at: list[list[Term]] = [[] for _ in tokens]
        for phrase in phrases:
            phrase.group = [phrase]
            for position in range(phrase.start, phrase.end):
                self.at[position].append(phrase)
        pauses = [self._pause_before(position) for position in range(len(tokens))]
        self.sentence = list(accumulate(int(pause == Pause.STOP) for pause in pauses))
        self.clause = list(accumulate(int(pause >= Pause.COMMA) for pause in pauses))
        # A stretch also ends at "and": it is the most that one symptom's words usually span.
        self.stretch = list(
            accumulate(int(pause >= Pause.COMMA or self.has(i, "and", "or")) for i, pause in enumerate(pauses))
        )
        self._weight = [0.0, *accumulate(map(self._weight_at, range(len(tokens))))]

    def has(self, position: int, *ids: str) -> bool:
        return 0 <= position < len(self.at) and any(term.is_a(*ids) for term in self.at[position])

    def gap(self, first: Term, second: Term) -> float:
        """The weight of the words between two terms: none for fillers, most for a word that we know."""
        start, end = min(first.end, second.end), max(first.start, second.start)
        if start > end:
            return 0.0
        return self._weight[end] - self._weight[start] + 1.5 * (self.stretch[end] - self.stretch[start - 1])

    def between(self, first: Term, second: Term) -> range:
        return range(min(first.end, second.end), max(first.start, second.start))

    def outward(self, term: Term, step: int, most: int) -> Iterator[int]:
        """Up to `most` positions after (step 1) or before (step -1) a term, within its sentence."""
        first = term.end if step > 0 else term.start - 1
        for position in range(first, first + step * most, step):
            if not 0 <= position < len(self.tokens) or self.sentence[position] != self.sentence[term.start]:
                return
            yield position

    def neighbour(self, term: Term, step: int, skipping: Sequence[str] = ("filler",)) -> list[Term]:
        """The phrases next to a term in its clause, looking past fillers."""
        for position in self.outward(term, step, 8):
            if self.clause[position] != self.clause[term.start]:
                break
            if not all(other.is_a(*skipping) for other in self.at[position]):
                return self.at[position]
        return []

    def words(self, term: Term) -> str:
        return " ".join(token.text for token in self.tokens[term.start : term.end])

    def _pause_before(self, position: int) -> Pause:
        here = self.at[position][0]
        if here.start < position:
            return Pause.NONE
        return Pause.STOP if here.is_a("but") else self.tokens[position].pause

    def _weight_at(self, position: int) -> float:
        term = self.at[position][0]
        if term.start < position or term.kind is Kind.DEGREE or term.is_a("filler", "not", "and", "or"):
            return 0.0
        if term.is_symptom or term.kind is Kind.PART:
            return 1.25
        return 1.0 if term.id == UNKNOWN else 0.5
