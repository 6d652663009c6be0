"""The limits of one call, and where its notes and progress go."""

import inspect
import math
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypedDict

from fewest import _native
from fewest._arguments import whole_or_none
from fewest._errors import InputError, Note
from fewest._progress import Progress, ProgressLine

if sys.version_info >= (3, 11):
    from typing import Unpack as Unpack
else:
    from typing_extensions import Unpack as Unpack


class Limits(TypedDict, total=False):
    """The keyword arguments that every search takes."""

    time_limit: float | str | None
    """For each start: seconds, or text such as `"2m"`."""
    memory_limit: int | str | None
    """For searches and new tables: bytes, or text such as `"500M"`. By default 70% of free."""
    max_moves: int | None
    """Stop once it is proved that more moves are needed."""
    threads: int | None
    """By default every core."""
    progress: bool | Callable[[Progress], object] | None
    """`True` shows a line on standard error. A function is called on the caller's thread."""


class Listener:
    """Takes the news of native work, on the thread that waits for it."""

    def __init__(self, show: Callable[[Progress], object] | None) -> None:
        self._show = show

    def note(self, text: str) -> None:
        """Warn, in the name of the first caller outside this package."""
        frame, level = inspect.currentframe(), 1
        while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "fewest":
            frame, level = frame.f_back, level + 1
        warnings.warn(text, Note, stacklevel=level)

    def progress(
        self, task: str, fraction: float, lower_bound: int | None, upper_bound: int | None = None
    ) -> None:
        """Show progress, if that was asked for."""
        if self._show:
            self._show(Progress(task, fraction, lower_bound, upper_bound))


@contextmanager
def listening(limits: Limits) -> Iterator[Listener]:
    """The listener that `limits` asks for. Its line, if it has one, is cleared at the end."""
    progress = limits.get("progress")
    if callable(progress) or not progress:
        yield Listener(progress or None)
        return
    line = ProgressLine()
    try:
        yield Listener(line)
    finally:
        line.clear()


@contextmanager
def working(limits: Limits) -> Iterator[_native.Work]:
    """Native work under `limits`."""
    with listening(limits) as listener:
        yield new_work(limits, listener)


def new_work(limits: Limits, listener: Listener | None = None) -> _native.Work:
    """Native work whose progress goes to `listener`, if anywhere."""
    for name in limits.keys() - Limits.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {name!r}")
    return _native.Work(
        listener or Listener(None),
        _amount("time_limit", limits.get("time_limit")),
        _amount("memory_limit", limits.get("memory_limit")),
        whole_or_none("max_moves", limits.get("max_moves")),
        whole_or_none("threads", limits.get("threads"), least=1),
    )


def _amount(name: str, value: float | str | None) -> str | None:
    """A time or a size, as the command would be given it."""
    if value is None or isinstance(value, str):
        return value
    if not value >= 0:
        raise InputError(f"{name}: the least is 0, not {value}")
    return None if math.isinf(value) else f"{value:.9f}"
