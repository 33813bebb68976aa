"""Labelling tools' exports, recognised by their content."""

from collections import Counter
from collections.abc import Sequence

from monitor.sources.platforms.answers import Platform, Record
from monitor.sources.platforms.argilla import ARGILLA
from monitor.sources.platforms.doccano import DOCCANO
from monitor.sources.platforms.exports import Export, Sheet, read_exports
from monitor.sources.platforms.label_studio import LABEL_STUDIO
from monitor.sources.platforms.label_studio_flat import LABEL_STUDIO_CSV, LABEL_STUDIO_MIN
from monitor.sources.platforms.potato import POTATO
from monitor.sources.platforms.prodigy import PRODIGY
from monitor.sources.platforms.tables import recognise_table, table_records

__all__ = [
    "PLATFORMS",
    "Export",
    "Sheet",
    "read_exports",
    "recognise",
    "recognise_table",
    "table_records",
]

# The first to recognise a record has it, so the least distinctive comes last.
PLATFORMS = {
    platform.name: platform
    for platform in (
        LABEL_STUDIO,
        LABEL_STUDIO_MIN,
        LABEL_STUDIO_CSV,
        PRODIGY,
        ARGILLA,
        POTATO,
        DOCCANO,
    )
}


def recognise(records: Sequence[object]) -> Platform | None:
    """The platform that wrote most of a file's first records."""
    votes = Counter(_writer(record) for record in records if isinstance(record, dict))
    return max(votes, key=votes.__getitem__, default=None)


def _writer(record: Record) -> Platform | None:
    return next((each for each in PLATFORMS.values() if each.recognises(record)), None)
