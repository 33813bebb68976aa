"""Staging files. Those of one shape share their mapping and one query."""

import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import duckdb

from monitor.config import Settings
from monitor.errors import MonitorError
from monitor.sources.arrivals import Arrival, Reception
from monitor.sources.growth import Visit
from monitor.sources.in_place import Irregular, account_for_lines
from monitor.sources.inference import infer_layout
from monitor.sources.layout import PATH_RATERS, Layout
from monitor.sources.names import familiarity
from monitor.sources.opening import Opener
from monitor.sources.projection import insert
from monitor.sources.receipts import Receipts, plain_errors
from monitor.sources.table import SAMPLE_ROWS, Table

# Guidelines, settings and a server's own log often lie in the same folder as the ratings.
_MAY_BE_NO_LOG = (".txt", ".log", ".json")
_NOT_WORTH_DIVIDING_BYTES = 2**23


def stage_files(receipts: Receipts, settings: Settings, visits: Sequence[Visit]) -> None:
    known = [visit.before for visit in visits if visit.before.layout or visit.before.platform]
    precedents = {frozenset(mark.columns): mark.layout for mark in known if mark.layout}
    with tempfile.TemporaryDirectory(prefix="monitor-") as scratch:
        opener = Opener(receipts.database, settings, Path(scratch))
        reception = Reception(receipts, settings, opener)
        arrivals = reception.receive(visits)
        strays = {each.visit.name: each.visit for each in arrivals if _is_no_log(each, settings)}
        if known or len(strays) < len(arrivals):
            arrivals = [each for each in arrivals if each.visit.name not in strays]
            for name, visit in strays.items():
                note = f"Left out, as it is not like a log: {visit.content.path.name}."
                receipts.note(name, replace(visit.now, offset=0).to_position(), inferred=(note,))
        _Stager(receipts, settings, reception, precedents).stage(arrivals)


def _is_no_log(arrival: Arrival, settings: Settings) -> bool:
    path = arrival.visit.content.path
    return (
        path.suffix.lower() in _MAY_BE_NO_LOG
        and not (arrival.sheet or arrival.visit.before.layout or settings.wide)
        and familiarity(arrival.table.names, settings) < 2
        and settings.rater not in PATH_RATERS
        and all(path.name != each.name for each in settings.sources if isinstance(each, Path))
    )


@dataclass(frozen=True)
class _Stager:
    receipts: Receipts
    settings: Settings
    reception: Reception
    # By their columns: a new file is read as earlier ones of its kind were.
    precedents: dict[frozenset[str], dict[str, Any]]

    def stage(self, arrivals: Sequence[Arrival]) -> None:
        batches: dict[object, list[Arrival]] = defaultdict(list)
        for each in arrivals:
            how = each.sheet.format if each.sheet else each.visit.before.layout
            batches[each.table.columns, each.table.scan, str(how)].append(each)
        for batch in batches.values():
            self._stage_or_divide(batch)

    def _stage_or_divide(self, batch: Sequence[Arrival]) -> None:
        """Halve a batch that fails, until the file at fault stands alone."""
        visit = batch[0].visit
        try:
            with self.receipts.all_or_nothing(), plain_errors(visit.name):
                self._stage(batch)
        except (MonitorError, Irregular) as error:
            visits = [each.visit for each in batch]
            is_small = sum(each.content.size for each in visits) < _NOT_WORTH_DIVIDING_BYTES
            if isinstance(error, Irregular) and (is_small or len(batch) == 1):
                self.stage(self.reception.receive(visits, in_place=False))
            elif len(batch) > 1:
                self._stage_or_divide(batch[: len(batch) // 2])
                self._stage_or_divide(batch[len(batch) // 2 :])
            else:
                self.receipts.fail(visit.name, str(error))

    def _stage(self, batch: Sequence[Arrival]) -> None:
        first, source = batch[0], self.receipts.next_index
        tables = [each.table for each in batch]
        settings = first.sheet.settings if first.sheet else self.settings
        kind = frozenset(first.table.names)
        if first.sheet:
            layout = infer_layout(_pooled(tables, settings), settings, declared=first.sheet.format)
        else:
            remembered = first.visit.before.layout or self.precedents.get(kind)
            layout = infer_layout(_pooled(tables, settings), settings, remembered=remembered)
        layout = self._insert(batch, settings, layout, source)
        for arrival in batch:
            if arrival.visit.was_overwritten():
                raise MonitorError(f"{arrival.visit.name} was overwritten while it was being read.")
            self.receipts.deliver(arrival.delivery(layout))
        if not first.sheet:
            self.precedents.setdefault(kind, layout.to_position())

    def _insert(
        self, batch: Sequence[Arrival], settings: Settings, layout: Layout, source: int
    ) -> Layout:
        database, tables = self.receipts.database, [each.table for each in batch]
        paths = [each.visit.content.path for each in batch]
        if tables[0].scan.line:
            return insert(database, settings, tables, layout, source=source, paths=paths)
        if not layout.is_row_by_row:
            raise Irregular
        try:
            layout = insert(database, settings, tables, layout, source=source, paths=paths)
        except duckdb.Error:
            raise Irregular from None
        account_for_lines(database, batch, settings, source=source)
        return layout


def _pooled(tables: Sequence[Table], settings: Settings) -> Table:
    """One sample for all. Files that each stand for a rater would seem to repeat one another."""
    if settings.rater in PATH_RATERS:
        return max(tables, key=lambda table: len(table.sample))
    rows = chain.from_iterable(table.sample for table in tables)
    return replace(tables[0], sample=list(islice(rows, SAMPLE_ROWS)))
