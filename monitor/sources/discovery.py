"""A file, folder or glob -> the files to read."""

import glob
import os
import re
from collections.abc import Iterator
from pathlib import Path

from monitor.config import Settings
from monitor.errors import MonitorError

_LOG = re.compile(
    r"\.(csv|tsv|tab|txt|log|jsonl|ndjson|json|parquet|pq|xlsx|xlsm|xls|ods)([.-][\d-]+)?(\.gz)?$",
    re.IGNORECASE,
)
_NEVER_A_LOG = re.compile(
    r"^[.~#]|~$|\.(tmp|temp|part|partial|crdownload|swp|bak|lock|wal|duckdb|ya?ml|html?|md)$"
    r"|^__MACOSX$|^_temporary$|^_SUCCESS$|^(readme|license|licence|notes)(\.txt)?$"
    # What Potato keeps beside each rater's answers.
    r"|^(annotation_order\.txt|assigned_user_data\.json|task_assignment\.json)$",
    re.IGNORECASE,
)


def find_files(source: Path, settings: Settings) -> list[Path]:
    """In the order of their names. A file that is named outright is read whatever it is called."""
    source = Path(os.path.abspath(source))  # noqa: PTH100 - resolve() would follow links
    if source.is_file():
        return [source]
    own = (settings.database, settings.output, settings.templates, settings.anchors)
    kept_out = {path.resolve() for path in (*own, settings.raters_file) if path}
    names = {path.name for path in kept_out}

    def is_wanted(path: Path) -> bool:
        is_own = path.name in names and path.resolve() in kept_out
        return not is_own and not _NEVER_A_LOG.search(path.name)

    def within(folder: Path) -> Iterator[Path]:
        for path in filter(is_wanted, folder.iterdir()):
            if path.is_dir() and not path.is_symlink():
                yield from within(path)
            elif _LOG.search(path.name) and path.is_file():
                yield path

    if source.is_dir():
        return sorted(within(source))
    if not re.search(r"[*?[]", str(source)):
        problem = "is not a file or a folder" if source.exists() else "does not exist"
        raise MonitorError(f"{source} {problem}.")
    base = next(parent for parent in source.parents if parent.is_dir())
    found: set[Path] = set()
    for match in glob.iglob(str(source.relative_to(base)), root_dir=base, recursive=True):  # noqa: PTH207
        path = base / match
        if all(is_wanted(base / part) for part in (Path(match), *Path(match).parents[:-1])):
            found.update(within(path) if path.is_dir() else [path] if path.is_file() else [])
    return sorted(found)
