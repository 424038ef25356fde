"""Finds the lexicons' phrases in a message."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from engine.knowledge.model import Corpus, Kind
from engine.reading.languages import ENGLISH, Languages
from engine.reading.lexicon import Lexicon, Node, Sense
from engine.reading.terms import UNKNOWN, Passage, Term
from engine.reading.text import Pause, Token, tokenise

_MOST_SKIPPED = 3
_MOST_DIGITS = 8
_SPLITTERS = frozenset({"severe", "mild", "sudden", "not_after"})


@dataclass(frozen=True)
class _Word:
    lexicons: tuple[Lexicon, ...]  # those in which a phrase may start here, likeliest first
    forms: tuple[str, ...]  # the listed words that it can be, closest first
    meaning: frozenset[str]  # when it stands alone
    guessed: bool
    halves: tuple[str, str] | None  # when it is two words typed as one

    @property
    def weight(self) -> float:
        return 0.4 if self.meaning & {"filler", "is"} else 1.0


class _Match(NamedTuple):
    weight: float
    end: int
    sense: Sense
    skipped: tuple[int, ...]


class PhraseFinder:
    def __init__(self, corpus: Corpus) -> None:
        self._concepts, self._lineage = corpus.concepts, corpus.lineage
        self._lexicons = {tag: Lexicon(language, corpus) for tag, language in corpus.languages.items()}
        self._languages = Languages(corpus.languages, self._lexicons)

    def find(self, text: str, so_far: str | None) -> tuple[Passage, str | None]:
        """The message's phrases, and its language if it shows one."""
        tokens = tokenise(text)
        language, latin = self._languages.rank([token.text for token in tokens], so_far)
        likeliest = tuple(latin)
        tokens = [half for token in tokens for half in _halves(token, _look_up(self, token.text, likeliest))]
        words = [_look_up(self, token.text, likeliest) for token in tokens]
        terms: list[Term] = []
        best = self._best_cover(tokens, words)
        start = 0
        while start < len(tokens):
            match = best[start]
            if match is None:
                terms.append(self._unlisted(tokens[start].text, start))
                start += 1
                continue
            # One guessed word proves little, so it counts only beside surer ones.
            guessed = match.end == start + 1 and words[start].guessed and len(tokens[start].text) < 6
            terms += [self._term(id_, start, match.end, match.sense.doubtful or guessed) for id_ in match.sense.ids]
            for position in match.skipped:
                inner = _SPLITTERS & words[position].meaning
                terms += [self._term(id_, position, position + 1, False) for id_ in sorted(inner)]
            start = match.end
        return Passage(tokens, terms), language

    def look_up(self, text: str, latin: tuple[str, ...]) -> _Word:
        native = None if text.isascii() else self._languages.by_script(text)
        english = not native and bool(self._languages.frequency(text, ENGLISH))
        if native:
            tags = [native]
        elif latin[0] == ENGLISH:
            tags = [ENGLISH] if english else list(latin)
        elif text in self._lexicons[latin[0]].common and len(text) < 5:
            tags = [latin[0]]
        else:
            tags = [latin[0], ENGLISH]
        lexicons = tuple(self._lexicons[tag] for tag in tags)
        forms = [form for lexicon in lexicons for form in lexicon.forms(text)]
        forms.sort(key=lambda form: form != text)
        guessed = False
        if not any(lexicon.meaning(form) for lexicon in lexicons for form in forms) and text[0].isalpha():
            ordinary = [tag for tag in tags if self._languages.frequency(text, tag)]
            for lexicon in lexicons:
                # An ordinary word is what it seems, unless its language has no fixed spelling.
                unfixed = lexicon.latin and lexicon.tag != ENGLISH and text not in lexicon.common
                if not ordinary or (unfixed and self._languages.frequency(text, ENGLISH) < 4):
                    forms += lexicon.respellings(text) if len(text) > 2 else []
            if not forms and not ordinary:
                forms, guessed = min(lexicon.guesses(text) for lexicon in lexicons)[1], True
        meanings = (lexicon.meaning(form) for form in forms for lexicon in lexicons)
        halves = None if english and latin[0] == ENGLISH else lexicons[0].halves(text)
        return _Word(lexicons, tuple(dict.fromkeys(forms)), next(filter(None, meanings), frozenset()), guessed, halves)

    def _best_cover(self, tokens: Sequence[Token], words: Sequence[_Word]) -> list[_Match | None]:
        """For each position, the first phrase of the best way to read the rest.

        Long phrases win, by their words of substance: "has a cold sweat" is a sweat, not a cold.
        """
        best: list[_Match | None] = [None] * len(tokens)
        scores = [0.0] * (len(tokens) + 1)
        for start in reversed(range(len(tokens))):
            scores[start] = scores[start + 1]
            word = words[start]
            for form in word.forms:
                for lexicon in word.lexicons:
                    if node := lexicon.root.following.get(form):
                        for match in self._walk(tokens, words, node, start + 1, word.weight, ()):
                            score = match.weight**2 - 0.05 * len(match.skipped) + scores[match.end]
                            if score > scores[start] + 1e-9:
                                scores[start], best[start] = score, match
        return best

    def _walk(
        self,
        tokens: Sequence[Token],
        words: Sequence[_Word],
        node: Node,
        start: int,
        weight: float,
        skipped: tuple[int, ...],
    ) -> Iterator[_Match]:
        if node.sense and (not skipped or self._may_be_split(node.sense, [words[i] for i in skipped])):
            yield _Match(weight, start, node.sense, skipped)
        for position in range(start, len(tokens) if node.following else 0):
            word = words[position]
            if tokens[position].pause >= Pause.COMMA:
                return
            for form in word.forms:
                if following := node.following.get(form):
                    yield from self._walk(tokens, words, following, position + 1, weight + word.weight, skipped)
            if len(skipped) == _MOST_SKIPPED or not ("filler" in word.meaning or word.meaning & _SPLITTERS):
                return
            skipped = (*skipped, position)

    def _may_be_split(self, sense: Sense, skipped: Sequence[_Word]) -> bool:
        """Fillers may split a phrase that has content; "very" and "not" may split only a symptom's."""
        concept = self._concepts.get(sense.ids[0])
        if concept and concept.kind in (Kind.CUE, Kind.PERSON) and concept.id not in ("cannot", "other_meaning"):
            return False
        symptom = concept is not None and concept.kind in (Kind.SYMPTOM, Kind.EVENT, Kind.GENERAL)
        return symptom or all("filler" in word.meaning for word in skipped)

    def _term(self, id_: str, start: int, end: int, doubtful: bool) -> Term:
        if concept := self._concepts.get(id_):
            return Term(id_, concept.kind, self._lineage[id_], start, end, doubtful)
        kind, _, value = id_.partition(":")
        number = float(value) if value[0].isdigit() else 0.0
        return Term(id_, Kind.CUE, frozenset({kind}), start, end, doubtful, number)

    def _unlisted(self, text: str, position: int) -> Term:
        if text[-1].isdigit() and text.isascii() and len(text) <= _MOST_DIGITS:
            return self._term(f"number:{float(text):f}", position, position + 1, False)
        return Term(UNKNOWN, Kind.CUE, frozenset({UNKNOWN}), position, position + 1)


def _halves(token: Token, word: _Word) -> list[Token]:
    return [Token(word.halves[0], token.pause), Token(word.halves[1], Pause.NONE)] if word.halves else [token]


_look_up = lru_cache(maxsize=20_000)(PhraseFinder.look_up)
