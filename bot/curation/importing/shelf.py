"""One condition's imported passages on disk.

A passage's file is named `imported-SOURCE-ORIGIN-CONTENT.txt`: the file that it came from, then digests of
the imported folder's path and of the text. So an import knows its own earlier work, and knows a passage
that someone has since edited, which it leaves alone.
"""

import hashlib
import os
import re
from collections.abc import Iterable
from pathlib import Path

from engine.reading.text import romanise

_NAME = re.compile(r"imported-(?P<source>.*)-(?P<origin>[0-9a-f]{6})-(?P<content>[0-9a-f]{10})\.txt")


class Shelf:
    def __init__(self, folder: Path, origin: Path, unreadable: Iterable[Path]) -> None:
        """What an `unreadable` file gave before is kept, since it cannot give it again."""
        spared = set(map(_stem, unreadable))
        self._folder = folder
        self._origin = _digest(os.fsencode(origin.resolve()))[:6]
        self._replaceable: set[Path] = set()
        self._staying: list[str] = []  # from other folders, or edited
        for path in folder.glob("imported-*.txt"):
            if name := _NAME.fullmatch(path.name):
                ours = name["origin"] == self._origin and name["source"] not in spared
                if ours and name["content"] == _digest(path.read_bytes()):
                    self._replaceable.add(path)
                else:
                    self._staying.append(name["content"])

    @property
    def staying(self) -> int:
        return len(self._staying)

    def holds(self, text: str) -> bool:
        return _digest(text.encode()) in self._staying

    def replace(self, passages: Iterable[tuple[Path, str]]) -> None:
        """Takes each text with its source. Writes before it deletes, so an interruption loses nothing."""
        self._folder.mkdir(parents=True, exist_ok=True)
        draft, stale = self._folder / f".draft-{os.getpid()}", set(self._replaceable)
        for source, text in passages:
            path = self._folder / f"imported-{_stem(source)}-{self._origin}-{_digest(text.encode())}.txt"
            if path not in self._replaceable:
                draft.write_bytes(text.encode())
                draft.replace(path)
            stale.discard(path)
        for path in stale:
            path.unlink(missing_ok=True)


def _stem(source: Path) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", romanise(source.stem).lower()))[:60]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:10]
