"""doccano's export: a file per project member, named after them, that lists every example."""

from collections.abc import Iterator

from monitor.sources.platforms.answers import Answer, Platform, Record, declare, labels, text

_INPUTS = ("text", "filename", "data")
_CATEGORIES = ("cats", "label")
_REGIONS = ("entities", "bbox", "segmentation")
_RATER_WORDS = ("rater", "annotator", "user", "worker")


def _answers(record: Record) -> Iterator[Answer]:
    marked: list[object] = next((record[key] for key in _CATEGORIES if key in record), [])
    has_spans = any(isinstance(each, list | dict) for each in marked)
    yield Answer(
        item=text(record["id"]),
        rater=None,
        # An example that the member has not reached looks the same as one left blank.
        ticks={"": labels(marked)} if marked and not has_spans else None,
        fields=(record,),
        inputs={key: record[key] for key in _INPUTS if key in record},
        regions=has_spans or any(record.get(key) for key in _REGIONS),
    )


def _recognises(record: Record) -> bool:
    # Older versions have no `Comments`, and then little sets a record apart from any other log.
    names_rater = any(word in key.lower() for key in record for word in _RATER_WORDS)
    return (
        "id" in record
        and ("Comments" in record or not names_rater)
        and any(isinstance(record.get(key), str) for key in _INPUTS)
        and any(isinstance(record.get(key), list) for key in (*_CATEGORIES, *_REGIONS))
    )


DOCCANO = Platform(declare("doccano", rater="file name", item="id"), _recognises, _answers)
