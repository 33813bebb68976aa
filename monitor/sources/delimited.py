"""CSV and its relatives. DuckDB reads a large, regular file in place; Python reads any other."""

import csv
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from monitor.config.columns import Columns
from monitor.errors import MonitorError
from monitor.sources.header import SEARCHED_ROWS, find_header
from monitor.sources.names import familiarity
from monitor.sources.rows import CSV_OPTIONS, UNCLOSED, OrderedRow
from monitor.sources.table import SAMPLE_ROWS, Scan, Table, escaped, literal, text_columns, tidy
from monitor.sources.tail import is_stump
from monitor.sources.text import MAX_LINE_BYTES, Content

SEPARATORS = ",\t;|"
_BUFFER_BYTES = 2**23  # small enough for DuckDB to reuse, instead of asking the system for more
LIKE_A_HEADER = "perhaps a second header"
TOO_FEW = "fewer fields than the header"
TOO_MANY = "more fields than the header"


@dataclass(frozen=True)
class Delimited:
    content: Content
    separator: str
    header: tuple[str, ...]
    header_line: int  # the last, if a name holds a line break

    @cached_property
    def _least_fields(self) -> int:
        """A row need not reach the nameless columns that a trailing separator makes."""
        return max((index + 1 for index, name in enumerate(self.header) if name), default=1)

    def rows(
        self, lines: Iterable[str], first_line: int, *, finished: bool
    ) -> Iterator[OrderedRow]:
        """Every row below the header. Unless `finished`, an open quote may yet be closed."""
        width, least, names = len(self.header), self._least_fields, set(self.header) - {""}
        numbered = enumerate(lines, first_line)
        for _ in range(first_line, self.header_line + 1):
            next(numbered, None)
        for line, cells in _Splitter(self.separator, width, finished).split(numbered):
            if cells is None:
                yield OrderedRow(line, (), None, UNCLOSED)
            elif cells[0] in names and self._is_another_header(cells):
                raise MonitorError(
                    f"{self.content.path}, line {line}: a second header has the columns in "
                    "another order. Save each table as a file of its own."
                )
            elif least <= len(cells) <= width:
                yield OrderedRow(line, cells)
            elif any(map(tidy, cells)):
                yield OrderedRow(
                    line, cells[:width], None, TOO_FEW if len(cells) < least else TOO_MANY
                )

    def _is_another_header(self, cells: list[str]) -> bool:
        names = [tidy(cell) for cell in cells]
        return names != list(self.header) and sorted(names) == sorted(self.header)

    def _first_rows(self, count: int) -> list[OrderedRow]:
        rows = islice(self.rows(self.content.first_lines(), 1, finished=True), count)
        return [row for row in rows if not row.problem]

    def looks_cut(self, row: OrderedRow) -> bool:
        above = [each for each in self._first_rows(SAMPLE_ROWS) if each.line < row.line]
        return is_stump(tidy(row.cells[-1] or ""), {tidy(each.cells[-1] or "") for each in above})

    def in_place(self, scratch: Path, sample_rows: int) -> Table | None:
        """The file itself as a table, unless DuckDB would part its fields in another way."""
        if f'{self.separator} "'.encode() in self.content.head:
            return None
        name, scanned = str(self.content.path), self.content.in_utf8(scratch)
        sample = [row.cells for row in self._first_rows(sample_rows)]
        columns = text_columns(self.header, name)
        types = ", ".join(f"{column.sql}: 'VARCHAR'" for column in columns)
        last = f"c{self._least_fields - 1}"
        names = ", ".join(map(literal, filter(None, self.header)))
        problem = f"WHEN {last} IN ({names or 'NULL'}) THEN '{LIKE_A_HEADER}'"
        is_quoted = b'"' in self.content.head
        if is_quoted:
            # A lenient scan would garble a stray quote, and cannot follow a value over lines.
            options = f"strict_mode = true, columns = {{{types}}}"
        else:
            options = f"""strict_mode = false, null_padding = true,
                          columns = {{{types}, surplus: 'VARCHAR'}}"""
            problem += f"""
                WHEN surplus IS NOT NULL THEN '{TOO_MANY}' WHEN {last} IS NULL THEN '{TOO_FEW}'"""
        # With a null string that no cell holds, NULL is a field that the line lacks.
        relation = f"""read_csv(
            $files, {CSV_OPTIONS}, delim = {literal(self.separator)}, skip = {self.header_line},
            nullstr = chr(1), compression = '{"gzip" if scanned.is_gzip else "none"}',
            buffer_size = {_BUFFER_BYTES}, {options})"""
        has_long_values = any("\n" in cell for cells in sample for cell in cells if cell)
        return Table(
            name,
            columns,
            sample,
            Scan(relation, line=None, problem=f"CASE {problem} END"),
            escaped(str(scanned.path)),
            lines_above=self.header_line,
            may_join_lines=is_quoted and not has_long_values,
        )


