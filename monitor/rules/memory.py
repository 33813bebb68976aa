"""What a fold carries from one piece of the log to the next."""

import io
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray


@dataclass(frozen=True)
class Memory:
    """Named arrays, which their owners change in place. All the sections are saved together."""

    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)
    prefix: str = ""

    def section(self, name: str) -> "Memory":
        return Memory(self.arrays, f"{self.prefix}{name}.")

    def array(
        self, name: str, shape: int | tuple[int, ...], dtype: DTypeLike = float, fill: float = 0
    ) -> NDArray[Any]:
        """The array of this name, grown to `shape` if raters or task types have been added."""
        grown = np.full(shape, fill, dtype=dtype)
        if (known := self.recall(name)) is not None:
            grown[tuple(map(slice, known.shape))] = known
        return self.keep(name, grown)

    def recall(self, name: str) -> NDArray[Any] | None:
        return self.arrays.get(self.prefix + name)

    def keep(self, name: str, array: NDArray[Any]) -> NDArray[Any]:
        self.arrays[self.prefix + name] = array
        return array

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, allow_pickle=False, **self.arrays)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, saved: bytes) -> Self:
        with np.load(io.BytesIO(saved), allow_pickle=False) as arrays:
            return cls(dict(arrays))
