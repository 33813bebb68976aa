"""Tables and their layout -> rows of `staged`, in one query."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from monitor.config import Settings
from monitor.errors import MonitorError
from monitor.sources.dates import DAY_AND_MONTH, date_order
from monitor.sources.layout import PATH_RATERS, Layout, Measure
from monitor.sources.names import named_as
from monitor.sources.receipts import NOT_A_ROW
from monitor.sources.table import Database, Table, literal, scan_parameters
from monitor.sources.values import (
    as_seconds,
    as_text,
    as_time,
    define_macros,
    raw_text,
    time_text,
)
from monitor.staging import KEY_SEPARATOR

_NO_TEXT = "NULL::VARCHAR"
_SUFFIXES = re.compile(r"(\.[a-z]{2,7})?(\.\d+)?(\.gz)?$", re.IGNORECASE)


def insert(
    database: Database,
    settings: Settings,
    tables: Sequence[Table],
    layout: Layout,
    *,
    source: int,
    paths: Sequence[Path | None],
) -> Layout:
    """Stage tables that have the same scan, as the sources from `source` on.

    Returns the layout with the order of day and month, where the rows settled it.
    """
    define_macros(database)
    table = tables[0]
    if layout.time and not settings.date_order:
        order = date_order(database, tables, layout.time[0], layout.date_order)
        layout = replace(layout, date_order=order)
    which = "file_index::INTEGER" if len(tables) > 1 else "0"
    if layout.rater in PATH_RATERS:
        names = [literal(_rater_in(path, layout.rater, table)) for path in paths]
        rater = f"cell_text([{', '.join(names)}][{which} + 1])"
    else:
        rater = as_text(table[layout.rater]) if layout.rater else _NO_TEXT
    query = _Query(table, layout, settings.timezone).staging(f"{source} + {which}", rater)
    database.execute(f"INSERT INTO staged BY NAME {query}", scan_parameters(*tables))
    return layout


class _Query(NamedTuple):
    """Three steps: a row's values; a row for each of its answers; what is wrong with each."""

    table: Table
    layout: Layout
    zone: str

    def staging(self, source: str, rater: str) -> str:
        wanted = self.layout.only_question
        return f"""
            SELECT source, line, record, question, rater, item, task_type, label, time, gold,
                   anchor, attributes, {self._problem()} AS problem,
                   CASE WHEN duration BETWEEN 0 AND 1e9 THEN duration END AS duration,
                   CASE WHEN clip_length BETWEEN 0 AND 1e9 THEN clip_length END AS clip_length
            FROM ({self._answers(self._values(source, rater))})
            {f"WHERE lower(question) = lower({literal(wanted)})" if wanted else ""}
        """

    def _values(self, source: str, rater: str) -> str:
        table, layout, scan = self.table, self.layout, self.table.scan
        times = [table[name] for name in layout.time]
        time = as_time(times, self.zone, layout.date_order) if times else "NULL::TIMESTAMP"
        duration = self._seconds(layout.duration)
        if layout.started:
            started = as_time([table[layout.started]], self.zone, layout.date_order)
            duration = f"epoch({time} - {started})"
        if page := layout.page and self._text(layout.page):
            duration = f"{duration} / count(*) OVER (PARTITION BY {source}, {page})"
        keys = (f"{self._text(name)} AS key{index}" for index, name in enumerate(layout.item))
        kept = ", ".join(f"{literal(name)}, {self._text(column)}" for name, column in layout.kept)
        is_typed = not times or times[0].type.startswith(("TIMESTAMP", "DATE"))
        return f"""
            SELECT {source} AS source, {scan.line or "NULL"} AS line, {scan.record} AS record,
                   {scan.problem} AS fault, {rater} AS row_rater, {", ".join(keys)},
                   {self._each([self._raw(answer.column) for answer in layout.answers])} AS answer,
                   {self._each([self._raw(answer.gold) for answer in layout.answers])} AS known,
                   {self._text(layout.question)} AS row_question,
                   {self._text(layout.task_type)} AS task_type, {time} AS time,
                   {_NO_TEXT if is_typed else time_text(times)} AS time_text,
                   {duration} AS duration, {self._seconds(layout.clip_length)} AS clip_length,
                   {f"cell_flag({self._text(layout.anchor)})" if layout.anchor else "NULL"} anchor,
                   {f"json_object({kept})" if kept else "NULL"} AS attributes,
                   {self._each([*map(str, range(1, len(layout.answers) + 1))])} AS place
            FROM {scan.relation}
        """

    def _answers(self, values: str) -> str:
        layout = self.layout
        columns, questions, raters, _ = zip(*layout.answers, strict=True)
        keys = [f"key{index}" for index in range(len(layout.item))]
        item = f"concat({f', {literal(KEY_SEPARATOR)}, '.join(keys)})" if keys[1:] else keys[0]
        answers = f"""
            SELECT *, {item} AS item, {self._label("answer")} AS label,
                   {self._label("known")} AS gold, {_by_place(columns)} AS heading,
                   {_by_place(questions) if any(questions) else "row_question"} AS question,
                   {_by_place(raters) if any(raters) else "row_rater"} AS rater
            FROM ({values})
        """
        if layout.rater and len(columns) == 1:
            return answers
        # In a sheet with a column per rater, a blank is an item that the rater never saw.
        is_given = "true" if layout.rater else "cell_text(answer) IS NOT NULL"
        return f"{answers} WHERE CASE WHEN fault IS NULL THEN {is_given} ELSE place = 1 END"

    def _problem(self) -> str:
        item = self.layout.item
        # Of a key such as file_name + emotion, the part that names the thing cannot be blank.
        naming = named_as("item", item) or item
        no_item = " AND ".join(f"key{item.index(name)} IS NULL" for name in naming)
        has_rater = self.layout.rater not in (None, *PATH_RATERS)
        is_blank = f"label IS NULL AND time IS NULL{' AND rater IS NULL' if has_rater else ''}"
        return f"""CASE
            WHEN label = heading AND key0 = {literal(item[0])}
                 AND {f"rater = {literal(self.layout.rater)}" if has_rater else "true"}
            THEN {NOT_A_ROW}
            WHEN fault IS NOT NULL THEN fault
            WHEN {no_item} THEN if({is_blank}, {NOT_A_ROW}, {literal(f"no {naming[0]}")})
            WHEN rater IS NULL THEN 'no rater'
            WHEN time BETWEEN '1970-01-02' AND '2200-01-01' THEN NULL
            WHEN time IS NOT NULL OR lower(cell_text(time_text)) NOT IN ('null', 'nan', 'nat')
            THEN concat('unreadable time "', coalesce(time_text, time::VARCHAR)[:40], '"',
                if(regexp_matches(time_text, '{DAY_AND_MONTH}'), '; check `date_order`', ''))
        END"""

    def _label(self, raw: str) -> str:
        label = f"cell_label(cell_text({raw}))"
        if not self.layout.choice_separator:
            return label
        mark = literal(self.layout.choice_separator)
        as_list = f"to_json(string_split({raw}, {mark}))::VARCHAR"
        return f"CASE WHEN contains(cell_text({raw}), {mark}) THEN {as_list} ELSE {label} END"

    def _each(self, values: Sequence[str]) -> str:
        return values[0] if len(set(values)) == 1 else f"unnest([{', '.join(values)}])"

    def _raw(self, name: str | None) -> str:
        return raw_text(self.table[name]) if name else _NO_TEXT

    def _text(self, name: str | None) -> str:
        return as_text(self.table[name]) if name else _NO_TEXT

    def _seconds(self, measure: Measure | None) -> str:
        return as_seconds(self.table[measure.column], measure) if measure else "NULL::DOUBLE"


def _by_place(names: Sequence[str | None]) -> str:
    return f"[{', '.join(map(literal, names))}][place]" if names[1:] else literal(names[0])


def _rater_in(path: Path | None, part: str, table: Table) -> str:
    if path is None:
        raise MonitorError(f"--rater {part} needs a file, and {table.name} is none. Name a column.")
    return path.parent.name if part == "@folder" else _SUFFIXES.sub("", path.name, count=1)
