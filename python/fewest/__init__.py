"""Finds the shortest solution to a puzzle, and proves that none is shorter.

>>> import fewest
>>> answer = fewest.tiles("3x3").solve([1, 2, 3, 4, 0, 6, 7, 5, 8])
>>> answer.status, answer.length, answer.moves
('solved', 2, ['d', 'r'])

An outcome, such as "unsolvable" or "stopped", is a value. Bad input raises `InputError`.
"""

from fewest import _native
from fewest._errors import (
    Error,
    IllegalMoveError,
    InputError,
    InternalError,
    Note,
    StorageError,
)
from fewest._families import hanoi, jugs, load, puzzle, puzzles, rules, tiles
from fewest._pack import Level, Pack
from fewest._permutations import permutations
from fewest._progress import Progress
from fewest._puzzle import Puzzle
from fewest._ranks import rank, unrank
from fewest._results import Answer, Census, Result, Start, Starts, Steps, Verdict
from fewest._states import State, States
from fewest._work import Limits

__version__: str = _native.VERSION

__all__ = [
    "Answer",
    "Census",
    "Error",
    "IllegalMoveError",
    "InputError",
    "InternalError",
    "Level",
    "Limits",
    "Note",
    "Pack",
    "Progress",
    "Puzzle",
    "Result",
    "Start",
    "Starts",
    "State",
    "States",
    "Steps",
    "StorageError",
    "Verdict",
    "hanoi",
    "jugs",
    "load",
    "permutations",
    "puzzle",
    "puzzles",
    "rank",
    "rules",
    "tiles",
    "unrank",
]
