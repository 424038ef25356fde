"""Combines phrases into symptoms by the corpus's recipes: "pet" and "dard" make belly pain.

Free phrases pair off first, nearest first. What is left over then joins a neighbouring group,
so that "hands and feet are numb and swollen" gives all four symptoms.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from engine.knowledge.model import Corpus, Kind, Recipe
from engine.reading.terms import UNKNOWN, Passage, Term

# How far apart, by `Passage.gap`, the ingredients may stand.
_TIGHT, _NEAR, _SAME_PART, _FAR = 0.75, 4.0, 8.0, 22.0
_ROUNDS = 4
_LARGEST_GROUP = 12
_LIST_WORDS = ("filler", "and", "or", "one_side", "both_sides", "upper", "lower", "self", "he", "she")


@dataclass(frozen=True)
class _Match:
    recipe: Recipe
    terms: tuple[Term, ...]  # in the recipe's order
    cost: float
    unbroken: bool  # no comma or "and" inside it


class Composer:
    def __init__(self, corpus: Corpus) -> None:
        self.concepts, self.lineage = corpus.concepts, corpus.lineage
        self.general = frozenset(id_ for id_, c in corpus.symptoms.items() if c.kind is Kind.GENERAL)
        self.by_host: dict[str, list[Recipe]] = defaultdict(list)
        self.detailed: set[Recipe] = set()
        for concept in corpus.concepts.values():
            for recipe in concept.recipes:
                for host in recipe.ingredients[0]:
                    self.by_host[host].append(recipe)

    def compose(self, passage: Passage) -> list[Term]:
        """The terms that the passage's phrases combine into."""
        return _Composition(self, passage).run()

    def vague(self, part: Term) -> list[str]:
        """What a body part alone stands for: "heart" is heart trouble."""
        recipes = (recipe for id_ in sorted(part.lineage) for recipe in self.by_host.get(id_, ()))
        return [r.result for r in recipes if len(r.ingredients) == 2 and "trouble" in r.ingredients[1]]


