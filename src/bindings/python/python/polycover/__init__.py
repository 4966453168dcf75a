"""Board packing and exact cover through SAT, with cross-checks and certificates.

>>> import polycover as pc
>>> pc.Puzzle(board="6x10", set="pentominoes").count(unique=True)
2339
>>> pc.Matrix([[1, 0, 1], [1, 1, 0], [0, 1, 0]]).solve().options
[0, 2]

Every answer has passed a verifier that shares no code with the search. Keywords have the names of
the `polycover` command's flags: see `Options`.
"""

from . import _native
from ._errors import Error, FileError, InputError, Rejected, SolverError, Stopped, TooLarge
from ._files import decode, parse, read, write
from ._keywords import Encoding, Limits, Options
from ._lab import Checked, Report, check, check_amo, check_counter, compare, generate
from ._matrix import Matrix
from ._model import Constraint, Formula, Item, Model, Option
from ._problem import Problem, counts
from ._progress import Progress
from ._puzzle import HoleFilling, Puzzle, smallest
from ._results import Audit, Card, Estimate, Hint, Placement, Smallest, Solution

__version__ = _native.VERSION
__all__ = [
    "Audit",
    "Card",
    "Checked",
    "Constraint",
    "Encoding",
    "Error",
    "Estimate",
    "FileError",
    "Formula",
    "Hint",
    "HoleFilling",
    "InputError",
    "Item",
    "Limits",
    "Matrix",
    "Model",
    "Option",
    "Options",
    "Placement",
    "Problem",
    "Progress",
    "Puzzle",
    "Rejected",
    "Report",
    "Smallest",
    "Solution",
    "SolverError",
    "Stopped",
    "TooLarge",
    "check",
    "check_amo",
    "check_counter",
    "compare",
    "counts",
    "decode",
    "generate",
    "parse",
    "read",
    "smallest",
    "write",
]

# Tracebacks and pickles then name each class as users import it.
for _class in map(globals().get, __all__):
    if isinstance(_class, type) and not issubclass(_class, tuple | dict):
        _class.__module__ = __name__
