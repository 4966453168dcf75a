"""The keywords that many calls share. Each is the flag of its name, and `None` leaves it out."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypedDict

from ._progress import Progress

Path = str | os.PathLike[str]
AtMostOne = Callable[[list[int], int], Any]
Counter = Callable[[list[int], list[int], int, int], Any]


class Limits(TypedDict, total=False):
    """The resources of a call.

    time_limit: in seconds.
    threads: the default is every core.
    memory_limit: what the call may add to the process, in bytes or as "2G".
    progress: gets a `Progress` ten times a second, and at the end. Its exception ends the call.
    verbose: shows each turn of a method on `sys.stderr`.
    """

    time_limit: float | None
    threads: int | None
    memory_limit: int | str | None
    progress: Callable[[Progress], object] | None
    verbose: bool


class Encoding(Limits, total=False):
    """`Limits`, and what shapes a formula.

    amo: a name such as "ladder", or a function as for `check_amo`.
    counter: a name such as "totalizer", or a function as for `check_counter`.
    over: what the counter counts: "placements", "anchors" or "holes".
    plain: the textbook formula, without any shortcut.
    with_, without: names of shortcuts to switch on, and of shortcuts or methods to switch off.
    """

    amo: str | AtMostOne | None
    counter: str | Counter | None
    over: str | None
    plain: bool
    with_: str | Iterable[str]
    without: str | Iterable[str]


class Options(Encoding, total=False):
    """`Limits`, `Encoding`, and how to solve.

    engine: "auto", "sat", "dlx", "frontier" or "backtrack".
    solver: in place of varisat, a command, or a class such as PySAT's `Cadical153`. No limit can
        stop a class within a call.
    via: the format that the command reads.
    solver_lib: in place of varisat, an IPASIR library.
    search, fresh, shuffle: the order of bounds; a new solver for each; a seed that permutes.
    no_cross_check: keeps the reference from confirming a small result.
    """

    engine: str | None
    solver: str | Sequence[str] | Callable[[], Any] | None
    via: str | None
    solver_lib: Path | None
    search: str | None
    fresh: bool
    shuffle: int | None
    no_cross_check: bool


class Asked(Options, total=False):
    """`Options`, and which solutions are asked for, as `Problem` explains."""

    symmetric: str | None
    at_least: int | None
    at_most: int | None


class Counted(Asked, total=False):
    unique: bool | str
    limit: int | None
