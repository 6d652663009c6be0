"""The forms in which states come, and what the native module takes: text, or integers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fewest._errors import InputError
from fewest._results import Start

State: TypeAlias = str | Sequence[Any] | NDArray[Any] | Start
"""Text as the command reads it, a sequence or an array, or a generated `Start`."""
States: TypeAlias = NDArray[Any] | Iterable[State]
"""An array of integers with a state in each row, or any iterable of states."""

_LARGEST_NUMBER = 2**63 - 1
_KINDS_OF_TEXT_AND_OBJECTS = "UTO"


@dataclass(frozen=True)
class Packed:
    """A matrix of integers, row by row, in the machine's byte order."""

    data: bytes
    rows: int
    item_size: int
    is_signed: bool

    @classmethod
    def of(cls, matrix: NDArray[Any]) -> Packed:
        """A copy of `matrix`, which other threads may then change while it is searched."""
        native = matrix.astype(matrix.dtype.newbyteorder("="), copy=False)
        return cls(native.tobytes(), len(matrix), matrix.itemsize, matrix.dtype.kind == "i")

    def __len__(self) -> int:
        return self.rows

    def __getitem__(self, part: slice) -> Packed:
        first, end, _ = part.indices(self.rows)
        width = len(self.data) // self.rows
        data = self.data[first * width : end * width]
        return Packed(data, end - first, self.item_size, self.is_signed)


Stated: TypeAlias = str | list[int]
Rows: TypeAlias = Packed | list[Stated]


def stated(state: State) -> Stated:
    """A flat sequence of integers as it stands, and anything else as text."""
    if isinstance(state, Start):
        return state.state_in_level
    if isinstance(state, str):
        return state
    items = _items(state)
    if all(_is_integer(item) and abs(int(item)) <= _LARGEST_NUMBER for item in items):
        return [int(item) for item in items]
    return as_text(items)


def as_text(state: State, unknown: str = "None") -> str:
    """Inner sequences become rows or pegs, with `/` between them. `None` becomes `unknown`."""
    if isinstance(state, Start):
        return state.state_in_level
    if isinstance(state, str):
        return state
    items = _items(state)
    if items and all(map(_is_sequence, items)):
        return "/".join(as_text(item, unknown) for item in items)
    words = [_word(item, unknown) for item in items]
    return ("\n" if any(" " in word for word in words) else " ").join(words)


def text_or_none(state: State | None, unknown: str = "None") -> str | None:
    """`as_text` for an argument that may be left out."""
    return None if state is None else as_text(state, unknown)


def as_rows(states: States, may_flatten: Callable[[NDArray[Any]], bool]) -> Rows:
    """An array of integers as its bytes, and any other states one by one.

    `may_flatten` tells whether a grid means the same without its shape.
    """
    if isinstance(states, str | Start) or not _is_collection(states):
        raise InputError("give a list or an array of states, even if there is only one")
    if not _is_array(states) or np.ma.is_masked(states):
        return _listed(states)
    array = np.asarray(states)
    if array.dtype.kind in _KINDS_OF_TEXT_AND_OBJECTS or not len(array):
        return _listed(array)
    if array.ndim > 2 and not may_flatten(array[0]):
        return _listed(array)
    if array.dtype.kind not in "iub":
        raise InputError(f"the states must be integers, not {array.dtype}; use astype(int)")
    if array.ndim < 2:
        raise InputError(f"give an array with a state in each row, not one of shape {array.shape}")
    return Packed.of(array.reshape(len(array), array.size // len(array)))


def as_distances(data: bytes | bytearray) -> NDArray[np.float64]:
    """The floats in `data`."""
    return np.frombuffer(data, np.float64)


def unwrapped(value: Any) -> Any:
    """An array of any library as nested lists, and any other value as it is."""
    if not _is_array(value):
        return value
    # NumPy would give `None` for a masked value, which reads as a blank or as any value.
    if np.ma.is_masked(value):
        raise InputError("a value is masked; replace it with filled(), or leave its state out")
    return np.asarray(value).tolist()


def _listed(states: Iterable[State]) -> list[Stated]:
    rows = []
    for row, state in enumerate(states):
        if _is_integer(state):
            raise InputError("give a list or an array of states, even if there is only one")
        try:
            rows.append(stated(state))
        except InputError as error:
            raise InputError(f"row {row}: {error}") from None
    return rows


def _items(state: Any) -> list[Any]:
    items = unwrapped(state)
    if not _is_sequence(items):
        raise InputError(f"a state is text, a sequence or an array, not {state!r:.60}")
    return [unwrapped(item) for item in items]


def _is_array(value: object) -> bool:
    return hasattr(value, "__array__") or isinstance(value, memoryview)


def _is_collection(value: object) -> bool:
    return (isinstance(value, Iterable) or _is_array(value)) and getattr(value, "ndim", 1) > 0


def _is_sequence(value: object) -> bool:
    return _is_collection(value) and not isinstance(value, str | bytes | Set | Mapping)


def _is_integer(item: object) -> bool:
    return isinstance(item, int | np.integer | np.bool_)


def _word(item: Any, unknown: str) -> str:
    if item is None:
        return unknown
    return str(int(item)) if _is_integer(item) else str(item)
