"""The `words_*` rows of care_team.csv: what we listen for, in every language at once."""

from __future__ import annotations

from collections.abc import Sequence

from actions.answers import Vocabulary, words_of
from engine.reading.reader import Reading
from engine.reading.text import normalise

Words = tuple[str, ...]


def besides_symptoms(text: str, reading: Reading) -> str:
    """The text without the words that were read as symptoms: "pet kharab" is a complaint, not "worse"."""
    text = normalise(text)
    for mention in reading.mentions:
        text = text.replace(mention.words, " ")
    return text


class Keywords(Vocabulary):
    def after(self, words: Words, name: str) -> Words | None:
        """What follows, if the words start with a phrase of the row `words_<name>`."""
        lengths = [len(phrase) for phrase in self._lists[name] if words[: len(phrase)] == phrase]
        return words[max(lengths) :] if lengths else None

    def ends_in(self, word: str, name: str) -> bool:
        return word.endswith(tuple(phrase[0] for phrase in self._lists[name]))

    def without(self, words: Words, *names: str) -> Words:
        kept = []
        while words:
            rests = [rest for name in names if (rest := self.after(words, name)) is not None]
            if not rests:
                kept.append(words[0])
            words = min(rests, key=len, default=words[1:])
        return tuple(kept)

    def longest(self, text: str, names: Sequence[str]) -> str | None:
        """The row with the longest phrase in the text, so that "not better" is not "better"."""
        words = words_of(text)
        found = [
            (len(words) - start - len(rest), -rank, name)
            for rank, name in enumerate(names)
            for start in range(len(words))
            if (rest := self.after(words[start:], name)) is not None
        ]
        return max(found)[2] if found else None
