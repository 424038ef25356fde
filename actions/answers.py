"""Reads the answer to a numbered question, in any of our languages."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum

import regex

from engine.knowledge.model import Language
from engine.reading.text import normalise

_TOKEN = regex.compile(r"[0-9]+|\p{L}[\p{L}\p{M}]*|[,;.!\n।+&]")
_APOSTROPHE = regex.compile("['’`]")
_STRETCH = regex.compile(r"(\p{L})\1{2,}")  # "nooo"
_CLAUSE_END = regex.compile(r"[,;.!?\n।]")
_LONGEST_PHRASE = 5  # words
_NEAR = 6  # words: the longest request for a health worker


class Word(Enum):
    """The kinds of word in an answer. Each is a `words_*` row of a language's messages."""

    YES = "yes"
    SOME = "some"  # yes when it stands alone: "a little", "same"
    NO = "no"
    UNKNOWN = "unknown"
    ALL = "all"
    AND = "and"  # pauses too
    FILLER = "filler"


Phrase = tuple[str, ...]
Meaning = Word | str  # a string is digits


@dataclass(frozen=True)
class Choice:
    """Options by their number, from 1. An option in neither set was answered "don't know"."""

    yes: frozenset[int] = frozenset()
    no: frozenset[int] = frozenset()
    whole: bool = True  # the message holds nothing else


def words_of(text: str) -> Phrase:
    return tuple(token for token in _tokens(text) if token[0].isalnum())


class Vocabulary:
    """The `words_*` rows of every language at once: people answer in whichever comes to hand."""

    def __init__(self, languages: Iterable[Language]) -> None:
        self._lists: dict[str, set[Phrase]] = {}
        self._languages: dict[Phrase, str] = {}
        for language in languages:
            for name, row in language.messages.items():
                if name.startswith("words_"):
                    phrases = {words_of(phrase) for phrase in row.split("|")}
                    self._lists.setdefault(name.removeprefix("words_"), set()).update(phrases)
                    if name == "words_language":
                        self._languages.update(dict.fromkeys(phrases, language.tag))
        self._meanings: dict[Phrase, Meaning] = {
            phrase: word for word in reversed(Word) for phrase in self._lists[word.value]
        }
        self._numbers: dict[Phrase, Meaning] = {
            phrase: digit for digit in "1234" for phrase in self._lists[digit]
        }

    def holds(self, text: str, name: str) -> bool:
        """Whether the text holds a phrase of the row `words_<name>`."""
        return not self._lists[name].isdisjoint(_phrases(words_of(text)))

    def asks_for_worker(self, text: str) -> bool:
        """Whether some part of the text, whatever the rest says, asks for a health worker."""
        lists = self._lists
        for number, clause in enumerate(_CLAUSE_END.split(text)):
            words = words_of(clause)
            if number and words in lists["worker"] and words not in lists["filler"]:
                return True  # "fever. WORKER", but not "fever, doctor"
            for end in range(1, len(words) + 1):
                near = set(_phrases(words[max(end - _NEAR, 0) : end]))
                if near & lists["call_me"] or (near & lists["worker"] and near & lists["summon"]):
                    around = words[max(end - _NEAR, 0) : end + 1]
                    if lists["refusal"].isdisjoint(_phrases(around)):
                        return True
                    break
        return False

    def language_named(self, text: str) -> str | None:
        named = {self._languages.get(phrase) for phrase in _phrases(words_of(text))} - {None}
        return named.pop() if len(named) == 1 else None

    def choice(self, text: str, labels: Sequence[str]) -> Choice | None:
        """What the text says of the options; None when unclear. One label makes a yes/no question."""
        tokens = _tokens(text)
        # "do" is Hindi for two, and "no chills" holds a label: such words count only when they stand alone.
        names = {**self._numbers, **{words_of(label): str(key) for key, label in enumerate(labels, 1)}}
        answer, whole = _leading(tokens, {**self._meanings, **names})
        if not whole or any(isinstance(word, Word) and word is not Word.AND for word in answer):
            answer, whole = _leading(tokens, self._meanings)
        if not (whole or _stands_apart(answer)):
            return None
        said = [word for word in answer if word not in (Word.AND, Word.FILLER)]
        return _choice(said, frozenset(range(1, len(labels) + 1)), whole)


def _tokens(text: str) -> Phrase:
    return tuple(_TOKEN.findall(_STRETCH.sub(r"\1", _APOSTROPHE.sub("", normalise(text)))))


def _phrases(words: Phrase) -> Iterator[Phrase]:
    for start in range(len(words)):
        for end in range(start + 1, min(start + _LONGEST_PHRASE, len(words)) + 1):
            yield words[start:end]


def _leading(tokens: Phrase, meanings: Mapping[Phrase, Meaning]) -> tuple[list[Meaning], bool]:
    """The meanings of the words up to the first unknown one, and whether that is all of them."""
    found: list[Meaning] = []
    at = 0
    while at < len(tokens):
        length = next((n for n in range(_LONGEST_PHRASE, 0, -1) if tokens[at : at + n] in meanings), 0)
        if length:
            found.append(meanings[tokens[at : at + length]])
        elif tokens[at].isdigit():
            found.append(tokens[at])
        elif not tokens[at][0].isalpha():
            found.append(Word.AND)
        else:
            return found, False
        at += length or 1
    return found, True


def _stands_apart(answer: Sequence[Meaning]) -> bool:
    """Whether other words may follow. "2 days", "no urine" and "both legs" answer some other question."""
    words = [word for word in answer if word is not Word.FILLER]
    if not words or isinstance(words[-1], str) or Word.ALL in words or Word.SOME in words:
        return False
    return answer[-1] is not Word.NO


def _choice(said: Sequence[Meaning], options: frozenset[int], whole: bool) -> Choice | None:
    verdicts = {word for word in said if isinstance(word, Word)}
    digits = "".join(word for word in said if isinstance(word, str))
    if digits == "0":
        verdicts.add(Word.NO)
    elif digits:
        keys = frozenset(map(int, digits))
        # A repeated digit is more likely an age.
        return _ticks(said, options, whole) if keys <= options and len(keys) == len(digits) else None
    if Word.UNKNOWN in verdicts:
        return Choice(whole=whole)
    if verdicts == {Word.NO} or verdicts == {Word.NO, Word.ALL}:
        return Choice(no=options, whole=whole)
    # A bare "yes" does not say which of several.
    if Word.NO not in verdicts and (Word.ALL in verdicts or (verdicts and len(options) == 1)):
        return Choice(yes=options, whole=whole)
    return None


def _ticks(said: Sequence[Meaning], options: frozenset[int], whole: bool) -> Choice:
    """A verdict belongs to the numbers before it ("1 yes 2 no"). Numbers with none after them are ticks."""
    verdicts: dict[int, Meaning] = {}
    verdict: Meaning = Word.YES
    for word in reversed(said):
        if isinstance(word, Word):
            verdict = word
        else:
            verdicts.update(dict.fromkeys(map(int, word), verdict))
    yes = frozenset(key for key in verdicts if verdicts[key] not in (Word.NO, Word.UNKNOWN))
    no = frozenset(key for key in verdicts if verdicts[key] is Word.NO)
    return Choice(yes, no | options.difference(verdicts) if yes else no, whole)
