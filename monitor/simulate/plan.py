"""Who rates what, before anyone has answered."""

from dataclasses import dataclass

from monitor.ratings import Ints


@dataclass(frozen=True, eq=False)
class Plan:
    """One entry per rating: all of the first rater's in their order, then the second's."""

    rater: Ints
    turn: Ints  # how many ratings the rater has given before
    item: Ints
    task_type: Ints
    task_types: tuple[str, ...]
