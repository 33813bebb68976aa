"""Staging flat files. Those of one shape share their mapping and one query."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Any

import duckdb

from monitor.config import Settings
from monitor.errors import MonitorError
from monitor.sources.growth import Mark, Visit
from monitor.sources.inference import infer_layout
from monitor.sources.layout import PATH_RATERS, Layout
from monitor.sources.numbering import Irregular, number_in_place
from monitor.sources.opening import Opened, Opener, plain_errors
from monitor.sources.projection import insert
from monitor.sources.receipts import Receipts
from monitor.sources.table import SAMPLE_ROWS, Table
from monitor.staging import Delivery


@dataclass(frozen=True)
class FlatFiles:
    receipts: Receipts
    settings: Settings
    opener: Opener
    # A new file is read as earlier ones with the same columns were.
    _precedents: dict[tuple[str, ...], dict[str, Any]] = field(default_factory=dict)

    def stage(self, visits: Sequence[Visit]) -> None:
        self._precedents.update(
            (tuple(each.before.columns), each.before.layout)
            for each in visits
            if each.before.layout
        )
        for visit in visits:
            if visit.change == "touched":
                self._note(visit, visit.now)
        for batch in self._batches([visit for visit in visits if visit.has_news], in_place=True):
            self._stage_or_divide(batch)

    def _batches(self, visits: Sequence[Visit], *, in_place: bool) -> Iterator[list[Opened]]:
        batches: dict[object, list[Opened]] = defaultdict(list)
        for visit in visits:
            with self.receipts.attempt(visit.name), plain_errors(visit.name):
                opened = self.opener.open(visit, in_place=in_place)
                if (table := opened.table) and not table.is_empty:
                    batches[table.columns, table.scan, str(self._remembered(opened))].append(opened)
                else:
                    self._note(visit, replace(opened.tail.mark, offset=0), opened.tail.withdrawn)
        yield from batches.values()

    def _stage_or_divide(self, batch: Sequence[Opened]) -> None:
        """Halve a batch that fails, until the file at fault stands alone."""
        first = batch[0]
        try:
            with self.receipts.all_or_nothing(), plain_errors(first.visit.name):
                self._stage(batch)
        except (MonitorError, Irregular) as error:
            if len(batch) > 1:
                self._stage_or_divide(batch[: len(batch) // 2])
                self._stage_or_divide(batch[len(batch) // 2 :])
            elif isinstance(error, Irregular):
                for again in self._batches([first.visit], in_place=False):
                    self._stage_or_divide(again)
            else:
                self.receipts.fail(first.visit.name, str(error))

    def _stage(self, batch: Sequence[Opened]) -> None:
        database, source = self.receipts.database, self.receipts.next_index
        tables, visits = [each.table for each in batch if each.table], [e.visit for e in batch]
        layout = infer_layout(
            self._pooled(tables), self.settings, remembered=self._remembered(batch[0])
        )
        paths = [visit.content.path for visit in visits]
        is_in_place = tables[0].scan.line is None
        if is_in_place and not layout.is_row_by_row:
            raise Irregular
        try:
            layout = insert(database, self.settings, tables, layout, source=source, paths=paths)
        except duckdb.Error:
            if is_in_place:
                raise Irregular from None
            raise
        if is_in_place:
            number_in_place(database, tables, visits, source=source, every_row=not layout.time)
        for opened, table in zip(batch, tables, strict=True):
            self._deliver(opened, table, layout)

    def _pooled(self, tables: Sequence[Table]) -> Table:
        if self.settings.rater in PATH_RATERS:
            return max(tables, key=lambda table: len(table.sample))
        rows = chain.from_iterable(table.sample for table in tables)
        return replace(tables[0], sample=list(islice(rows, SAMPLE_ROWS)))

    def _remembered(self, opened: Opened) -> dict[str, Any] | None:
        columns = tuple(opened.table.names if opened.table else ())
        return opened.visit.before.layout or self._precedents.get(columns)

    def _deliver(self, opened: Opened, table: Table, layout: Layout) -> None:
        visit, tail = opened.visit, opened.tail
        if visit.was_overwritten():
            raise MonitorError(f"{visit.name} was overwritten while it was read. It is read again.")
        mark = replace(tail.mark, columns=table.names, layout=layout.to_position(), platform=None)
        extent = "appended" if visit.start else "whole"
        inferred = () if visit.start else (*layout.inferred, *opened.notes)
        self.receipts.deliver(
            Delivery(visit.name, extent, mark.to_position(), layout.item, inferred, tail.withdrawn)
        )

    def _note(self, visit: Visit, mark: Mark, withdrawn: tuple[str, ...] = ()) -> None:
        """Move a file's position on, though it brought no rows."""
        self.receipts.deliver(
            Delivery(visit.name, "appended", mark.to_position(), (), (), withdrawn)
        )
