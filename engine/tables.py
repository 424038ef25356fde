"""Tables as spreadsheets save them: any common separator, a title, blank rows, headers in any case."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from engine.errors import LakshanError

MAX_BYTES = 50_000_000
_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 30  # lines


@dataclass(frozen=True)
class Row:
    place: str  # file:line
    cells: Mapping[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")


def read_text(path: Path) -> str:
    """A UTF-8 file's text, or one line on why it cannot be read."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise LakshanError(f"{path}: larger than {MAX_BYTES // 1_000_000} MB")
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise LakshanError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise LakshanError(f"{path}: {error.strerror}") from None


def read_csv(path: Path, required: Sequence[str]) -> list[Row]:
    """The rows under the first line that names every required column."""
    text = read_text(path)

    def lines(separator: str) -> Iterable[tuple[int, list[str]]]:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        first = 1
        try:
            for cells in reader:
                yield first, cells
                first = reader.line_num + 1
        except csv.Error as error:
            raise LakshanError(f"{path}:{first}: {error}") from None

    def columns_found(separator: str) -> int:
        top = islice(lines(separator), _HEADER_WITHIN)
        return max((len(set(required) & set(_names(cells))) for _, cells in top), default=0)

    return under_header(path, lines(max(_SEPARATORS, key=columns_found)), required)


def under_header(
    path: Path, lines: Iterable[tuple[int, Sequence[str]]], required: Sequence[str]
) -> list[Row]:
    """Name the cells of numbered lines by their header, dropping what is above it and blank lines."""
    remaining, missing = iter(lines), list(required)
    for _, cells in islice(remaining, _HEADER_WITHIN):
        header = _names(cells)
        missing = min(missing, [name for name in required if name not in header], key=len)
        if not missing:
            break
    if missing:
        raise LakshanError(f"{path}: no column named {', '.join(missing)}")
    if twice := [name for name in header if name and header.count(name) > 1]:
        raise LakshanError(f"{path}: two columns are named {twice[0]}")
    rows = []
    for number, cells in remaining:
        values = [cell.replace("\xa0", " ").strip() for cell in cells]  # pasted text has no-break spaces
        if any(values[len(header) :]):
            raise LakshanError(f"{path}:{number}: more cells than columns; quote text that holds a comma")
        if any(values) and _names(values) != header:
            rows.append(Row(f"{path}:{number}", dict(zip(header, values, strict=False))))
    return rows


def _names(cells: Sequence[str]) -> list[str]:
    return [re.sub(r"[\s-]+", "_", cell.strip().casefold()) for cell in cells]
