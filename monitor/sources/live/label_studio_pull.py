"""What is new in one Label Studio project, and the bookmark from which to ask next time."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta
from typing import Self

from monitor.config import Settings
from monitor.errors import MonitorError
from monitor.sources.live.digests import digest
from monitor.sources.live.label_studio_api import Project, Server
from monitor.sources.platforms.answers import Answer, Record
from monitor.sources.platforms.collecting import Collected, collect
from monitor.sources.platforms.label_studio import LABEL_STUDIO
from monitor.sources.platforms.questions import Questions
from monitor.sources.platforms.surveying import survey
from monitor.staging import Position

# A save can become visible some time after the moment that it is stamped with.
MARGIN = timedelta(minutes=5)


@dataclass(frozen=True)
class Bookmark:
    since: str | None = None
    tasks: int | None = None
    highest_task: int = 0
    digest: str = ""  # of the last pull, which the next one overlaps
    convention: str = ""  # when this changes, every stored row must be read again
    questions: Questions = field(default_factory=Questions)
    users: Mapping[str, str] = field(default_factory=dict)  # kept, for people leave

    @classmethod
    def read(cls, position: Position | None) -> Self:
        if position is None:
            return cls()
        return cls(**{**position, "questions": Questions(**position["questions"])})

    def to_position(self) -> Position:
        return asdict(self)


@dataclass(frozen=True)
class Pull:
    project: Project
    whole: bool
    tasks: frozenset[str]  # those returned with readable annotations
    has_lost_tasks: bool  # the project counts fewer than it had and has gained
    found: Collected  # a line is a task's id
    bookmark: Bookmark  # for next time, but for its convention


def fetch(server: Server, number: str, last: Bookmark, settings: Settings, *, whole: bool) -> Pull:
    project = server.project(number)
    since = None if whole or not last.since else datetime.fromisoformat(last.since)
    changed: dict[int, datetime] = {}

    def records() -> Iterator[tuple[int, Record]]:
        for task in server.tasks(number, since):
            changed[task.id] = task.changed
            yield task.id, task.record

    found = collect(LABEL_STUDIO, records(), settings)
    users = {**last.users, **server.users}
    found.answers[:] = [_named(answer, users) for answer in found.answers]
    newest = max(changed.values(), default=since)
    bookmark = Bookmark(
        since=min(newest, project.clock - MARGIN).isoformat() if newest else None,
        tasks=project.tasks,
        highest_task=max([last.highest_task, *changed]),
        digest=digest([changed, found.answers]),
        questions=last.questions | survey(LABEL_STUDIO, found.answers),
        users=users,
    )
    readable = frozenset(map(str, changed.keys() - set(found.malformed)))
    gained = sum(task > last.highest_task for task in changed)
    has_lost_tasks = project.tasks != (last.tasks or 0) + gained
    return Pull(project, since is None, readable, has_lost_tasks, found, bookmark)


def deleted_tasks(server: Server, number: str, pull: Pull, stored: set[str]) -> set[str]:
    """A deleted task leaves no trace, so it takes a list of all the others to find it."""
    returned = pull.tasks | set(map(str, pull.found.malformed))
    listed = returned if pull.whole else server.task_ids(number)
    gone = stored - listed
    if gone and len(listed) < (pull.project.tasks or 0):
        raise MonitorError(
            f"The server listed only {len(listed):,} of its {pull.project.tasks:,} tasks. "
            "Nothing was changed, and the next run asks again."
        )
    return gone


def _named(answer: Answer, users: Mapping[str, str]) -> Answer:
    return answer._replace(
        rater=users.get(answer.rater or "", answer.rater),
        editor=users.get(answer.editor or "", answer.editor),
    )
