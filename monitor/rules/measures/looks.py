"""When a rule refreshes what it has learnt about the panel, however the log is cut."""

from collections.abc import Iterator

from monitor.ratings import Ints

_LOOK_GROWTH = 8  # the log grows by one part in this many between looks
_NEAREST_LOOKS, _FURTHEST_LOOKS = 50, 1 << 16


def between_looks(length: int, clock: Ints) -> Iterator[tuple[slice, bool]]:
    """Cut new entries where a reference is due to be refreshed, and say which pieces start so.

    `clock` carries the number of entries so far, and the number at which the next look falls.
    """
    start = 0
    while start < length:
        seen = int(clock[0])
        if is_due := bool(seen == clock[1]):
            clock[1] += min(max(seen // _LOOK_GROWTH, _NEAREST_LOOKS), _FURTHEST_LOOKS)
        stop = min(start + int(clock[1]) - seen, length)
        clock[0] += stop - start
        yield slice(start, stop), is_due
        start = stop