def sniff(content: Content, settings: Columns | None) -> Delimited | None:
    """The separator and the header, or None where there is no text yet."""
    csv.field_size_limit(MAX_LINE_BYTES)
    lines = list(islice(content.first_lines(), 4 * SEARCHED_ROWS))
    if not any(map(tidy, lines)):
        return None
    text = "".join(lines)
    marks = [mark for mark in SEPARATORS if mark in text] or [","]
    readings = [_read_with(mark, lines, content, settings) for mark in marks]
    return max(readings, key=lambda reading: reading[0])[1]


def _read_with(
    separator: str, lines: list[str], content: Content, settings: Columns | None
) -> tuple[tuple[float, ...], Delimited]:
    """The file as this separator would have it, and how well that fits."""
    split = _Splitter(separator, 0, finished=True).split(enumerate(lines, 1))
    numbered = [(line, cells or [""]) for line, cells in islice(split, SEARCHED_ROWS)]
    index = find_header([cells for _, cells in numbered], settings)
    line, names = numbered[index]
    below = [cells for _, cells in numbered[index + 1 :] if any(cells)]
    usual, count = Counter(map(len, [*below, names])).most_common(1)[0]
    header = [tidy(name) for name in names]
    if usual > len(header) and not any(tidy("".join(row[len(header) :])) for row in below):
        header += [""] * (usual - len(header))
    last_line = numbered[index + 1][0] - 1 if "\n" in "".join(names) and below else line
    fits = usual == len(header) > 1
    score = (familiarity(header, settings), fits * count / (len(below) + 1), len(header))
    return score, Delimited(content, separator, tuple(header), last_line)


@dataclass(frozen=True)
class _Splitter:
    separator: str
    width: int
    finished: bool

    def split(self, lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, list[str] | None]]:
        """Each record's first line and its cells, which are None after a stray quote."""
        again: deque[tuple[int, str]] = deque()
        while numbered := (again.popleft() if again else next(lines, None)):
            line, text = numbered
            if '"' not in text:
                yield line, text.rstrip("\r\n").split(self.separator)
                continue
            taken = [numbered]
            cells = next(self._reader(self._feed(taken, again, lines)))
            if len(taken) == 1:
                yield line, cells
                continue
            texts = [text for _, text in taken if text]
            ran_out = not taken[-1][1]
            if not ran_out and self._is_one_record(texts, cells):
                yield line, cells
                continue
            yield line, None
            if self.finished or not ran_out or self._are_rows(texts[1:]):
                again.extendleft(reversed(taken[1 : len(texts)]))

    def _feed(
        self,
        taken: list[tuple[int, str]],
        again: deque[tuple[int, str]],
        lines: Iterator[tuple[int, str]],
    ) -> Iterator[str]:
        """Lines for as long as a quote stays open, noted in `taken`; "" where they run out."""
        size = len(taken[0][1])
        yield taken[0][1]
        while size < MAX_LINE_BYTES // 2:
            numbered = again.popleft() if again else next(lines, None)
            if numbered is None:
                break
            taken.append(numbered)
            size += len(numbered[1])
            yield numbered[1]
        taken.append((0, ""))

    def _reader(self, lines: Iterable[str], *, strict: bool = False) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=strict)

    def _is_one_record(self, texts: list[str], cells: list[str]) -> bool:
        """Whether a value really runs over these lines, and no stray quote has joined them."""
        if self.width > 2 and all(text.count(self.separator) == self.width - 1 for text in texts):
            return False
        try:
            next(self._reader(texts, strict=True))
        except csv.Error:
            return False
        return len(cells) == self.width or not self._are_rows(texts[1:])

    def _are_rows(self, texts: list[str]) -> bool:
        whole = sum(len(next(self._reader([text]), [])) == self.width for text in texts)
        return whole > len(texts) / 2
