"""What questions are answered with."""

from __future__ import annotations

import json
from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _native
from ._arrays import need
from ._errors import InputError, in_keywords

if TYPE_CHECKING:
    from ._problem import Problem


class Placement(NamedTuple):
    """A piece where it lies, or an option of a matrix, which has no cells and no pose.

    `piece` is the index of its kind, and `cells` are (row, column) or (layer, row, column). `placed`
    says that the puzzle came with it. A cell `c` of its shape lies at
    `origin + matrix @ (c - first)`, where `first` is the shape's first cell.
    """

    name: str
    piece: int
    cells: tuple[tuple[int, ...], ...]
    orientation: int | None
    mirrored: bool | None
    matrix: tuple[tuple[int, ...], ...] | None
    origin: tuple[int, ...] | None
    placed: bool


def placement(record: dict[str, Any]) -> Placement:
    has_pose = "origin" in record
    return Placement(
        record["name"],
        record["piece"],
        tuple(map(tuple, record["cells"])),
        record.get("orientation"),
        record.get("mirrored"),
        tuple(map(tuple, record["matrix"])) if has_pose else None,
        tuple(record["origin"]) if has_pose else None,
        record.get("placed", False),
    )


class Solution:
    """A verified answer, or the lack of one, and how much is proved. It is true if it has one."""

    __slots__ = ("_answer", "_known", "_record", "problem")

    def __init__(
        self,
        problem: Problem,
        answer: _native.Answer | None,
        record: dict[str, Any],
        known: dict[bytes, Placement] | None = None,
    ) -> None:
        self.problem = problem
        self._answer = answer
        self._record = record
        # The solutions of a listing share their pieces, which are slow to make.
        self._known = {} if known is None else known

    @property
    def status(self) -> str:
        """ "optimal", as any tiling is; "infeasible"; or short of a proof, "feasible" or "unknown"."""
        return str(self._record["status"])

    @property
    def value(self) -> int | None:
        """The pieces, cells, values or costs that the goal counts. A tiling counts its pieces."""
        return None if self._answer is None else self._answer.value()

    @property
    def upper_bound(self) -> int | None:
        """No answer is worth more. A goal that minimises has a `lower_bound` in its place."""
        return None if self.problem.minimises else self._bound("upper_bound")

    @property
    def lower_bound(self) -> int | None:
        """Under the goals "fewest" and "cost", no answer has a lower value."""
        return self._bound("lower_bound") if self.problem.minimises else None

    def _bound(self, name: str) -> int | None:
        return self.value if self.status == "optimal" else self._record.get(name)

    @property
    def pieces(self) -> list[Placement]:
        """The pieces in the order of their first cells, or the options of a matrix."""
        marks = [] if self._answer is None else self._answer.marks()
        try:
            return [self._known[mark] for mark in marks]
        except KeyError:
            pieces = [placement(piece) for piece in self._piece_records()]
            self._known.update(zip(marks, pieces, strict=True))
            return pieces

    def _piece_records(self) -> Any:
        return [] if self._answer is None else json.loads(self._answer.pieces())

    @property
    def options(self) -> list[Any]:
        """Of a matrix: the keys of the chosen options, or else their rows from 0, in order."""
        keys: list[Hashable] | None = self.problem._keys
        rows = [] if self._answer is None else self._answer.rows()
        return rows if keys is None else [keys[row] for row in rows]

    @property
    def engine(self) -> str | None:
        """The method that found the answer."""
        return self._record.get("engine")

    @property
    def proof(self) -> str | None:
        """What the bound rests on. "solver" is the unchecked word of code that is not ours."""
        return self._record.get("proof")

    @property
    def reason(self) -> str | None:
        """A simple reason why nothing better exists, if there is one."""
        return self._record.get("reason")

    @property
    def stats(self) -> dict[str, Any]:
        """Times, SAT calls and the size of the formulas."""
        return dict(self._record.get("stats", {}))

    @property
    def notes(self) -> list[str]:
        """What could mislead, such as pieces that were never flipped, or a partial certificate."""
        return list(self._record.get("notes", ()))

    def to_dict(self) -> dict[str, Any]:
        """The record that the command prints with `--json`."""
        own = {"value": self.value, "upper_bound": self.upper_bound}
        return self._record | own | {"pieces": self._piece_records()}

    def to_numpy(self) -> Any:
        """The board, with each cell's index in `pieces`, -1 if it is empty, and -2 if blocked."""
        native = self.problem._native
        if native.kind() == "matrix":
            raise InputError("a matrix has no board; its solution has `options`")
        owners = need("numpy", "to_numpy()").frombuffer(native.owners(self._answer), dtype="int32")
        return owners.reshape(native.shape()).astype(int)

    def to_svg(self) -> str:
        """A picture of the answer, or without one of the problem."""
        if self._answer is None:
            return self.problem._native.svg(self._summary())
        return self._answer.svg(self._summary())

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def _summary(self) -> str:
        bound = self.lower_bound if self.problem.minimises else self.upper_bound
        words = [self.status] + [f"value {self.value}"] * bool(self)
        return ", ".join(words + [f"bound {bound}"] * (bound not in (None, self.value)))

    def __bool__(self) -> bool:
        return self._answer is not None

    def __repr__(self) -> str:
        return f"<Solution: {self._summary()}>"

    def __str__(self) -> str:
        drawing = self.reason if self._answer is None else self._answer.text().rstrip("\n")
        notes = (f"note: {note}" for note in self.notes)
        return "\n".join(filter(None, [self._summary(), drawing, *notes]))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Solution):
            return NotImplemented
        is_alike = bool(self) == bool(other) and (bool(self) or self.status == other.status)
        return is_alike and self.pieces == other.pieces and self.problem == other.problem

    def __hash__(self) -> int:
        return hash(tuple(self.pieces))

    def __reduce__(self) -> tuple[Any, ...]:
        pieces = None if self._answer is None else self._answer.pieces()
        return verified_again, (self.problem, pieces, self._record)


