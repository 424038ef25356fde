"""Reads the bundled corpus, with a clinic's own folder laid over it."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import regex

import corpus as bundled
from engine.errors import LakshanError
from engine.knowledge import rows
from engine.knowledge.model import Concept, Condition, Corpus, Document, Language
from engine.knowledge.references import broken_references
from engine.tables import Row, read_csv, read_text

T = TypeVar("T")

BUNDLED = Path(bundled.__file__).parent
DOCUMENT_LANGUAGE = "en"
_DOCUMENT_SUFFIXES = (".md", ".txt")
_SCRIPTS = ("Latn", "Deva", "Beng", "Guru", "Gujr", "Orya", "Taml", "Telu", "Knda", "Mlym", "Arab")


def corpus_folders(overlay: Path | None) -> tuple[Path, ...]:
    if overlay and not overlay.is_dir():
        raise LakshanError(f"LAKSHAN_CORPUS: {overlay} is not a folder")
    return (BUNDLED, overlay) if overlay else (BUNDLED,)


def load_corpus(folders: Sequence[Path] = (BUNDLED,)) -> Corpus:
    """Later folders add to earlier ones, and replace their rows by id. Stops at the first fault."""
    corpus, faults = inspect_corpus(folders)
    if faults:
        raise LakshanError(faults[0])
    return corpus


def inspect_corpus(folders: Sequence[Path]) -> tuple[Corpus, list[str]]:
    """What could be loaded, and every fault that makes it unfit to run, as `file:line: cause`."""
    files = _Files(folders)
    symptoms = files.table("symptoms.csv", ("id", "kind"), rows.symptom, replaceable=False)
    blocks = files.table("concepts.csv", ("id", "kind"), rows.concept, replaceable=False)
    files.faults += [f"{blocks[id_].place}: {id_} is also a symptom" for id_ in blocks if id_ in symptoms]
    concepts: dict[str, Concept] = {**blocks, **symptoms}
    conditions = files.table("conditions.csv", ("id", "name"), rows.condition)
    documents = tuple(files.documents())
    for document in documents:
        name = document.condition.replace("_", " ").capitalize()
        conditions.setdefault(document.condition, Condition(document.place, document.condition, name))
    tags = sorted({path.parent.name for path in files.matching("languages/*/words.csv")})
    corpus = Corpus(
        conditions=conditions,
        symptoms=symptoms,
        concepts=concepts,
        lineage={id_: _lineage(id_, concepts) for id_ in concepts},
        rules=files.table("danger.csv", ("id", "when", "urgency", "source"), rows.rule, replaceable=False),
        care=files.table("care.csv", ("id", "when", "unless"), rows.care_rule, replaceable=False),
        sources={row["id"]: row["title"] for _, row in files.rows("sources.csv", ("id", "title"))},
        documents=documents,
        languages={tag: files.language(tag) for tag in tags},
        calibration=files.table("calibration.csv", ("id", "weight"), rows.weight),
    )
    return corpus, [*files.faults, *broken_references(corpus)]


class _Files:
    """Reads tables from every folder in turn, noting faults instead of stopping at them."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = folders
        self.faults: list[str] = []

    def matching(self, pattern: str) -> Iterator[Path]:
        for folder in self._folders:
            yield from sorted(path for path in folder.glob(pattern) if not path.name.startswith((".", "~")))

    def rows(self, pattern: str, columns: Sequence[str]) -> Iterator[tuple[Path, Row]]:
        for path in self.matching(pattern):
            try:
                yield from ((path, row) for row in read_csv(path, columns))
            except LakshanError as error:
                self.faults.append(str(error))

    def parsed(
        self, pattern: str, columns: Sequence[str], parse: Callable[[Row], T]
    ) -> Iterator[tuple[Path, T]]:
        for path, row in self.rows(pattern, columns):
            try:
                yield path, parse(row)
            except ValueError as error:
                self.faults.append(f"{row.place}: {error}")

    def table(
        self, pattern: str, columns: Sequence[str], parse: Callable[[Row], T], *, replaceable: bool = True
    ) -> dict[str, T]:
        """Rows by id. What danger rules stand on is not replaceable, so an overlay cannot weaken them."""
        table: dict[str, T] = {}
        origins: dict[str, Path] = {}
        for path, (row, id_, value) in self.parsed(pattern, columns, lambda r: (r, rows.id_of(r), parse(r))):
            if id_ in origins and (not replaceable or origins[id_].parent == path.parent):
                self.faults.append(f"{row.place}: {id_} is already defined in {origins[id_]}")
            else:
                table[id_], origins[id_] = value, path
        return table

    def documents(self) -> Iterator[Document]:
        for path in self.matching("documents/*/*"):
            if path.suffix.lower() not in _DOCUMENT_SUFFIXES:
                continue
            if not rows.ID.fullmatch(path.parent.name):
                self.faults.append(f"{path.parent}: name the folder with an id, such as scrub_typhus")
                continue
            try:
                yield Document(f"{path}:1", path.parent.name, read_text(path))
            except LakshanError as error:
                self.faults.append(str(error))

    def language(self, tag: str) -> Language:
        folder = f"languages/{tag}"
        entries = tuple(entry for _, entry in self.parsed(f"{folder}/words.csv", ("id", "words"), rows.entry))
        messages = self.table(f"{folder}/messages/*.csv", ("id", "text"), lambda r: (r.place, rows.message(r)))
        return Language(
            tag=tag,
            script=_script(" ".join(phrase for entry in entries for phrase in entry.phrases[:1])),
            entries=entries,
            symptoms=self.table(f"{folder}/symptoms.csv", ("id", "label", "question"), rows.wording),
            conditions=self.table(f"{folder}/conditions.csv", ("id", "name"), rows.name),
            messages={id_: text for id_, (_, text) in messages.items()},
            message_places={id_: place for id_, (place, _) in messages.items()},
        )


def _script(text: str) -> str:
    letters = Counter({script: len(regex.findall(rf"\p{{sc={script}}}", text)) for script in _SCRIPTS})
    return letters.most_common(1)[0][0]


def _lineage(id_: str, concepts: Mapping[str, Concept]) -> frozenset[str]:
    found, waiting = set(), [id_]
    while waiting:
        if (ancestor := waiting.pop()) in concepts and ancestor not in found:
            found.add(ancestor)
            waiting += concepts[ancestor].parents
    return frozenset(found)
