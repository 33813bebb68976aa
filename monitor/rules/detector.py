"""What a kind of rule is given, and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from monitor.findings import Kind, Moment, Size
from monitor.ratings import Bools, Codebook
from monitor.rules.chunks import Chunk
from monitor.rules.memory import Memory

RuleT = TypeVar("RuleT", covariant=True)


@dataclass(frozen=True)
class Setup(Generic[RuleT]):
    """One rule on one question."""

    rule: RuleT
    codebook: Codebook
    budget: float  # the chance of a false alarm that it may spend, over all subjects and looks
    memory: Memory  # everything that must outlast a chunk


@dataclass(frozen=True)
class Breach:
    """Opens an episode, unless one is open on this subject. Codes stand for names."""

    subject: str
    raters: tuple[int, ...]  # in any order
    diagnosis: str
    summary: str
    next_step: str
    size: Size | None
    onset: Moment
    at: Moment
    task_types: tuple[int, ...] = ()
    examples: tuple[int, ...] = ()  # items


@dataclass(frozen=True)
class Recovery:
    """Ends the episode that is open on this subject, if there is one."""

    subject: str
    at: Moment


Event = Breach | Recovery


class Detector(ABC):
    """A fold over the log. Its events depend on no later row, nor on where chunks are cut."""

    @abstractmethod
    def fold(self, chunk: Chunk) -> Iterable[Event]:
        """Take in a chunk, which is never empty. Each subject's events come in time order."""

    def cleared(self) -> Bools | None:
        """By rater, whether this rule would call them clear. None is no opinion."""
        return None


@dataclass(frozen=True)
class RuleKind:
    """An entry in the table of kinds."""

    detector: Callable[[Setup[Any]], Detector]
    reported_as: Kind
    weight: float  # its claim on the false-alarm budget; 0 for a plain threshold
    reads_superseded: bool = False
    vouches: bool = False  # a rater is clear if such a rule clears them, and no other has doubts
