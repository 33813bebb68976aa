"""Where a table may be written."""

from fnmatch import fnmatch
from pathlib import Path

from monitor.calibration.export import check_suffix
from monitor.config import Settings
from monitor.errors import MonitorError
from monitor.sources.discovery import find_files


def check_destination(path: Path, settings: Settings, *, force: bool) -> None:
    """Refuse a path that the campaign reads. Any other file is replaced only by `force`."""
    check_suffix(path)
    sources = [source for source in settings.sources if isinstance(source, Path)]
    if path.is_dir():
        raise MonitorError(f"{path} is a folder. Name a file.")
    if path.exists():
        logs = [file for source in sources for file in find_files(source, settings)]
        inputs = [*logs, settings.database, settings.anchors, settings.raters_file]
        if any(each and each.exists() and each.samefile(path) for each in inputs):
            raise MonitorError(f"{path} is one of the campaign's inputs, and was left as it is.")
        if not force:
            raise MonitorError(f"{path} exists, and was left as it is. Replace it with --force.")
    is_kept_out = path.resolve().is_relative_to(settings.output.resolve())
    if not is_kept_out and any(_covers(source, path) for source in sources):
        raise MonitorError(
            f"{path} is among the sources, where it would be read as ratings. Write it elsewhere."
        )


def _covers(source: Path, path: Path) -> bool:
    """Whether the path is in a folder, or matches a glob."""
    pattern, parts = source.resolve().parts, path.resolve().parts
    if "**" in pattern:
        return fnmatch(str(path.resolve()), str(source.resolve()).replace("**/", "*"))
    return len(parts) >= len(pattern) and all(
        part == wanted or fnmatch(part, wanted)
        for part, wanted in zip(parts, pattern, strict=False)
    )
