"""A language's own loose phrases: words near one another, in any order.

`wire/cable + touch*` is written in words.csv beside the fixed phrases. `@snake` stands for every
word of a concept or symptom. Unlike a recipe, a pattern takes no word from any other reading.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from engine.knowledge.model import Corpus, Kind
from engine.reading.lexicon import Pattern, patterns_of
from engine.reading.terms import WORD, Passage, Term

_REACH = 6  # words from one ingredient to the nearest other


class PatternFinder:
    def __init__(self, corpus: Corpus) -> None:
        self._concepts, self._lineage = corpus.concepts, corpus.lineage
        self._starting: dict[str, dict[str, list[Pattern]]] = {}
        for tag, language in corpus.languages.items():
            self._starting[tag] = defaultdict(list)
            for pattern in patterns_of(language):
                for choice in sorted(pattern.ingredients[0]):
                    self._starting[tag][choice].append(pattern)

    def find(self, passage: Passage, made: Sequence[Term]) -> list[Term]:
        """The terms that patterns add to the passage's phrases and `made` terms."""
        found: dict[str, list[Term]] = defaultdict(list)
        for position, word in enumerate(passage.looked_up):
            term = Term(WORD, Kind.QUALITY, frozenset(), position, position + 1)
            for form in word.forms if not passage.has(position, "other_meaning") else ():
                found[form].append(term)
        tags = sorted({lexicon.tag for word in passage.looked_up for lexicon in word.lexicons})
        for term in (*passage.phrases, *made):
            for id_ in term.lineage:
                found[f"@{id_}"].append(term)
        starts = ((p, choice) for tag in tags for choice in found for p in self._starting[tag].get(choice, ()))
        terms: dict[tuple[str, int], Term] = {}
        for pattern, choice in starts:
            if all(not choices.isdisjoint(found) for choices in pattern.ingredients):
                for first in found[choice]:
                    if parts := _gather(pattern, first, found, passage):
                        for id_ in pattern.ids:
                            if (id_, first.start) not in terms and id_ in self._concepts:
                                terms[id_, first.start] = self._make(id_, parts, passage)
        return list(terms.values())

    def _make(self, id_: str, parts: tuple[Term, ...], passage: Passage) -> Term:
        """Joins the parts into one group, so that a negation of any of them is found."""
        phrases = [phrase for part in parts for phrase in part.phrases()]
        group = list(dict.fromkeys(mate for phrase in phrases for mate in (phrase, *phrase.group)))
        for phrase in group:
            phrase.group = group
            if phrase not in passage.at[phrase.start]:
                passage.at[phrase.start].append(phrase)
        start, end = min(part.start for part in parts), max(part.end for part in parts)
        return Term(id_, self._concepts[id_].kind, self._lineage[id_], start, end, made_of=parts)


def _gather(
    pattern: Pattern, first: Term, found: Mapping[str, Sequence[Term]], passage: Passage
) -> tuple[Term, ...] | None:
    parts = [first]
    for choices in pattern.ingredients[1:]:
        near = [
            (distance, term.start, term)
            for choice in sorted(choices.intersection(found))
            for term in found[choice]
            if passage.sentence[term.start] == passage.sentence[first.start]
            and all(term.start != part.start for part in parts)
            and (distance := min(len(passage.between(term, part)) for part in parts)) <= _reach(term)
        ]
        if not near:
            return None
        parts.append(min(near, key=lambda option: option[:2])[2])
    return tuple(parts)


def _reach(term: Term) -> int:
    return 1 if term.is_a("unable") else _REACH  # a distant "not" belongs to something else
