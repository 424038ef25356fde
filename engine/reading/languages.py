"""Which language a message is in, and which of its words are ordinary ones."""

from collections import Counter
from collections.abc import Mapping, Sequence

import regex

from engine.knowledge.model import Language
from engine.reading.lexicon import Lexicon
from engine.reading.text import fold, spelling_key

ENGLISH = "en"

# Scores are Zipf frequencies: log10 of a word's uses in a billion.
_RAREST = 2.7  # rarer words are left open to correction
_UNKNOWN = 1.5
_LOANWORD = 3.5  # a word this common in English is taken to be English in any list
_LISTED = 4.8
_FUNCTION_WORD = 6.2
_ENGLISH_IN_INDIC = 1.2  # what a borrowed word loses
_INDIC_IN_ENGLISH = 2.8
_SO_FAR = 1.0  # the head start of the conversation's language


class Languages:
    def __init__(self, languages: Mapping[str, Language], lexicons: Mapping[str, Lexicon]) -> None:
        self._lexicons = lexicons
        self._romanised = [tag for tag, lexicon in lexicons.items() if lexicon.latin and tag != ENGLISH]
        self._scripts = {
            tag: regex.compile(rf"\p{{sc={language.script}}}")
            for tag, language in languages.items()
            if language.script != "Latn"
        }
        self._frequencies = {tag: _frequencies(tag, romanised=tag in self._romanised) for tag in lexicons}

    def by_script(self, word: str) -> str | None:
        """The language of a word that is not in Latin script."""
        return next((tag for tag, script in self._scripts.items() if script.match(word)), None)

    def frequency(self, word: str, tag: str) -> float:
        """0 for a word too rare to be taken at face value."""
        if word in self._lexicons[tag].common:
            return _LISTED
        return self._frequencies[tag].get(spelling_key(word) if tag in self._romanised else word, 0.0)

    def rank(self, words: Sequence[str], so_far: str | None) -> tuple[str | None, tuple[str, ...]]:
        """The message's language if it shows one, and the Latin-script languages, likeliest first."""
        native = Counter(filter(None, (self.by_script(word) for word in words if not word.isascii())))
        scores = dict.fromkeys([ENGLISH, *self._romanised], 0.0)
        for tag in scores:
            spoken = {(known or "").split("-")[0] for known in (so_far, *native)}
            scores[tag] += _SO_FAR * (tag.split("-")[0] in spoken)
        known = 0
        for word in words:
            if word.isascii() and word.isalpha():
                english = max(
                    self.frequency(word, ENGLISH), _LOANWORD * (word in self._lexicons[ENGLISH].words)
                )
                own = {tag: self._romanised_score(word, tag, english) for tag in self._romanised}
                known += len(word) > 2 and bool(english or any(own.values()))
                scores[ENGLISH] += max(english, _UNKNOWN, *(s - _INDIC_IN_ENGLISH for s in own.values()))
                for tag, score in own.items():
                    scores[tag] += max(score, _UNKNOWN, english - _ENGLISH_IN_INDIC)
        latin = tuple(sorted(scores, key=lambda tag: -scores[tag]))
        if native and 4 * native.total() >= known:
            return native.most_common(1)[0][0], latin
        return latin[0] if known else None, latin

    def _romanised_score(self, word: str, tag: str, english: float) -> float:
        lexicon = self._lexicons[tag]
        score = self.frequency(word, tag) - 0.5  # a match by key is weaker than a match by spelling
        if lexicon.meaning(word) & {"filler", "is", "since", "not", "and"}:
            return max(score, _FUNCTION_WORD)
        if word in lexicon.common or lexicon.forms(word):
            # The lists hold English loanwords too, and those must not make English look Indic.
            return (
                max(score, _LISTED)
                if english < _LOANWORD
                else max(score if score > english else 0, english - 0.3)
            )
        return max(score, 0.0)


def _frequencies(tag: str, *, romanised: bool) -> dict[str, float]:
    import wordfreq  # slow to import, and needed only while the engine is built

    code = tag.split("-")[0]
    if code not in wordfreq.available_languages():
        return {}
    found: dict[str, float] = {}
    for centibels, words in enumerate(wordfreq.get_frequency_list(code)):
        if (zipf := 9 - centibels / 100) < _RAREST:
            break
        for word in words:
            if word.isascii() == (code == ENGLISH):
                word = fold(word)
                found.setdefault(spelling_key(word) if romanised else word, zipf)
    return found