def verified_again(problem: Problem, pieces: str | None, record: dict[str, Any]) -> Solution:
    return Solution(problem, None if pieces is None else problem._native.answer(pieces), record)


def solved(problem: Problem, result: tuple[_native.Answer | None, str, list[str]]) -> Solution:
    answer, text, notes = result
    record = json.loads(text)
    if notes:
        record["notes"] = [in_keywords(note) for note in notes]
    return Solution(problem, answer, record)


def found(problem: Problem, answer: _native.Answer, is_best: bool = False) -> Solution:
    """An answer that comes without a bound."""
    return Solution(problem, answer, _standing(problem, is_best))


def _standing(problem: Problem, is_best: bool) -> dict[str, Any]:
    return {"status": "optimal" if is_best or problem.goal == "tile" else "feasible"}


def listed(problem: Problem, listing: _native.Listing, is_best: bool) -> Iterator[Solution]:
    record = _standing(problem, is_best)
    known: dict[bytes, Placement] = {}
    try:
        while batch := listing.take():
            for answer in batch:
                yield Solution(problem, answer, record, known)
    finally:
        # A traceback would keep the search alive.
        del listing


class Hint(NamedTuple):
    """A `piece` to place next, and a `picture` of it among those already placed.

    `hint` is "forced" if every solution has the piece, "possible" if no piece is in all, and
    "unsettled" if the run was stopped between those. Without a piece it is "solved", "infeasible",
    perhaps for a `reason`, or "unknown".
    """

    hint: str
    piece: Placement | None
    reason: str | None
    picture: Solution | None

    def _repr_svg_(self) -> str | None:
        answer = None if self.picture is None else self.picture._answer
        return None if answer is None else answer.svg(self.hint)


class Card(NamedTuple):
    """A `puzzle` and its only `solution`. Its `grade` goes by the `dead_ends` of a plain search."""

    puzzle: Problem
    solution: Solution
    grade: str
    dead_ends: int

    def _repr_svg_(self) -> str:
        return self.puzzle.to_svg()


class Estimate(NamedTuple):
    """A guess at a count and at its time, each with a standard error. It proves nothing.

    Where counting was as quick as sampling, `exact` has the count.
    """

    estimated_count: float
    estimated_count_error: float
    estimated_seconds: float
    estimated_seconds_error: float
    exact: int | None


class Smallest(NamedTuple):
    """The first `board` that works, such as "5x10", with its `solution`.

    `status` is "optimal" if all smaller ones were `refuted`, and "feasible" if some are `undecided`.
    Without a board it is "infeasible", or "unknown" with `none_up_to_area`.
    """

    status: str
    board: str | None
    solution: Solution | None
    refuted: int
    undecided: list[str]
    none_up_to_area: int | None

    def _repr_svg_(self) -> str | None:
        return None if self.solution is None else self.solution.to_svg()


class Audit(NamedTuple):
    """What a certificate proves, what was `checked` for that, and what is still `trusted`."""

    status: str
    value: int | None
    upper_bound: int | None
    lower_bound: int | None
    checked: list[str]
    trusted: list[str]
