"""Following Label Studio projects. A record is an annotation, named 'task/annotation'."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_

from duckdb import DuckDBPyConnection

from monitor.config import Settings
from monitor.config.sources import LabelStudioSource
from monitor.errors import MonitorError
from monitor.sources.live.label_studio_api import Server, connect
from monitor.sources.live.label_studio_pull import Bookmark, Pull, deleted_tasks, fetch
from monitor.sources.platforms.answers import Answer
from monitor.sources.platforms.fields import check_fields, wants_stars
from monitor.sources.platforms.label_studio import LABEL_STUDIO
from monitor.sources.platforms.questions import Questions
from monitor.sources.platforms.remarks import described, remarks
from monitor.sources.platforms.revisions import credit_edits
from monitor.sources.platforms.sheets import Plan, row_settings
from monitor.sources.rows import Row, stage_rows
from monitor.staging import Delivery, Failure, Reading

_SUBJECT = "The project"


def pull_projects(
    database: DuckDBPyConnection,
    settings: Settings,
    entry: LabelStudioSource,
    reading: Reading,
    *,
    source: int,
) -> Iterator[Delivery | Failure]:
    with connect(entry) as server:
        projects = [
            _Follower(database, settings, reading, server, entry.label_studio, number)
            for number in entry.projects
        ]
        pulls: dict[_Follower, Pull] = {}
        for project in projects:
            try:
                pulls[project] = project.fetch()
            except MonitorError as error:
                yield Failure(project.name, str(error))
        # A question that takes several labels in one project does so in all of them.
        bookmarks = [pulls[each].bookmark if each in pulls else each.last for each in projects]
        questions = reduce(or_, (bookmark.questions for bookmark in bookmarks))
        for project, pull in pulls.items():
            try:
                delivery = project.deliver(pull, questions, source)
            except MonitorError as error:
                yield Failure(project.name, str(error))
            else:
                if delivery:
                    yield delivery
                    source += 1


@dataclass(frozen=True, eq=False)
class _Follower:
    database: DuckDBPyConnection
    settings: Settings
    reading: Reading
    server: Server
    address: str
    number: str

    @property
    def name(self) -> str:
        return f"{self.address}/projects/{self.number}"

    @property
    def last(self) -> Bookmark:
        return Bookmark.read(self.reading.position(self.name))

    def fetch(self, *, whole: bool = False) -> Pull:
        return fetch(self.server, self.number, self.last, self.settings, whole=whole)

    def deliver(self, pull: Pull, questions: Questions, source: int) -> Delivery | None:
        last, plan = self.last, self._plan(questions)
        convention = json.dumps([plan.by_input, questions.several, bool(pull.bookmark.users)])
        if convention != last.convention and not pull.whole:
            pull = self.fetch(whole=True)
        if pull.whole and pull.found.answers:
            check_fields(
                LABEL_STUDIO, self.settings, pull.found.answers, pull.found.sample, _SUBJECT
            )
        bookmark = replace(pull.bookmark, convention=convention)
        has_news = (bookmark.digest, convention) != (last.digest, last.convention)
        rows, deleted = self._changes(plan, pull, has_news=has_news)
        if not deleted and bookmark == last:
            return None
        item_key, inferred = self._stage(plan, pull, rows, source) if rows else ((), ())
        position = bookmark.to_position()
        return Delivery(self.name, "records", position, item_key, inferred, deleted)

    def _changes(
        self, plan: Plan, pull: Pull, *, has_news: bool
    ) -> tuple[list[Row], tuple[str, ...]]:
        """The rows to stage, and the stored records that the server no longer has."""
        seeks_deletions = pull.whole or self.reading.thorough or pull.has_lost_tasks
        if not (has_news or seeks_deletions):
            return [], ()
        stored = self.reading.records(self.name)
        known_in_full = set(pull.tasks) if has_news else set()
        if seeks_deletions and stored:
            known_in_full |= deleted_tasks(self.server, self.number, pull, set(map(_task, stored)))
        rows, kept = _rows(plan, pull, stored) if has_news else ([], set())
        unseen = stored - kept - {row.record for row in rows}
        return rows, tuple(sorted(each for each in unseen if _task(each) in known_in_full))

    def _plan(self, questions: Questions) -> Plan:
        settings = self.settings
        live = [each for each in settings.sources if isinstance(each, LabelStudioSource)]
        by_input = not settings.item and sum(len(each.projects) for each in live) > 1
        monitored = questions.choose(settings, source=_SUBJECT)
        return Plan(LABEL_STUDIO, questions, monitored, by_input, wants_stars(settings))

    def _stage(
        self, plan: Plan, pull: Pull, rows: Sequence[Row], source: int
    ) -> tuple[tuple[str, ...], tuple[str, ...]]:
        settings = row_settings(self.settings)
        rows = [plan.blank_row(settings), *rows]
        layout = stage_rows(
            self.database, settings, rows, source=source, name=self.name, declared=plan.format
        )
        notes = remarks(pull.found.answers, plan.questions, self.settings, by_input=plan.by_input)
        return layout.item, (*described(layout, plan.monitored), *notes)


def _rows(plan: Plan, pull: Pull, stored: frozenset[str]) -> tuple[list[Row], set[str]]:
    """The rows to stage, and the records that are better left as they were first seen."""
    # The server forgets what a rater had said before a lead's edit, and who a deleted user was.
    kept = {
        _record(answer)
        for answer in pull.found.answers
        if (answer.editor or not answer.rater) and _record(answer) in stored
    }
    own = pull.bookmark.questions.seen
    asked = [name for name in plan.monitored if name in own or not own]
    rows = [
        row
        for answer in credit_edits(pull.found.answers)
        if _record(answer) not in kept
        for row in plan.rows(answer, asked, _record(answer))
    ]
    problem = "not shaped like a Label Studio task"
    rows += [Row(task, {}, f"{task}/", problem) for task in pull.found.malformed]
    return rows, kept


def _record(answer: Answer) -> str:
    return f"{answer.line}/{answer.id}"


def _task(record: str) -> str:
    return record.partition("/")[0]
