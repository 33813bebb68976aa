"""rules.yaml, read again for every run, with the last version that worked kept beside it."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from monitor.config import Settings, parse_settings
from monitor.errors import MonitorError
from monitor.job.files import replace_file
from monitor.notify.secrets import scrub


@dataclass(frozen=True)
class Rules:
    settings: Settings
    text: bytes
    mistake: str | None = None  # what is wrong with the file, when these are the last good rules


class RulesFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        # Not in the database, since only a readable rules file says where that is.
        self._copy = path.with_name(f".{path.name}.last-good")
        self._last_good = self._copy.read_bytes() if self._copy.exists() else None

    def read(self) -> Rules:
        try:
            text = self._text()
            return Rules(self._parse(text), text)
        except MonitorError as error:
            if fallback := self.last_good(error):
                return fallback
            raise

    def last_good(self, mistake: MonitorError) -> Rules | None:
        if self._last_good is None:
            return None
        reason = scrub(" ".join(str(mistake).split()))
        with suppress(MonitorError):  # they may name a file that has since gone
            return Rules(self._parse(self._last_good), self._last_good, reason)
        return None

    def remember(self, rules: Rules) -> None:
        if rules.text != self._last_good:
            self._last_good = rules.text
            with suppress(OSError):  # in a read-only folder, the copy lasts as long as the process
                replace_file(self._copy, rules.text)

    def _text(self) -> bytes:
        try:
            return self._path.read_bytes()
        except FileNotFoundError:
            raise MonitorError(
                f"There is no {self._path}. Write one with `monitor init SOURCE`."
            ) from None

    def _parse(self, text: bytes) -> Settings:
        settings = parse_settings(text, self._path)
        if not settings.sources:
            raise MonitorError(f"{self._path} names no log. List one under `sources`.")
        return settings
