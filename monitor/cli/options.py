"""The arguments that several commands share."""

import functools
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Self

import typer

from monitor.cli.lines import print_line
from monitor.errors import MonitorError

if TYPE_CHECKING:
    from monitor.config import Settings
    from monitor.store.database import Database

RULES_FILE = Path("rules.yaml")

RulesFile = Annotated[Path, typer.Option("--config", "-c", metavar="FILE", help="The rules file.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]

_FLAGS = {
    "rater": ("COLUMN", "Who rated; or @file or @folder."),
    "item": ("A,B", "The columns that identify an item."),
    "label": ("COLUMN", "The answer."),
    "time": ("COLUMN", "When it was given."),
    "task_type": ("COLUMN", "The kind of prompt."),
    "duration": ("COLUMN", "How long the rater took."),
    "clip_length": ("COLUMN", "How long the clip is."),
    "gold": ("COLUMN", "The right answer; or @starred for Label Studio's ground truth."),
    "gold_rater": ("NAME", "The pseudo-rater whose answers are the right ones."),
    "anchors": ("FILE", "A table of anchor items, with the item's columns."),
    "raters_file": ("FILE", "A table of the raters' set-up."),
    "present": ("X,Y", "The labels that count as present."),
    "absent": ("X,Y", "The others; a label in neither list is set aside."),
    "scale": ("X,Y,Z", "Ordinal labels, lowest first."),
    "question": ("NAME", "Only this question of an export."),
    "question_column": ("COLUMN", "Which question a row answers."),
    "wide": ("GLOB", "The raters' columns, in a sheet with one for each."),
    "date_order": ("ORDER", "day-first or month-first."),
    "duration_unit": ("UNIT", "s or ms."),
    "timezone": ("ZONE", "The zone of times that name none."),
}
_PATH_FLAGS = ("anchors", "raters_file")


@dataclass(frozen=True)
class Log:
    """The ratings that a command was pointed at."""

    sources: tuple[str, ...] = ()
    rules_file: Path | None = None
    flags: dict[str, Any] = field(default_factory=dict)

    def overriding(self, **flags: Any) -> Self:
        """The same log with more settings, such as `audit={"category": "emotion"}`."""
        return replace(self, flags=self.flags | flags)

    @functools.cached_property
    def settings(self) -> "Settings":
        is_the_campaign = not self.sources and not self.flags
        if is_the_campaign:
            return settings_in_force(self.rules_file or RULES_FILE)
        return self._settings_as_written()

    def _settings_as_written(self) -> "Settings":
        from monitor.config import load_settings

        if not self.sources:
            return load_settings(self.rules_file or RULES_FILE, **self.flags)
        sources = [Path(source).expanduser().absolute() for source in self.sources]
        return load_settings(self.rules_file, sources=sources, **self.flags)

    @contextmanager
    def read(self, *, live: bool = False) -> Iterator["Database"]:
        """The sources as they are now, in a store that is thrown away afterwards."""
        self._settings_as_written()  # a fresh look reports a mistake that the job works around
        from monitor import pipeline
        from monitor.cli.progress import progress_bar
        from monitor.staging import Reading
        from monitor.store.database import scratch_store

        with scratch_store() as database:
            with progress_bar() as progress:
                pipeline.load(database, self.settings, Reading(live=live, progress=progress))
            yield database

    @contextmanager
    def open(self) -> Iterator["Database"]:
        """The stored campaign, unless there is none or the command line asks for something else."""
        from monitor.store.database import open_store

        stored = self.settings.database
        is_stored = not self.sources and not self.flags and stored.exists()
        with open_store(stored) if is_stored else self.read() as database:
            yield database

    def write(self, path: Path, page: str) -> None:
        """Write a page, though never over a log, the settings or the database."""
        if path.is_file() and path.stat().st_size and path.suffix.lower() not in (".html", ".htm"):
            raise MonitorError(f"{path} exists and is not a page, so it was left as it is.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(page, encoding="utf-8")


def option(metavar: str, meaning: str, **limits: Any) -> Any:
    return typer.Option(metavar=metavar, help=meaning, **limits)


def takes_log(command: Callable[..., None]) -> Callable[..., None]:
    """Turn a command's first parameter, a Log, into SOURCE..., `-c` and the mapping flags."""

    @functools.wraps(command)
    def with_log(sources: list[str] | None, rules_file: Path | None, **arguments: Any) -> None:
        flags = {name: value for name in _FLAGS if (value := arguments.pop(name)) is not None}
        flags |= {name: Path(flags[name]).absolute() for name in _PATH_FLAGS if name in flags}
        command(Log(tuple(sources or ()), rules_file, flags), **arguments)

    source = typer.Argument(metavar="[SOURCE]...", help="Files, folders or globs.")
    config = typer.Option(
        "--config", "-c", metavar="FILE", help="The rules file; ./rules.yaml if there is no SOURCE."
    )
    _, *own = inspect.signature(command).parameters.values()
    own = [each.replace(kind=inspect.Parameter.KEYWORD_ONLY) for each in own]
    parameters = [
        *(each for each in own if each.default is each.empty),
        _parameter("sources", Annotated[list[str] | None, source]),
        *(each for each in own if each.default is not each.empty),
        _parameter("rules_file", Annotated[Path | None, config]),
        *(_flag(name, *words) for name, words in _FLAGS.items()),
    ]
    with_log.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_log.__annotations__ = {each.name: each.annotation for each in parameters}
    return with_log


def _flag(name: str, metavar: str, meaning: str) -> inspect.Parameter:
    flag = typer.Option(f"--{name.replace('_', '-')}", metavar=metavar, help=meaning)
    return _parameter(name, Annotated[str | None, flag])


def _parameter(name: str, annotation: Any) -> inspect.Parameter:
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, kind, default=None, annotation=annotation)


def settings_in_force(path: Path) -> "Settings":
    """What the job runs on: the file, or after a broken edit the last rules that worked."""
    from monitor.config import load_settings

    try:
        return load_settings(path)
    except MonitorError as mistake:
        from monitor.job import rules_file

        if not (kept := rules_file.RulesFile(path).last_good(mistake)):
            raise
        print_line(f"{kept.mistake} Using the last good rules.", err=True)
        return kept.settings
