"""What the verbs find. Each result is a view of the JSON that the command would print."""

from __future__ import annotations

import html
import json
import math
import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import cached_property
from typing import Any, Generic, NamedTuple, SupportsIndex, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from fewest import _native
from fewest._errors import InputError

_Value = TypeVar("_Value")


class _Field(Generic[_Value]):
    """An attribute that reads the JSON field of its own name, or is `None` without one."""

    def __init__(self, read: Callable[[Any], _Value], meaning: str) -> None:
        self._read = read
        self.__doc__ = meaning

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, result: None, owner: type) -> _Field[_Value]: ...
    @overload
    def __get__(self, result: Result, owner: type) -> _Value | None: ...
    def __get__(self, result: Result | None, owner: type) -> _Field[_Value] | _Value | None:
        if result is None:
            return self
        value = result._fields.get(self._name)
        return None if value is None else self._read(value)


def _integer(value: int | str) -> int:
    """JSON has large integers as strings, and Python's `int` refuses more than 4,300 digits."""
    return value if isinstance(value, int) else int(Decimal(value))


def _distance(value: int | str | None) -> int | float:
    return math.inf if value is None else _integer(value)


def _strings(value: list[str]) -> list[str]:
    return value


def _with_keywords(message: str) -> str:
    """The command's `--time-limit` is `time_limit` here."""
    return re.sub(r"(?<![^ (])--([a-z][a-z-]*)", lambda flag: flag[1].replace("-", "_"), message)


