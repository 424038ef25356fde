"""One language's phrases, and how to recognise their words when inflected or misspelt."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from rapidfuzz import process
from rapidfuzz.distance import OSA

from engine.knowledge.model import Corpus, Kind, Language
from engine.knowledge.references import COMMON, GLUED, SUFFIX
from engine.reading.text import normalise, sound_key, spelling_key, tokenise

_SHORTEST_STEM = 2
_LONGEST_WORD = 30


@dataclass(frozen=True)
class Sense:
    ids: tuple[str, ...]
    doubtful: bool  # it has an everyday meaning too


@dataclass
class Node:
    """A trie of phrases, word by word."""

    sense: Sense | None = None
    following: dict[str, Node] = field(default_factory=dict)


def phrases_of(language: Language) -> Iterator[tuple[tuple[str, ...], Sense, str]]:
    """Each phrase's words, its sense and its place in the file."""
    for entry in language.entries:
        if entry.ids not in ((SUFFIX,), (GLUED,)):
            for phrase in entry.phrases:
                if words := tuple(token.text for token in tokenise(phrase, stems=True)):
                    yield words, Sense(entry.ids, phrase.startswith("?")), entry.place


class Lexicon:
    def __init__(self, language: Language, corpus: Corpus) -> None:
        self.tag = language.tag
        self.latin = language.script == "Latn"
        self.root = Node()
        self.words: set[str] = set()
        self.common: set[str] = set()
        self._suffixes, self._glued = _endings(language, SUFFIX), _endings(language, GLUED)
        for words, sense, _ in phrases_of(language):
            if sense.ids == (COMMON,):
                self.common.update(words)
                continue
            self.words.update(words)
            node = self.root
            for word in words:
                node = node.following.setdefault(word, Node())
            node.sense = node.sense or sense  # an overlay cannot take a phrase from a danger sign
        self._alone = {
            word: corpus.with_parents(node.sense.ids).union(node.sense.ids)
            for word, node in self.root.following.items()
            if node.sense
        }
        parts = {id_ for id_, concept in corpus.concepts.items() if concept.kind is Kind.PART}
        self._parts = {word for word, ids in self._alone.items() if ids & parts - {"eat", "drink", "sleep", "move"}}
        self._complaints = {word for word, ids in self._alone.items() if not ids.isdisjoint(corpus.symptoms)}
        self._by_spelling: dict[str, list[str]] = defaultdict(list)
        self._by_sound: dict[str, list[str]] = defaultdict(list)
        self._by_initial: dict[str, list[str]] = defaultdict(list)
        for word in sorted(self.words):
            self._by_spelling[spelling_key(word)].append(word)
            self._by_sound[sound_key(word.rstrip("*"))].append(word)
        for key in self._by_spelling:
            self._by_initial[key[:1]].append(key)

    def meaning(self, word: str) -> frozenset[str]:
        """The ids of a listed word when it stands alone, with their ancestors."""
        return self._alone.get(word, frozenset())

    def forms(self, word: str) -> list[str]:
        """The listed words and stems that this one is a form of, the closest first."""
        stems = (word[:end] + "*" for end in range(min(len(word), _LONGEST_WORD), _SHORTEST_STEM - 1, -1))
        return [form for form in (word, *self._bases(word), *stems) if form in self.words]

    def respellings(self, word: str) -> list[str]:
        """Listed words that differ only in script, vowel length or doubled letters."""
        key = spelling_key(word)
        stems = (key[:end] + "*" for end in range(min(len(key), _LONGEST_WORD), 3, -1))
        keys = (key, *map(spelling_key, self._bases(word)), *stems)
        return [form for key in keys for form in self._by_spelling.get(key, ())]

    def guesses(self, word: str) -> tuple[float, list[str]]:
        """The nearest listed words by sound or by a slip of the thumb, and how far off they are."""
        best: tuple[float, list[str]] = (1.0, [])
        for base in (word, *self._bases(word)[:2]):
            key, sound = spelling_key(base), sound_key(base)
            near = []
            if len(sound) >= 4 or (len(sound) == 3 and (len(key) >= 5 or not set(key) & set("aeiou"))):
                near += [spelling_key(form) for form in self._by_sound.get(sound, ())]
            if 5 <= len(key) <= _LONGEST_WORD:
                slips = process.extract(
                    key, self._by_initial.get(key[0], ()), scorer=OSA.distance, score_cutoff=1 + (len(key) >= 9)
                )
                near += [other for other, _, _ in slips if len(other) >= 5]
            for other in near:
                distance = OSA.normalized_distance(key, other.rstrip("*"))
                best = min(best, (distance, self._by_spelling[other]))
        return best

    def halves(self, word: str) -> tuple[str, str] | None:
        """Two words typed as one: a verb and its negation ("komeni"), or a body part and its complaint."""
        if word in self.words or word in self.common or len(word) > _LONGEST_WORD:
            return None
        for ending in self._glued:
            verb = word.removesuffix(ending)
            if verb != word and len(verb) > 1 and self._is_verb(verb):
                return verb, ending
        for cut in range(3, len(word) - 2):
            if word[:cut] in self._parts and word[cut:] in self._complaints:
                return word[:cut], word[cut:]
        return None

    def _is_verb(self, word: str) -> bool:
        forms = [form for form in self.forms(word) if form == word or self.meaning(form) & {"is", "stop"}]
        return any(form not in self._parts and form not in self._complaints for form in forms)

    def _bases(self, word: str) -> list[str]:
        shortest = 3 if self.latin else 2
        return [
            word[: -len(ending)]
            for ending in self._suffixes
            if word.endswith(ending) and len(word) - len(ending) >= shortest
        ]


def _endings(language: Language, id_: str) -> list[str]:
    endings = {normalise(ending) for entry in language.entries if entry.ids == (id_,) for ending in entry.phrases}
    return sorted(endings, key=lambda ending: (len(ending), ending))
