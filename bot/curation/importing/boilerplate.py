"""Finds what a site or a book repeats on its pages: menus, notices, headers and footers."""

import re
from collections import Counter
from collections.abc import Iterable

from bot.curation.importing.formats import Page

_FEWEST_PAGES = 3
# One short line, such as "a high temperature", is on many pages and belongs on each. A run of them does not.
_RUN = 4
_LONG_LINE = 6  # words
_NEAR_COPY = 0.9
_NUMBER = re.compile(r"\d+")


class Boilerplate:
    def __init__(self) -> None:
        self._pages: set[int] = set()
        self._seen: Counter[int] = Counter()  # on how many pages each run and long line stands, by hash

    def learn(self, pages: Iterable[Page]) -> None:
        for page in pages:
            keys = _keys(page)
            if (whole := hash(tuple(keys))) not in self._pages:
                self._pages.add(whole)
                long = (
                    key for key, line in zip(keys, page, strict=True) if line.count(" ") + 1 >= _LONG_LINE
                )
                self._seen.update({*_runs(keys), *long})

    def strip(self, pages: list[Page]) -> list[str]:
        """One file's lines, less its running headers and what it shares with other pages."""
        ends = Counter(key for page in pages for key in set(_keys([*page[:2], *page[-2:]])))
        running = {key for key, count in ends.items() if count >= max(_FEWEST_PAGES, len(pages) / 2)}
        return [line for page in pages for line in self._strip(page, running)]

    def _strip(self, page: Page, running: set[int]) -> list[str]:
        keys = _keys(page)
        often = max(_FEWEST_PAGES, len(self._pages) / 2)
        repeated = {number for number, key in enumerate(keys) if key in running or self._seen[key] >= often}
        for start, run in enumerate(_runs(keys)):
            if self._seen[run] >= _FEWEST_PAGES:
                repeated.update(range(start, start + _RUN))
        repeated -= _introduced_lists(page)
        if sum(len(page[number]) for number in repeated) > _NEAR_COPY * sum(map(len, page)):
            return page  # editions of one page
        return [line for number, line in enumerate(page) if number not in repeated]


def _keys(page: Page) -> list[int]:
    """Page numbers and dates differ from page to page."""
    return [hash(_NUMBER.sub("0", line)) for line in page]


def _runs(keys: list[int]) -> list[int]:
    return [hash(tuple(keys[start : start + _RUN])) for start in range(len(keys) - _RUN + 1)]


def _introduced_lists(page: Page) -> set[int]:
    """A list that a sentence or heading introduces is no menu, and like illnesses do share their lists."""
    inside: set[int] = set()
    for number, line in enumerate(page):
        item = line.startswith("- ") or line[0].islower()
        if line.endswith(":") or line.startswith("#") or (item and number - 1 in inside):
            inside.add(number)
    return inside
