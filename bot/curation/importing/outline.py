"""Cuts a page into statements, and tells from headings and wording which of them describe the illness."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import groupby

_LONGEST_HEADING = 14  # words
_LONGEST_ITEM = 40
_LONGEST_STATEMENT = 1500  # characters
_GUESSED = 7  # the level of a line that only looks like a heading
_SENTENCE_END = re.compile(r"(?<=[.!?।])\s+(?=[^a-z])")


def _any_of(stems: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(stems.split()).replace('_', ' ')})", re.IGNORECASE)


_SYMPTOMS = _any_of(
    r"symptom signs?\b check_if_(?:it|you_have|your|you_or) clinical_(?:feat|pic) present(?:s|ation) "
    r"manifest characteri[sz]ed complain लक्षण লক্ষণ উপসর্গ"
)
_CARE = _any_of(
    r"treat prevent therap medicine medication drug vaccin surgery side.effect dos(?:e|age) prescri "
    r"painkiller antibiotic इलाज उपचार চিকিৎসা"
)
_OTHER_SECTION = _any_of(
    r"causes\b what_causes diagnos tests?\b risk research outlook prognosis complication manag living_with "
    r"references recover support avoid how_to things_you_can self.care relie[fv] what_to_do related "
    r"see_also (?:other|similar)_conditions do$ don.t$"
)
_CONTENTS = _any_of("contents overview on_this_page")
_ASIDE = _any_of(
    r"999\b 911\b a&e emergency ambulance gp\b pharmacist avoid risk complication cookie diagnos "
    r"find_out read_more other_conditions mistaken rule_out"
)


class Subject(Enum):
    """What a statement is about. The value is how much its symptoms count."""

    SYMPTOMS = 1.0
    UNSTATED = 0.4
    DOUBTFUL = 0.1  # worded like advice, a heading or a menu
    OTHER = 0.0  # under a heading about treatment, causes or tests


@dataclass(frozen=True)
class Statement:
    text: str
    subject: Subject
    section: int
    listed: bool = False  # an item of a list


def statements(page: Sequence[str]) -> Iterator[Statement]:
    """Sentences, and items of lists. An item is about what the line that opens its list is about."""
    lines = list(_without_contents(page))
    subject, depth, section = Subject.UNSTATED, _GUESSED, 0
    listing: Subject | None = None  # of the list that is open
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        level = _heading_level(line)
        named = _heading_subject(line) if level else None
        # Without bullets or lower case, an item looks like a heading. What stands before it tells.
        opened = before.endswith(":") or _heading_level(before)
        capitalised_item = level == _GUESSED and opened and (listing or subject is Subject.SYMPTOMS)
        if level and (named or line.endswith("?") or not capitalised_item):
            if named or line.endswith("?") or level <= min(depth, _GUESSED - 1):
                subject, depth = named or Subject.UNSTATED, level
            elif level == depth:
                subject = _after_plain_heading(subject, before)
            section, listing = section + 1, None
            yield Statement(line.lstrip("# "), Subject.DOUBTFUL if subject.value else subject, section)
            continue
        listed = bool(level) or _is_item(line)
        listing = listing if listed else None
        sentences = _SENTENCE_END.split(line.removeprefix("- "))
        for sentence in sentences:
            about = _sentence_subject(sentence, listing or subject)
            for start in range(0, len(sentence), _LONGEST_STATEMENT):
                yield Statement(sentence[start : start + _LONGEST_STATEMENT], about, section, listed)
        if line.endswith(":") or (not listed and after.startswith("- ")):
            listing = _list_subject(sentences[-1], subject)


def _without_contents(page: Sequence[str]) -> Iterator[str]:
    """Sections' short names, one after another, are a table of contents and open none of them."""

    def names_a_section(line: str) -> bool:
        short = line.count(" ") < 3 and _heading_level(line) == _GUESSED
        return short and bool(_heading_subject(line) or _CONTENTS.fullmatch(line))

    for named, group in groupby(page, names_a_section):
        lines = list(group)
        if (
            not named
            or len(lines) == 1
            or (len(lines) == 2 and _heading_subject(lines[1]) is Subject.SYMPTOMS)
        ):
            yield from lines


def _after_plain_heading(subject: Subject, before: str) -> Subject:
    """A line that only looks like a heading may open a new section, or just a part of this one."""
    if subject is Subject.OTHER:
        return Subject.UNSTATED if _heading_level(before) else Subject.DOUBTFUL  # the first is a menu
    return Subject.UNSTATED if subject is Subject.SYMPTOMS and _is_item(before) else subject


def _heading_level(line: str) -> int:
    """0 for a line that is no heading."""
    if line.startswith("#"):
        return min(len(line) - len(line.lstrip("#")), _GUESSED - 1)
    words = line.count(" ") + 1
    if line.endswith(":"):
        return _GUESSED if words <= 3 and _heading_subject(line) else 0
    prose = _is_item(line) or line.endswith((".", ",", ";", "।")) or line.count(",") > 1 or ": " in line
    return _GUESSED if line and not prose and words <= _LONGEST_HEADING else 0


def _is_item(line: str) -> bool:
    return line.startswith("- ") or (line[:1].islower() and line.count(" ") < _LONGEST_ITEM)


def _heading_subject(line: str) -> Subject | None:
    if _SYMPTOMS.search(line) and not _CARE.search(line):
        return Subject.SYMPTOMS
    return Subject.OTHER if _CARE.search(line) or _OTHER_SECTION.search(line) else None


def _sentence_subject(sentence: str, around: Subject) -> Subject:
    if around is Subject.OTHER:
        return around
    if _CARE.search(sentence) or _ASIDE.search(sentence):
        return Subject.OTHER if _CARE.match(sentence) else Subject.DOUBTFUL
    if _SYMPTOMS.search(sentence):
        return Subject.UNSTATED if around is Subject.DOUBTFUL else Subject.SYMPTOMS
    return around


def _list_subject(opening: str, around: Subject) -> Subject:
    """A line that says which symptoms need an ambulance is advice, but its list is not."""
    subject = _sentence_subject(opening, around)
    if subject.value < Subject.UNSTATED.value and _SYMPTOMS.search(opening) and not _CARE.search(opening):
        return Subject.UNSTATED
    return subject
