"""Progress of long work, and the line that shows it."""

import sys
import time
from dataclasses import dataclass

_DELAY_SECONDS = 0.4
_REDRAW_SECONDS = 0.1
_BAR_WIDTH = 24


@dataclass(frozen=True)
class Progress:
    """What long work is doing."""

    task: str
    """Such as `searching`, or `answered 12 of 100`."""
    fraction: float
    """How much of the task, or of the search's next bound, is done: 0 to 1, or 0 if unknown."""
    lower_bound: int | None = None
    """While searching: no solution is shorter than this."""
    upper_bound: int | None = None
    """While searching: the length or cost of the best solution so far, if there is one."""

    def __str__(self) -> str:
        bar = "=" * round(self.fraction * _BAR_WIDTH)
        bound = "" if self.lower_bound is None else f"; proved so far: at least {self.lower_bound}"
        bound += "" if self.upper_bound is None else f", at most {self.upper_bound}"
        return f"[{bar:{_BAR_WIDTH}}] {self.task}{bound}"


class ProgressLine:
    """One line of standard error that is written over, in a terminal or a notebook."""

    def __init__(self) -> None:
        self._next_draw = time.monotonic() + _DELAY_SECONDS
        self._width = 0

    def __call__(self, progress: Progress) -> None:
        if time.monotonic() >= self._next_draw:
            self._next_draw = time.monotonic() + _REDRAW_SECONDS
            self._write(str(progress))

    def clear(self) -> None:
        """Take the line off the screen."""
        if self._width:
            self._write("")

    def _write(self, text: str) -> None:
        print(f"{text:{self._width}}", end="\r", file=sys.stderr, flush=True)
        self._width = len(text)
