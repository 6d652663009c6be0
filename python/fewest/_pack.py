"""What `design` makes."""

from __future__ import annotations

from collections.abc import Iterable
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

    def __init__(
        self, reports: Iterable[_native.Report], seed: int, session: _native.Session
    ) -> None:
        super().__init__()
        self._reports: list[_native.Report] | None = list(reports)
        self._session: _native.Session | None = session
        self._stop: Result | None = None
        for report in self._reports:
            if position := report.start():
                self.append(Level(report, position))
            else:
                self._stop = Result(report)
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
        """The collection file that the command prints with `--pack`."""
        if self._session is None:
            raise InputError("a pack that was pickled or copied has no text")
        return self._session.pack_text([level.state_in_level for level in self])

    def to_html(self) -> str:
        """The web page that the command writes with `--html`, of the levels as they were made."""
        if self._reports is None:
            raise InputError("a pack that was pickled or copied has no page")
        page = _native.pack_page(self._reports)
        if page is None:
            raise InputError("this pack has no level to show")
        return page

    def _repr_html_(self) -> str | None:
        return in_frame(self.to_html)

    def __getstate__(self) -> dict[str, Any]:
        # The native objects hold solvers and their tables.
        return {**self.__dict__, "_reports": None, "_session": None}
