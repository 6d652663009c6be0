"""A puzzle, and the verbs that work on every one."""

from __future__ import annotations

import json
import os
import secrets
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fewest import _native
from fewest._arguments import digits_or_none, path_or_none, whole
from fewest._errors import IllegalMoveError, InputError
from fewest._frames import has_names, is_frame, states_of
from fewest._pack import Pack
from fewest._results import Answer, Census, Result, Start, Starts, Steps, Verdict
from fewest._states import (
    Packed,
    Rows,
    State,
    Stated,
    States,
    as_distances,
    as_indexes,
    as_rows,
    each_of,
    is_row,
    is_sequence,
    plain,
    shaped_like,
    stated,
)
from fewest._work import Limits, Unpack, new_work, working


class Puzzle:
    """A puzzle with its goal. Make one with `tiles`, `jugs`, `hanoi`, `puzzle` and their like.

    It keeps its tables from one call to the next, and many threads may use it at once. A pickle
    holds the puzzle's description, and no table. Every search takes the keywords of `Limits`.
    """

    def __init__(self, spec: Mapping[str, Any], cache: bool = True) -> None:
        self._spec = dict(spec)
        self._cache = bool(cache)
        self._session = _native.Session(json.dumps(self._spec), self._cache, new_work({}))

    @cached_property
    def moves(self) -> tuple[str, ...]:
        """Every move, legal or not, in the order that `step` and `move_distances` number them."""
        return tuple(self._session.moves())

    @cached_property
    def cell_names(self) -> tuple[str, ...]:
        """What each number of `cells` stands for. It is empty where a level's cells are numbers."""
        layout = self._session.cell_layout()
        return tuple(layout[1]) if layout else ()

    def solve(
        self,
        start: State | None = None,
        *,
        after: str | Iterable[Any] | None = None,
        length_only: bool = False,
        count: bool = False,
        distinct: bool = False,
        all: bool = False,
        hint: bool = False,
        quick: bool = False,
        explain: bool = False,
        skip: int | None = None,
        take: int | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
        **limits: Unpack[Limits],
    ) -> Answer:
        """Find a shortest solution, or prove that there is none.

        Args:
            start: By default, the puzzle's own.
            after: Solve from the position that these moves reach, in any form that `check` takes.
                If that is lost, `lost_at` is the move that lost it.
            length_only: Leave the moves out, which may be faster.
            count: Count the shortest solutions.
            distinct: With `count`, solutions count as one if they differ only in the order of moves
                that commute, in free moves, or by renaming like parts.
            all: Give every shortest solution.
            hint: Give the first moves that begin a shortest solution.
            quick: Settle for a short solution now, with a proved lower bound.
            explain: Give the queue of a breadth-first search as `trace`, or Hanoi's `recursion`.
            skip: Leave out this many moves at the beginning.
            take: Give at most this many moves.
            checkpoint: A file that keeps the finished work of a long proof, to go on from.
        """
        options = {
            "after": None if after is None else _answer_text(after),
            "length_only": bool(length_only),
            "count": bool(count),
            "distinct": bool(distinct),
            "all": bool(all),
            "hint": bool(hint),
            "quick": bool(quick),
            "explain": bool(explain),
            "skip": digits_or_none("skip", skip),
            "take": digits_or_none("take", take),
            "checkpoint": path_or_none(checkpoint),
        }
        return Answer(self._ask("solve", start, options, limits)[0])

    def check(
        self,
        start: State | None,
        moves: str | Iterable[Any],
        *,
        any_length: bool = False,
        remaining: bool = False,
        **limits: Unpack[Limits],
    ) -> Verdict:
        """Judge someone's moves. An illegal one is a verdict; an unreadable one is an error.

        The answer may also be that there is no solution, as in `"impossible"`.

        Args:
            start: `None` is the puzzle's own.
            moves: A list of moves or of states, or text in any form that the command reads.
            any_length: Accept any legal solution, and skip the search.
            remaining: For an incomplete answer, find the distance that is left.
        """
        options = {
            "moves": _answer_text(moves),
            "any_length": bool(any_length),
            "remaining": bool(remaining),
        }
        return Verdict(self._ask("check", start, options, limits)[0])

    def check_many(
        self,
        starts: States | str | Start | None,
        answers: Iterable[str | Iterable[Any] | None],
        *,
        any_length: bool = False,
        remaining: bool = False,
        **limits: Unpack[Limits],
    ) -> list[Verdict]:
        """`check` for each answer, on all threads. No bad answer or start raises an exception.

        Its verdict has the status `error` and a `message`, and a `start` unless that is at fault.

        Args:
            starts: One for each answer. Text, a `Start` or `None` is the start of all.
            answers: Each as the `moves` of `check`.
            any_length: Accept any legal solution, and skip the search.
            remaining: For an incomplete answer, find the distance that is left.
        """
        if not is_sequence(answers):
            raise InputError("give a list of answers, even if there is only one")
        if has_names(answers) and is_frame(answers):
            raise InputError("give the column that holds the answers, and not its frame")
        answers = list(each_of(answers))
        is_shared = starts is None or isinstance(starts, str | Start)
        listed: list[Any] = list(
            [starts] * len(answers) if is_shared else each_of(self._unframed(starts))
        )
        if len(listed) != len(answers):
            raise InputError(f"there are {len(listed)} starts, but {len(answers)} answers")
        questions, refused = [], {}
        for row, (start, answer) in enumerate(zip(listed, answers, strict=True)):
            try:
                # A start that is missing from a list is not the puzzle's own.
                given = None if starts is None else stated(start)
            except InputError as error:
                refused[row] = _refusal(error)
                continue
            try:
                questions.append((given, _answer_text(answer)))
            except InputError as error:
                refused[row] = self._refusal_of_answer(given, error)
        options = json.dumps({"any_length": bool(any_length), "remaining": bool(remaining)})
        with working(limits) as work:
            marked = iter(self._session.check_each(questions, options, work))
        return [Verdict(refused.get(row) or next(marked)) for row in range(len(answers))]

    def census(
        self,
        start: State | None = None,
        *,
        to_goal: bool = False,
        states: bool = False,
        dot: bool = False,
        **limits: Unpack[Limits],
    ) -> Census:
        """Count the states at each distance from the start; for tiles, from the goal.

        Args:
            start: By default, the puzzle's own.
            to_goal: Measure the states that the start reaches by their distance to a goal.
            states: Give the distance of each state, as `Census.distances`.
            dot: Give the graph of states and moves, as `Census.dot`.
        """
        options = {"to_goal": bool(to_goal), "states": bool(states), "dot": bool(dot)}
        *listed, summary = self._ask("census", start, options, limits)
        return Census(summary, listed if states else None)

    def generate(
        self,
        number: int = 1,
        *,
        distance: int | range | str | None = None,
        seed: int | None = None,
        exclude: str | os.PathLike[str] | Iterable[State | os.PathLike[str]] | None = None,
        **limits: Unpack[Limits],
    ) -> Starts:
        """Make distinct solvable starts. The time limit is for the whole sample.

        A sample that is stopped has the starts that were finished, and the `status` `stopped`.

        Args:
            number: How many, up to a million.
            distance: Only starts at this proved distance. `range(5, 21)` and `"5..20"` cover
                these evenly, and `"max"` is the greatest there is.
            seed: The same seed gives the same starts as it gives the command. By default a new one.
            exclude: The starts to leave out: the name of a file that the command's `--exclude`
                reads, or a list of states, such as earlier `Starts`. In a list, a file is a `Path`.
        """
        seed = secrets.randbits(32) if seed is None else whole("seed", seed)
        options = {
            "number": whole("number", number),
            "distance": _distances_text(distance),
            "seed": seed,
        }
        states, files = self._excluded(exclude)
        with working(limits) as work:
            reports = self._session.generate(json.dumps(options), states, files, work)
        starts, failure = [], None
        for report in reports:
            if position := report.start():
                starts.append(Start(report, position))
            else:
                failure = Result(report)
        return Starts(starts, seed, failure)

    def design(
        self,
        number: int = 1,
        *,
        distance: int | range | str | None = None,
        seed: int | None = None,
        unique: bool = False,
        measure: bool = True,
        **limits: Unpack[Limits],
    ) -> Pack:
        """Make new levels like this puzzle's own. The time limit is for the whole pack.

        After Ctrl-C, the `KeyboardInterrupt` has the finished levels as its attribute `pack`.

        Args:
            number: How many, up to 10,000.
            distance: The par, or a range such as `range(5, 21)` or `"5..20"` to spread the levels
                over. By default a short search chooses one.
            seed: The same seed gives the same levels as it gives the command. By default a new one.
            unique: Only levels with exactly one distinct shortest solution.
            measure: Whether to count each level's distinct solutions, states and dead ends.
        """
        seed = secrets.randbits(32) if seed is None else whole("seed", seed)
        options = {
            "number": whole("number", number),
            "distance": _distances_text(distance),
            "seed": seed,
            "unique": bool(unique),
            "measure": bool(measure),
        }
        with working(limits) as work:
            made, interrupt = self._session.design(json.dumps({"verb": "design", **options}), work)
        pack = Pack(made, seed)
        if interrupt is not None:
            vars(interrupt)["pack"] = pack
            raise interrupt
        return pack

    def distances(self, states: States, **limits: Unpack[Limits]) -> NDArray[np.float64]:
        """The proved distance of each state: `inf` if it is unsolvable, `nan` if it was stopped.

        A bad row raises an `InputError` that names it, before any search begins.
        """
        rows = self._rows(states)
        with working(limits) as work:
            return as_distances(self._session.distances(rows, work))

    def move_distances(self, states: States, **limits: Unpack[Limits]) -> NDArray[np.float64]:
        """For each state, the distance after each of `moves`, or `inf` where that is illegal.

        The cost of the move itself is not included.
        """
        rows = self._rows(states)
        with working(limits) as work:
            found = as_distances(self._session.move_distances(rows, work))
        return found.reshape(len(rows), len(self.moves))

    def legal_moves(self, state: State | None = None) -> list[str]:
        """The moves that can be played in a state, by default in the puzzle's own start."""
        return self._position(state).legal_moves()

    def is_goal(self, state: State | None = None) -> bool:
        """Whether the puzzle is solved in a state."""
        return self._position(state).is_goal()

    @overload
    def play(self, state: str | Start | None, move: str) -> str: ...
    @overload
    def play(self, state: NDArray[Any], move: str) -> NDArray[Any]: ...
    @overload
    def play(self, state: State, move: str) -> State: ...
    def play(self, state: State | None, move: str) -> State:
        """The state after a move, or after several. An illegal one raises `IllegalMoveError`.

        Integers come back as they were given, in an array, a tuple or a list. So does a grid of
        them. Any other state comes back as text.
        """
        given = self._stated(state)
        before = self._position(given)
        after = before.play(_answer_text(move))
        grid = np.array(given, dtype=object)
        if grid.ravel().tolist() != before.numbers():
            return after.entry()
        numbers = np.array(after.numbers()).reshape(grid.shape)
        if isinstance(state, np.ndarray):
            return shaped_like(numbers, state)
        return _as_tuples(numbers.tolist()) if isinstance(state, tuple) else list(numbers.tolist())

    def step(self, states: States, moves: ArrayLike) -> NDArray[Any]:
        """Each state after one move. An illegal one raises `IllegalMoveError`, with its row.

        An array of states' numbers keeps its shape, and its type if that can hold the result. Any
        other state comes back as a row of numbers.

        Args:
            states: States of the puzzle's own level.
            moves: For each state the index of a move in `Puzzle.moves`, or one index for all.
        """
        steps = self.try_step(states, moves)
        for row in np.flatnonzero(~steps.legal)[:1]:
            move = self.moves[np.broadcast_to(moves, steps.legal.shape)[row]]
            raise IllegalMoveError(f"row {row}: {move} cannot be played; try_step allows that")
        return steps.states

    def try_step(self, states: States, moves: ArrayLike) -> Steps:
        """`step` for an environment: an illegal move leaves its state as it was, and is flagged."""
        rows = self._rows(states)
        data, legal, solved = self._session.step(rows, as_indexes(moves, len(rows)), new_work({}))
        numbers = np.frombuffer(data, np.int64)
        if isinstance(states, np.ndarray) and (isinstance(rows, Packed) or not len(rows)):
            after = shaped_like(numbers, states)
        else:
            after = numbers.reshape(len(rows), -1 if len(rows) else 0)
        return Steps(after, np.frombuffer(legal, np.bool_), np.frombuffer(solved, np.bool_))

    def legal_mask(self, states: States) -> NDArray[np.bool_]:
        """For each state and each of `moves`, whether that is among its `legal_moves`."""
        rows = self._rows(states)
        mask = np.frombuffer(self._session.legal_mask(rows, new_work({})), np.bool_)
        return mask.reshape(len(rows), len(self.moves))

    def cells(self, states: States) -> NDArray[np.int64]:
        """Each state's level as a grid of numbers, with its fixed parts, such as walls and targets.

        `cell_names` says what the numbers stand for. Each level must have the sizes and the symbols
        of the puzzle's own.
        """
        rows = self._rows(states)
        cells = np.frombuffer(self._session.cells(rows, new_work({})), np.int64)
        sizes, _ = self._session.cell_layout() or ([], [])
        return cells.reshape(len(rows), *sizes)

    def to_array(self, state: State | None = None) -> NDArray[np.int64]:
        """A state as a row for `distances`. A row names no level, so another level's is refused."""
        return np.array(self._session.numbers(self._position(state)), np.int64)

    def to_text(self, state: State | None = None) -> str:
        """A state as the command writes it. With levels, that is a level or `STATE in LEVEL`."""
        return self._position(state).entry()

    def to_level(self, state: State | None = None) -> str:
        """A position as a level that its game reads. An `InputError` says why there is none."""
        return self._position(state).to_level()

    def _stated(self, state: State | None) -> Stated | None:
        if not is_frame(state) and not has_names(state):
            return None if state is None else stated(state)
        rows = states_of(state, self._start_columns)
        if len(rows) != 1 and has_names(state):
            raise InputError(f"the frame has {len(rows)} rows; give one state at a time")
        return stated(rows[0] if len(rows) == 1 else rows)

    def _excluded(self, exclude: Any) -> tuple[list[Stated], list[str]]:
        """The states, and the names of the files."""
        if exclude is None:
            return [], []
        if isinstance(exclude, str | os.PathLike):
            exclude = [Path(exclude)]
        items = list(each_of(self._unframed(exclude)))
        return (
            [stated(item) for item in items if not isinstance(item, os.PathLike)],
            [str(Path(item).absolute()) for item in items if isinstance(item, os.PathLike)],
        )

    def _unframed(self, states: Any) -> Any:
        return states_of(states, self._start_columns) if is_frame(states) else states

    def _start_columns(self, names: list[str]) -> list[list[int]]:
        return self._session.start_columns(names, new_work({}))

    def _position(self, state: State | None) -> _native.Position:
        return self._session.position(self._stated(state), new_work({}))

    def _start_text(self, start: State | None) -> str | None:
        given = self._stated(start)
        if not isinstance(given, list):
            return given
        position = self._position(given)
        return position.state_in_level() if is_row(given) else position.entry()

    def _refusal_of_answer(self, start: Stated | None, error: InputError) -> str:
        try:
            return _refusal(error, start=self.check(start, "", any_length=True).start)
        except InputError as in_start:
            return _refusal(in_start)

    def _rows(self, states: States) -> Rows:
        return as_rows(self._unframed(states), self._may_flatten)

    def _may_flatten(self, grids: NDArray[Any]) -> bool:
        """Whether each grid means the same without its shape."""
        rows = grids.reshape(len(grids), grids[0].size)
        try:
            # A level's cells may agree with a state's numbers in one grid, and not in the next.
            return self.to_text(grids[0]) == self.to_text(rows[0]) and (
                not self._session.cell_layout()
                or np.array_equal(self.cells(rows).ravel(), rows.ravel())
            )
        except InputError:
            return False

    def _ask(
        self, verb: str, start: State | None, options: Mapping[str, Any], limits: Limits
    ) -> list[_native.Report]:
        request = json.dumps({"verb": verb, **options})
        with working(limits) as work:
            return self._session.ask(self._stated(start), request, work)

    def __reduce__(self) -> tuple[type[Puzzle], tuple[dict[str, Any], bool]]:
        return type(self), (self._spec, self._cache)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Puzzle) and self._spec == other._spec

    def __hash__(self) -> int:
        return hash(json.dumps(self._spec, sort_keys=True))

    def __repr__(self) -> str:
        shown = {name: value for name, value in self._spec.items() if value and name != "text"}
        return f"Puzzle({', '.join(f'{name}={value!r}' for name, value in shown.items())})"


def _distances_text(distance: int | range | str | None) -> str | None:
    if distance is None or isinstance(distance, str):
        return distance
    if not isinstance(distance, range):
        return str(whole("distance", distance))
    if not distance or distance.step != 1:
        raise InputError(
            f"distance: give a range that is not empty and has no step, not {distance}"
        )
    return f"{distance[0]}..{distance[-1]}"


def _answer_text(moves: Any) -> str:
    """Names of moves a line each, and numbers or states as the list that the command reads."""
    if not isinstance(moves, str) and not is_sequence(moves):
        raise InputError(f"moves are text or a list, not {moves!r:.60}")
    items = plain(moves)
    if isinstance(items, str):
        return items
    are_names = all(isinstance(item, str) for item in items)
    return "\n".join(items) if are_names else json.dumps(items, ensure_ascii=False)


def _refusal(error: InputError, **fields: str | None) -> str:
    """The JSON of a verdict on something that the native module cannot be given."""
    return json.dumps({"status": "error", "message": str(error), **fields})


def _as_tuples(items: list[Any]) -> tuple[Any, ...]:
    return tuple(_as_tuples(item) if isinstance(item, list) else item for item in items)