class Result:
    """What all results share. An attribute that does not apply is `None`."""

    _SHOWN: tuple[str, ...] = ()

    def __init__(self, report: _native.Report | str) -> None:
        self._json = report if isinstance(report, str) else report.json
        self._is_whole = isinstance(report, str) or report.is_whole
        self._report = None if isinstance(report, str) else report

    reason = _Field(str, "Why it is `unsolvable` or `stopped`, such as `parity` or `time`.")
    message = _Field(_with_keywords, "The proof, the cause of a stop, or the verdict, in words.")
    lower_bound = _Field(_integer, "If `unproved` or `stopped`: no solution is shorter than this.")
    level = _Field(str, "The level that the start belongs to, where the puzzle has levels.")
    as_level = _Field(str, "The start as a level of its own, where the puzzle can write one.")
    unit = _Field(str, "What costs, distances and bounds count, if the puzzle's file names that.")
    goal = _Field(str, "The goal, where that is a single state.")

    @property
    def status(self) -> str:
        """How the work ended."""
        return str(self._fields.get("status", "generated"))

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`. There, integers above 2**53 - 1 are strings."""
        self._require_whole()
        fields: dict[str, Any] = json.loads(self._json)
        return fields

    @cached_property
    def _fields(self) -> dict[str, Any]:
        fields: dict[str, Any] = json.loads(self._json)
        return fields

    def _require_whole(self) -> None:
        if not self._is_whole:
            raise InputError(
                "there are too many moves to list (over 10 million, or 200 MB); "
                "solve with skip and take, or with length_only"
            )

    def __getstate__(self) -> dict[str, Any]:
        # The native report holds the solver and its tables.
        state = {**self.__dict__, "_report": None}
        state.pop("_fields", None)
        return state

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._json == other._json

    def __hash__(self) -> int:
        return hash(self._json)

    def __repr__(self) -> str:
        names = ("status", "reason", *self._SHOWN, "unit")
        shown = [name for name in names if name in self._fields]
        fields = ", ".join(f"{name}={self._shown(name)}" for name in shown)
        return f"{type(self).__name__}({fields})"

    def _shown(self, name: str) -> str:
        value = self._fields[name]
        is_large_integer = isinstance(value, str) and isinstance(getattr(self, name), int)
        return value if is_large_integer else repr(value)


class _Pictured(Result):
    def to_html(self) -> str:
        """The web page that the command writes with `--html`. It needs no network."""
        if self._report is None:
            raise InputError("a result that was pickled or copied has no page")
        self._require_whole()
        page = self._report.page()
        if page is None:
            raise InputError("this result has nothing to show")
        return page

    def _repr_html_(self) -> str | None:
        return in_frame(self.to_html)


def in_frame(to_html: Callable[[], str]) -> str | None:
    """A page for a notebook, if there is one."""
    try:
        page = to_html()
    except InputError:
        return None
    return (
        '<iframe title="fewest" sandbox="allow-scripts" '
        f'style="width: 100%; height: 600px; border: 0" srcdoc="{html.escape(page)}"></iframe>'
    )


class Answer(_Pictured):
    """From `solve`. Its `status` is `solved`, `unproved`, `unsolvable` or `stopped`."""

    _SHOWN = ("length", "cost", "count", "lower_bound", "upper_bound", "lost_at", "lost_by")

    start = _Field(str, "The start, as text.")
    after = _Field(_strings, "With `after`: the moves that were played from the start.")
    reached = _Field(str, "With `after`: the position that they reach, which the rest is about.")
    lost_at = _Field(_integer, "If that is `unsolvable`: the move that lost it, or 0 if none did.")
    lost_by = _Field(_integer, "If a limit hid `lost_at`: there is no solution after this move.")
    length = _Field(_integer, "The number of moves.")
    cost = _Field(_integer, "The total cost, where moves have costs.")
    count = _Field(_integer, "With `count` or `all`: how many shortest solutions there are.")
    distinct = _Field(bool, "True if `count` has only the solutions that really differ.")
    first_moves = _Field(_strings, "With `hint`: the moves that begin a shortest solution.")
    upper_bound = _Field(_integer, "If `stopped`: the length or cost of the best solution found.")
    best_moves = _Field(_strings, "If `stopped`: that solution, unless it is too long to list.")
    recursion = _Field(_strings, "With `explain`, for Hanoi: the calls, as indented lines.")

    def __bool__(self) -> bool:
        """Whether it has a solution, proved shortest or not."""
        return self.status in ("solved", "unproved")

    @property
    def moves(self) -> list[str] | None:
        """The solution, or the part of it that `skip` and `take` chose."""
        self._require_whole()
        return self._fields.get("moves")

    @property
    def solutions(self) -> list[list[str]] | None:
        """With `all`: every shortest solution."""
        self._require_whole()
        return self._fields.get("solutions")

    @cached_property
    def trace(self) -> list[dict[str, Any]] | None:
        """With `explain`: the queue. A row has `state`, `parent`, `move`, and for tiles `rank`."""
        if "recursion" not in self._fields:
            self._require_whole()
        rows = self._fields.get("trace")
        return rows and [
            {**row, "rank": _integer(row["rank"])} if "rank" in row else row for row in rows
        ]


class Verdict(Result):
    """From `check`.

    Its `status` is `shortest`, `legal`, `longer`, `incomplete`, `illegal` or `stopped`. The answer
    that there is no solution gets `unsolvable` if it is right, and `solvable` if it is wrong.
    From `check_many`, it is `error` if the answer or its start cannot be read.
    """

    _SHOWN = ("length", "shortest", "first_waste", "at", "remaining")

    start = _Field(str, "The start, as text.")
    length = _Field(_integer, "The number of moves in the answer.")
    cost = _Field(_integer, "A solution's total cost, where moves have costs.")
    shortest = _Field(_integer, "The length or cost of a shortest solution.")
    first_waste = _Field(_integer, "The first move, from 1, that no shortest solution survives.")
    at = _Field(_integer, "The move, from 1, that cannot be played.")

    def __bool__(self) -> bool:
        """Whether the answer is accepted, as by the command's exit code."""
        return self.status in ("shortest", "legal", "unsolvable")

    @property
    def remaining(self) -> int | float | None:
        """With `remaining`: how far an incomplete answer ends from a goal; `inf` at a dead end."""
        return _distance(self._fields["remaining"]) if "remaining" in self._fields else None


class Steps(NamedTuple):
    """From `try_step`: three arrays, with a row for each state."""

    states: NDArray[Any]
    """The state after the move, or as it was if the move is illegal."""
    legal: NDArray[np.bool_]
    """Whether the move could be played."""
    solved: NDArray[np.bool_]
    """Whether that state is a goal."""


def _in_level(state: str, level: str | None) -> str:
    return state if level is None else f"{state} in {level}"


def _state_and_distance(report: _native.Report) -> tuple[str, int | float]:
    fields = json.loads(report.json)
    entry = fields.get("as_level") or _in_level(fields["state"], fields.get("level"))
    return entry, _distance(fields["distance"])


class Census(_Pictured):
    """From `census`. Its `status` is `complete`, or `stopped` with the finished layers."""

    _SHOWN = ("states", "radius", "dead_ends")

    start = _Field(str, "The state that distances are measured from, if there is one.")
    states = _Field(_integer, "The number of states, dead ends included.")
    radius = _Field(_integer, "The greatest distance.")
    farthest = _Field(_strings, "Up to five states at that distance.")
    dead_ends = _Field(_integer, "With `to_goal`: how many of the states reach no goal.")

    def __init__(self, report: _native.Report, listed: Iterable[_native.Report] | None) -> None:
        super().__init__(report)
        self.dot = report.dot()
        """With `dot`: the graph of states and moves, for Graphviz."""
        self.distances = None if listed is None else dict(map(_state_and_distance, listed))
        """With `states`: the distance of each, by its `to_text`. It is `inf` for a dead end."""

    @property
    def layers(self) -> dict[int, int]:
        """The number of states at each distance, nearest first."""
        layers = self._fields.get("layers", [])
        return {_integer(layer["distance"]): _integer(layer["states"]) for layer in layers}


class Start(Result):
    """One start from `generate`. It can be given wherever a state can."""

    _SHOWN = ("start", "distance")

    distance = _Field(_integer, "The proved distance, where it is known.")

    def __init__(self, report: _native.Report, position: _native.Position) -> None:
        super().__init__(report)
        self._report = None
        self.numbers = position.numbers()
        """The state, as a row for `distances`."""

    @property
    def start(self) -> str:
        """The state, as text."""
        return str(self._fields["start"])

    @property
    def state_in_level(self) -> str:
        """The state with its level, where the puzzle has levels."""
        return _in_level(self.start, self.level)


class Starts(list[Start]):
    """From `generate`: a list of starts. If it was `stopped`, it has those that were finished."""

    def __init__(self, starts: Iterable[Start], seed: int, failure: Result | None) -> None:
        super().__init__(starts)
        self._failure = failure
        self.seed = seed
        """The seed that gives these starts again."""
        self.status = "generated" if failure is None else failure.status
        """`generated`, or else `stopped` or `unsolvable`."""
        self.message = None if failure is None else failure.message
        """Why there are fewer than were asked for."""

    @overload
    def __getitem__(self, part: SupportsIndex) -> Start: ...
    @overload
    def __getitem__(self, part: slice) -> Starts: ...
    def __getitem__(self, part: SupportsIndex | slice) -> Start | Starts:
        if isinstance(part, slice):
            return Starts(super().__getitem__(part), self.seed, self._failure)
        return super().__getitem__(part)

    def to_dict(self) -> list[dict[str, Any]]:
        """The objects that the command prints with `--json`, one for each of its lines."""
        failure = [] if self._failure is None else [self._failure.to_dict()]
        return [start.to_dict() for start in self] + failure

    def to_array(self) -> NDArray[np.int64]:
        """The starts as a matrix with a state in each row."""
        width = len(self[0].numbers) if self else 0
        return np.array([start.numbers for start in self], np.int64).reshape(len(self), width)