class _Composition:
    def __init__(self, composer: Composer, passage: Passage) -> None:
        self._composer, self._passage = composer, passage
        self._terms = [phrase for phrase in passage.phrases if not phrase.is_a(UNKNOWN, "filler")]
        self._made: dict[tuple[str, frozenset[Term]], Term] = {}

    def run(self) -> list[Term]:
        fresh = set(self._terms)
        for round_ in range(_ROUNDS):
            known = len(self._made)
            matches = sorted(self._matches(fresh), key=self._priority)
            for sharing in (False, True, False):
                matches = [match for match in matches if not self._take(match, sharing)]
            if round_ == 0:
                self._add_echoes()
            fresh = set(list(self._made.values())[known:])
            if not fresh:
                break
            self._terms += sorted(fresh, key=lambda term: (term.start, term.id))
        return list(self._made.values())

    @staticmethod
    def _priority(match: _Match) -> tuple[float, int, int, str]:
        return match.cost, -len(match.terms), min(term.start for term in match.terms), match.recipe.result

    def _matches(self, fresh: set[Term]) -> Iterator[_Match]:
        by_id: dict[str, list[Term]] = defaultdict(list)
        for term in sorted(self._terms, key=lambda term: term.start):
            for id_ in term.lineage:
                by_id[id_].append(term)
        for id_, hosts in list(by_id.items()):
            for recipe in self._composer.by_host.get(id_, ()):
                if any(ingredient.isdisjoint(by_id) for ingredient in recipe.ingredients[1:]):
                    continue
                for host in hosts:
                    nearby = [self._nearest(host, ids, by_id) for ids in recipe.ingredients[1:]]
                    for others in product(*nearby):
                        terms = (host, *others)
                        if not fresh.isdisjoint(terms) and (match := self._match(recipe, terms)):
                            yield match

    @staticmethod
    def _nearest(host: Term, ids: frozenset[str], by_id: Mapping[str, Sequence[Term]]) -> list[Term]:
        found = []
        for id_ in sorted(ids.intersection(by_id)):
            position = bisect_left(by_id[id_], host.start, key=lambda term: term.start)
            found += by_id[id_][max(position - 2, 0) : position + 2]
        return found

    def _match(self, recipe: Recipe, terms: tuple[Term, ...]) -> _Match | None:
        """These terms as one symptom, if they stand so that they can be."""
        passage = self._passage
        phrases = [phrase for term in terms for phrase in term.phrases()]
        if len(set(phrases)) < len(phrases) or any(term.is_a(recipe.result) for term in terms if term.made_of):
            return None
        detail = next((term for term in terms if term.kind is Kind.DETAIL), None)
        for term, ids in zip(terms, recipe.ingredients, strict=True):
            # A headache is a pain, but not one that another body part can have.
            located = term.id not in ids and term.lineage & ids <= self._composer.general
            if located and not detail and any(t.kind is not Kind.DEGREE for t in terms if t is not term):
                return None
        cost, unbroken = 0.0, True
        for first, second in pairwise(sorted(terms, key=lambda term: term.start)):
            gap = passage.gap(first, second)
            reach = _TIGHT if recipe.tight else _NEAR
            if detail and first is terms[0] and self._stands_alone(detail, phrases):
                reach = _FAR
            elif passage.sentence[first.end - 1] != passage.sentence[second.start] and first.end <= second.start:
                return None
            elif gap > reach == _NEAR and first.kind is Kind.PART and second.kind is Kind.GENERAL:
                parts = (t for i in passage.between(first, second) for t in passage.at[i] if t.kind is Kind.PART)
                reach = _NEAR if any(parts) else _SAME_PART
            if gap > reach:
                return None
            cost = max(cost, gap)
            unbroken &= passage.stretch[first.end - 1] >= passage.stretch[second.start]
        for term in terms[1:]:
            if not self._belongs(term, terms, phrases):
                return None
        backwards = passage.verb_last and terms[0].kind is Kind.PART and terms[1].is_symptom and terms[1].start < terms[0].start
        cost += 0.4 * any(term.is_a("not") for term in terms) + 1.1 * backwards - 0.5 * (len(terms) - 2)
        return _Match(recipe, terms, cost, unbroken)

    def _belongs(self, term: Term, terms: Sequence[Term], phrases: Sequence[Term]) -> bool:
        passage = self._passage
        if term.kind is Kind.DEGREE:
            return self._qualified_by(term) in phrases
        if term.kind is Kind.DETAIL:
            if any(other.is_a("since") for step in (-1, 1) for other in passage.neighbour(term, step)):
                return term.id not in ("night", "morning", "evening")  # "since night" is a duration
            return term.start >= terms[0].start or passage.clause[term.start] == passage.clause[terms[0].start]
        if term.is_a("unable"):
            closest = min((t for t in terms if t is not term), key=lambda t: passage.gap(t, term))
            if term.is_a("not_after") and term.start < closest.start and not closest.is_a("stop"):
                return False
            if term.is_a("not_before") and term is max(terms, key=lambda t: t.start):
                return passage.gap(closest, term) <= 0.5 and self._ends_stretch(term)
            between = passage.between(closest, term)
            crowded = any(t.is_symptom or t.is_a("health") for i in between for t in passage.at[i])
            return not crowded and passage.gap(closest, term) <= (1.0 if term.is_a("cannot") else 0.5) + 0.5 * sum(
                passage.has(i, "number", "days", "since", "day", "hour", "week", "month") for i in between
            ) and not (not term.is_a("cannot") and any(passage.has(i, UNKNOWN) for i in between))
        return True

    def _ends_stretch(self, term: Term) -> bool:
        """Whether no symptom or body part follows for a "not" to deny: "urine not coming"."""
        following = self._passage.neighbour(term, 1, ("filler", "is"))
        return not any(other.is_symptom or other.kind in (Kind.PART, Kind.QUALITY) for other in following)

    def _qualified_by(self, degree: Term) -> Term | None:
        """The phrase that a word such as "severe" describes: the nearest, and the next one in a tie."""
        passage = self._passage
        inside = [term for term in passage.at[degree.start] if term.is_symptom or term.kind is Kind.PART]
        if inside:
            return inside[0]
        nearest = []
        for step in (1, -1):
            for position in passage.outward(degree, step, 8):
                found = [
                    term
                    for term in passage.at[position]
                    if (term.is_symptom or term.kind in (Kind.PART, Kind.QUALITY) or term.is_a("cannot"))
                    and term not in degree.phrases()
                ]
                if found:
                    nearest.append(found[0])
                    break
        if degree.made_of or (degree.end - degree.start > 1 and not passage.verb_last):
            nearest.reverse()  # "a lot" and "will not stop" follow what they describe
        return min(nearest, key=lambda term: passage.gap(term, degree), default=None)

    def _stands_alone(self, detail: Term, own: Sequence[Term]) -> bool:
        """Whether a detail's clause holds no other symptom for it to describe."""
        passage = self._passage
        for step in (-1, 1):
            for position in passage.outward(detail, step, 8):
                if passage.clause[position] != passage.clause[detail.start]:
                    break
                for term in passage.at[position]:
                    if term not in own and (term.is_a("sleep") or (term.is_symptom and not term.is_a("pain"))):
                        return False
        return True

    def _take(self, match: _Match, sharing: bool) -> bool:
        phrases = [phrase for term in match.terms for phrase in term.phrases()]
        key = (match.recipe.result, frozenset(phrases))
        if key in self._made:
            return True
        if not self._allowed(match, sharing):
            return False
        group = list(dict.fromkeys(other for phrase in phrases for other in phrase.group))
        if len(group) > _LARGEST_GROUP:
            return False
        for phrase in group:
            phrase.group = group
        self._make(match.recipe.result, match.terms)
        return True

    def _allowed(self, match: _Match, sharing: bool) -> bool:
        host, *others = match.terms
        groups = [term.phrases()[0].group for term in match.terms]
        negation = next((term for term in others if term.is_a("not")), None)
        if negation and negation.group is not groups[0] and len(others) == 1:
            # In "no urine trouble" and "saans nahi phoolti", the negation is of the other symptom.
            mates = [mate for mate in groups[0] if mate.kind is not Kind.DEGREE]
            if any(mate.start > host.start for mate in mates) or (len(mates) > 1 and negation.start != host.end):
                return False
        if all(group is groups[0] for group in groups):
            return True
        free = [self._is_free(term) for term in match.terms]
        if not sharing:
            return match.unbroken and all(free)
        if any(term.kind is Kind.DETAIL and free[i] for i, term in enumerate(match.terms)):
            return True
        taken = {id(group): group for group, is_free in zip(groups, free, strict=True) if not is_free}
        if len(taken) > 1:
            return match.cost <= 0 and all(t.made_of and not t.is_symptom for t in others)
        if not taken:
            return not (host.is_symptom and any(t.is_symptom for t in others)) or match.unbroken
        if not free[0]:
            # A second symptom or body part after "and" is a complaint of its own.
            joining = (term for term, is_free in zip(match.terms, free, strict=True) if is_free)
            return match.unbroken or not any(
                term.kind is Kind.PART or (term.is_symptom and host.is_symptom) for term in joining
            )
        if all(term.made_of and not term.is_symptom for term in others):
            return match.unbroken  # "will not stop", made in an earlier round
        if any(term.kind in (Kind.DEGREE, Kind.DETAIL) for term in others):
            return match.unbroken and match.cost <= 0
        return host.kind is Kind.PART and any(self._listed_with(host, mate) for mate in [*taken.values()][0])

    @staticmethod
    def _is_free(term: Term) -> bool:
        return not term.made_of and all(mate.start == term.start for mate in term.group)

    def _listed_with(self, part: Term, other: Term) -> bool:
        """Whether two body parts are items of one list, as in "arms, back and legs"."""
        passage = self._passage
        if other.kind is not Kind.PART or any(t.is_a("normal") for t in passage.neighbour(part, 1, ("filler", "is"))):
            return False
        return all(
            term.kind is Kind.PART or term.is_a(*_LIST_WORDS)
            for position in passage.between(part, other)
            for term in passage.at[position]
        )

    def _add_echoes(self) -> None:
        """In "Chest pain. The pain is severe", the second pain is the first."""
        latest: dict[str, list[Term]] = {}
        for term in sorted([*self._terms, *self._made.values()], key=lambda term: term.end):
            if term.id in self._composer.general and not term.made_of:
                if all(mate.kind is not Kind.PART for mate in term.group):
                    for earlier in latest.get(term.id, ()):
                        self._make(earlier.id, (term,)).echo = True
            elif term.is_symptom and term.id != "severe_pain":
                for id_ in term.lineage & self._composer.general:
                    first = latest.setdefault(id_, [term])
                    if term not in first and term.start < first[0].end:
                        first.append(term)

    def _make(self, id_: str, parts: tuple[Term, ...]) -> Term:
        start, end = min(part.start for part in parts), max(part.end for part in parts)
        concept = self._composer.concepts[id_]
        term = Term(id_, concept.kind, self._composer.lineage[id_], start, end, made_of=parts)
        self._made[id_, frozenset(term.phrases())] = term
        return term
