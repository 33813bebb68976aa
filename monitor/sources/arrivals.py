"""Files with news -> tables, through a platform's reader where one wrote them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from monitor.config import Settings
from monitor.errors import MonitorError
from monitor.sources import platforms, records
from monitor.sources.growth import Visit
from monitor.sources.layout import Layout
from monitor.sources.opening import Opener
from monitor.sources.receipts import Receipts, plain_errors
from monitor.sources.rows import spool_named
from monitor.sources.table import Table
from monitor.sources.tail import Tail
from monitor.staging import Delivery


@dataclass(frozen=True)
class Arrival:
    tail: Tail
    table: Table
    platform: str | None = None
    sheet: platforms.Sheet | None = None

    @property
    def visit(self) -> Visit:
        return self.tail.visit

    def delivery(self, layout: Layout) -> Delivery:
        visit, mark = self.visit, replace(self.tail.mark, platform=self.platform)
        if sheet := self.sheet:
            mark = replace(
                mark, offset=0, provisional=None, layout=None, convention=sheet.convention
            )
            return Delivery(
                visit.name,
                "anew" if _reads_differently(visit, sheet) else "whole",
                mark.to_position(),
                layout.item,
                sheet.inferred(layout),
            )
        mark = replace(mark, columns=self.table.names, layout=layout.to_position(), convention=None)
        return Delivery(
            visit.name,
            "appended" if visit.start else "whole",
            mark.to_position(),
            layout.item,
            (*layout.inferred, *self.table.notes),
            self.tail.withdrawn,
        )


@dataclass(frozen=True)
class Reception:
    receipts: Receipts
    settings: Settings
    opener: Opener

    def receive(self, visits: Sequence[Visit], *, in_place: bool = True) -> list[Arrival]:
        """How a platform numbers its raters depends on all its files, so they are read together."""
        arrivals: list[Arrival] = []
        exports: dict[str, list[Visit]] = defaultdict(list)
        for visit in visits:
            with self.receipts.attempt(visit.name):
                found = self._open(visit, in_place) if visit.has_news else visit.before.platform
                if isinstance(found, Arrival):
                    arrivals.append(found)
                elif found:
                    exports[found].append(visit)
        failed = {failure.source for failure in self.receipts.failures}
        lacking = {visit.before.platform for visit in visits if visit.name in failed}
        for platform, files in exports.items():
            if any(visit.has_news for visit in files):
                arrivals += self._read_exports(platform, files, are_all=platform not in lacking)
        return arrivals

    def _open(self, visit: Visit, in_place: bool) -> Arrival | str | None:
        """A flat file's new rows, or the name of the platform that wrote the file."""
        is_json = not visit.start and records.is_json(visit.content)
        if is_json and (platform := platforms.recognise(records.first_records(visit.content))):
            return platform.name
        tail = Tail.of(visit)
        table = self.opener.open(tail, in_place=in_place)
        if table is None or table.is_empty:
            self._pass_over(tail)
            return None
        platform = platforms.recognise_table(table)
        return platform.name if platform else Arrival(tail, table)

    def _pass_over(self, tail: Tail) -> None:
        visit = tail.visit
        mark = tail.mark if visit.start else replace(tail.mark, offset=0)
        notes = () if visit.live else (f"{visit.content.path.name} holds no ratings.",)
        self.receipts.note(visit.name, mark.to_position(), inferred=notes, deleted=tail.withdrawn)

    def _read_exports(
        self, platform: str, visits: Sequence[Visit], *, are_all: bool
    ) -> list[Arrival]:
        broken: list[Visit] = []
        tails = [Tail.of(visit) for visit in visits]
        exports = [platforms.Export(t.visit.content.path, self._records(t, broken)) for t in tails]
        try:
            sheets = platforms.read_exports(platforms.PLATFORMS[platform], exports, self.settings)
        except MonitorError as error:
            culprit = (broken or visits)[0]
            is_named = culprit.content.path.name in str(error)
            self.receipts.fail(culprit.name, str(error) if is_named else f"{culprit.name}: {error}")
            others = [visit for visit in visits if visit is not culprit]
            return self._read_exports(platform, others, are_all=False) if broken and others else []
        if not are_all and any(map(_reads_differently, visits, sheets)):
            return []  # Raters are not renamed merely because a colleague's file is unreadable.
        arrivals = []
        for tail, sheet in zip(tails, sheets, strict=True):
            with self.receipts.attempt(tail.visit.name):
                table = spool_named(sheet.rows, tail.visit.name, self.opener.scratch)
                if table.is_empty:
                    self._pass_over(tail)
                else:
                    arrivals.append(Arrival(tail, table, platform, sheet))
        return arrivals

    def _records(self, tail: Tail, broken: list[Visit]) -> Iterator[tuple[int, Any]]:
        visit = tail.visit
        try:
            with plain_errors(visit.name):
                if records.is_json(visit.content):
                    yield from _json_records(tail)
                elif table := self.opener.open(tail, in_place=False):
                    yield from platforms.table_records(self.opener.database, table)
        except MonitorError:
            broken.append(visit)
            raise


def _reads_differently(visit: Visit, sheet: platforms.Sheet) -> bool:
    return visit.before.convention not in (None, sheet.convention)


def _json_records(tail: Tail) -> Iterator[tuple[int, Any]]:
    visit = tail.visit
    for line, record in records.every_record(visit.content):
        if record is None and line > visit.now.lines and not visit.is_finished:
            tail.waiting = True
        else:
            yield line, record
