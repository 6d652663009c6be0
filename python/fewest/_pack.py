"""What `design` makes."""

from __future__ import annotations

from typing import Any

from fewest import _native
from fewest._errors import InputError
from fewest._results import Result, Start, _Field, _integer, _strings, in_frame


class Level(Start):
    """One level from `design`. It can be given wherever a level or a state can."""

    _SHOWN = ("level", "distance")

    length = _Field(_integer, "The number of moves in `moves`.")
    moves = _Field(_strings, "The shortest solution that `solve` gives.")
    distinct_solutions = _Field(_integer, "How many distinct shortest solutions it has.")
    states = _Field(_integer, "How many positions its start reaches, unless they are too many.")
    dead_ends = _Field(_integer, "How many of those reach no goal.")
    dead_end_share = _Field(float, "The same as a part of all, from 0 to 1.")

    def __init__(self, fields: str, numbers: list[int]) -> None:
        Result.__init__(self, fields)
        self.numbers = numbers

    @property
    def par(self) -> int:
        """Its proved distance."""
        return _integer(self._fields["distance"])

    @property
    def state_in_level(self) -> str:
        """The level, since its start is its own."""
        return str(self._fields["level"])


class Pack(list[Level]):
    """From `design`: a list of levels, easiest first. After a stop it has the finished ones."""

    def __init__(self, made: _native.Pack, seed: int) -> None:
        super().__init__(Level(fields, numbers) for fields, numbers in made.levels)
        self._stop = None if made.stop is None else Result(made.stop)
        self._text, self._page, self._page_error = made.text, made.page, made.page_error
        self.seed = seed
        """The seed that gives these levels again."""
        self.status = "generated" if self._stop is None else self._stop.status
        """`generated`, or else `stopped`."""
        self.message = None if self._stop is None else self._stop.message
        """After a stop: which pars are missing, and the best one found."""

    def to_dict(self) -> list[dict[str, Any]]:
        """The objects that the command prints with `--json`, one for each of its lines."""
        stops = [] if self._stop is None else [self._stop]
        return [result.to_dict() for result in (*self, *stops)]

    def to_text(self) -> str:
        """The collection file that the command prints with `--pack`, of the levels as made."""
        return self._text

    def to_html(self) -> str:
        """The web page that the command writes with `--html`, of the levels as made."""
        if self._page is None:
            raise InputError(self._page_error or "this pack has no level to show")
        return self._page

    def _repr_html_(self) -> str | None:
        return in_frame(self.to_html)
