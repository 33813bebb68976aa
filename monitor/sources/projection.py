"""Tables and their layout -> rows of `staged`, in one query."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from monitor.config import Settings
from monitor.errors import MonitorError
from monitor.sources.choices import offer_choices
from monitor.sources.layout import PATH_RATERS, Answer, Layout, Measure
from monitor.sources.names import named_as
from monitor.sources.table import Database, Table, literal
from monitor.sources.values import as_seconds, as_text, as_time, define_macros, time_text
from monitor.staging import KEY_SEPARATOR

# Marks an empty row or a repeated header. A WHERE would make DuckDB read every value twice.
NOT_A_ROW = "''"
IS_REJECTED = f"problem != {NOT_A_ROW}"
_DAY_AND_MONTH = r"^\s*(\d\d?)([-/.])(\d\d?)[-/.]\d\d"
_SUFFIXES = re.compile(r"(\.[a-z]{3,7})?(\.\d+)?(\.gz)?$", re.IGNORECASE)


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
    files = {"files": [each.file for each in tables]} if table.file else {}
    if layout.time and not layout.date_order:
        layout = replace(layout, date_order=_date_order(database, tables, layout, files))
    which = "file_index::INTEGER" if len(tables) > 1 else "0"
    if layout.rater in PATH_RATERS:
        names = [literal(_rater_in(path, layout.rater, table)) for path in paths]
        rater = f"cell_text([{', '.join(names)}][{which} + 1])"
    else:
        rater = as_text(table[layout.rater]) if layout.rater else "NULL"
    query = _Query(table, layout, settings.timezone).staging(f"{source} + {which}", rater)
    database.execute(f"INSERT INTO staged BY NAME {query}", files)
    offer_choices(database, layout.choices)
    return layout


class _Query(NamedTuple):
    table: Table
    layout: Layout
    zone: str

    def staging(self, source: str, rater: str) -> str:
        layout = self.layout
        duration = (
            "duration / count(*) OVER (PARTITION BY source, page)" if layout.page else "duration"
        )
        wanted = f"lower(question) = lower({literal(layout.only_question)})"
        return f"""
            SELECT source, line, record, question, rater, item, task_type, label, time, gold,
                   anchor, attributes, {self._problem()} AS problem,
                   CASE WHEN duration BETWEEN 0 AND 1e9 THEN duration END AS duration,
                   CASE WHEN clip_length BETWEEN 0 AND 1e9 THEN clip_length END AS clip_length
            FROM (
                SELECT * REPLACE ({self._label("answer.label")} AS label,
                                  {self._label("answer.gold")} AS gold,
                                  coalesce(answer.question, question) AS question,
                                  coalesce(answer.rater, rater) AS rater)
                FROM (SELECT * REPLACE ({duration} AS duration, {self._each("answer")} AS answer)
                      FROM ({self._cells(source, rater)}))
                WHERE {"true" if layout.rater else self._was_given()}
            )
            WHERE {f"{wanted} OR question IS NULL" if layout.only_question else "true"}
        """

    def _cells(self, source: str, rater: str) -> str:
        table, layout, scan = self.table, self.layout, self.table.scan
        times = [table[name] for name in layout.time]
        time = as_time(times, self.zone, layout.date_order) if times else "NULL::TIMESTAMP"
        duration = self._seconds(layout.duration)
        if layout.started:
            started = as_time([table[layout.started]], self.zone, layout.date_order)
            duration = f"epoch({time} - {started})"
        answers = ", ".join(map(self._answer, layout.answers))
        kept = ", ".join(f"{literal(name)}, {self._text(column)}" for name, column in layout.kept)
        is_typed = times and times[0].type.startswith(("TIMESTAMP", "DATE"))
        return f"""
            SELECT {source} AS source, {scan.line or "NULL"} AS line, {scan.record} AS record,
                   {scan.problem} AS fault, {rater}::VARCHAR AS rater,
                   {", ".join(f"{self._text(name)} AS key{i}" for i, name in enumerate(layout.item))},
                   {f"[{answers}]" if len(layout.answers) > 1 else answers} AS answer,
                   NULL AS label, NULL AS gold, {self._text(layout.question)} AS question,
                   {self._text(layout.task_type)} AS task_type, {self._text(layout.page)} AS page,
                   {time} AS time,
                   {time_text(times) if times and not is_typed else "NULL::VARCHAR"} AS time_text,
                   {duration} AS duration, {self._seconds(layout.clip_length)} AS clip_length,
                   {f"cell_flag({self._text(layout.anchor)})" if layout.anchor else "NULL"} AS anchor,
                   {f"json_object({kept})" if kept else "NULL"} AS attributes,
                   {self._item()} AS item
            FROM {scan.relation}
        """

    def _answer(self, answer: Answer) -> str:
        return (
            f"{{'label': {self._text(answer.column)}, 'gold': {self._text(answer.gold)}, "
            f"'question': {literal(answer.question)}::VARCHAR, "
            f"'rater': {literal(answer.rater)}::VARCHAR, 'header': {literal(answer.column)}}}"
        )

    def _each(self, answer: str) -> str:
        return f"unnest({answer})" if len(self.layout.answers) > 1 else answer

    def _was_given(self) -> str:
        """In a sheet with a column per rater, a blank is an item that the rater never saw."""
        first = literal(self.layout.answers[0].column)
        return f"CASE WHEN fault IS NULL THEN answer.label IS NOT NULL ELSE answer.header = {first} END"

    def _label(self, text: str) -> str:
        if not self.layout.choice_separator:
            return f"cell_label({text})"
        mark = literal(self.layout.choice_separator)
        as_list = f"to_json(string_split({text}, {mark}))::VARCHAR"
        return f"CASE WHEN contains({text}, {mark}) THEN {as_list} ELSE cell_label({text}) END"

    def _item(self) -> str:
        parts = [f"key{index}" for index in range(len(self.layout.item))]
        return f"concat({f', {literal(KEY_SEPARATOR)}, '.join(parts)})" if parts[1:] else parts[0]

    def _problem(self) -> str:
        item = self.layout.item
        # Of a key such as file_name + emotion, the part that names the thing cannot be blank.
        naming = named_as("item", item) or item
        no_item = " AND ".join(f"key{item.index(name)} IS NULL" for name in naming)
        no_rater = "true" if self.layout.rater in (None, *PATH_RATERS) else "rater IS NULL"
        return f"""CASE
            WHEN label = answer.header AND key0 = {literal(item[0])} THEN {NOT_A_ROW}
            WHEN fault IS NOT NULL THEN fault
            WHEN {no_item} THEN CASE WHEN {no_rater} AND label IS NULL AND time IS NULL
                                     THEN {NOT_A_ROW} ELSE {literal(f"no {naming[0]}")} END
            WHEN rater IS NULL THEN 'no rater'
            WHEN time BETWEEN '1970-01-02' AND '2200-01-01' THEN NULL
            WHEN time IS NOT NULL OR lower(cell_text(time_text)) NOT IN ('null', 'nan', 'nat')
            THEN concat('unreadable time "', coalesce(time_text, time::VARCHAR)[:40], '"',
                        CASE WHEN regexp_matches(time_text, '{_DAY_AND_MONTH}')
                             THEN '; check `date_order`' END)
        END"""

    def _text(self, name: str | None) -> str:
        return as_text(self.table[name]) if name else "NULL::VARCHAR"

    def _seconds(self, measure: Measure | None) -> str:
        return as_seconds(self.table[measure.column], measure) if measure else "NULL::DOUBLE"


def _date_order(
    database: Database, tables: Sequence[Table], layout: Layout, files: dict[str, Any]
) -> str | None:
    """Whether 03/04/2026 is in April or March, going by every such date that the tables hold."""
    name, table = layout.time[0], tables[0]
    dates = (value for each in tables for value in each.values(name))
    example = next((date for date in dates if re.match(_DAY_AND_MONTH, date)), None)
    if example is None:
        return None
    [(day_first, month_first, dotted)] = database.execute(
        f"""
        SELECT count_if(try_cast(part.a AS INTEGER) > 12), count_if(try_cast(part.b AS INTEGER) > 12),
               bool_or(part.mark = '.')
        FROM (SELECT regexp_extract({as_text(table[name])}, '{_DAY_AND_MONTH}', ['a', 'mark', 'b'])
              AS part FROM {table.scan.relation})
        """,
        files,
    ).fetchall()
    if bool(day_first) != bool(month_first):
        return "day-first" if day_first else "month-first"
    if dotted and not month_first:
        return "day-first"
    raise MonitorError(
        f"In {table.name}, dates such as {example[:40]!r} could have the day or the month first. "
        "Set `date_order` (--date-order) to day-first or month-first."
    )


def _rater_in(path: Path | None, part: str, table: Table) -> str:
    if path is None:
        raise MonitorError(f"--rater {part} needs a file, and {table.name} is none. Name a column.")
    return path.parent.name if part == "@folder" else _SUFFIXES.sub("", path.name, count=1)
