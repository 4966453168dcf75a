"""A problem as items and options, for constraints and for other solvers."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _native
from ._arrays import is_list, need, whole_number
from ._errors import InputError, Rejected, WrongType, whole
from ._keywords import Encoding, Limits, Options
from ._results import Solution, found, listed, solved

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._problem import Problem

# How far an integer solver's values may be from 0 and 1.
_TOLERANCE = 1e-4


class Item(NamedTuple):
    """What options compete for, such as a cell. From `min` to `max` of its `options` are chosen."""

    name: Hashable
    min: int
    max: int
    options: list[int]


class Option(NamedTuple):
    """A way to place a piece, with the indices of its `items` and what it adds to the `value`.

    `piece` is the index of its kind, and `name` that kind's. In a matrix, `name` is its key or row.
    """

    name: Hashable
    piece: int
    cells: tuple[tuple[int, ...], ...]
    items: list[int]
    value: int


class Constraint(NamedTuple):
    """The `factors` of those `options` that are chosen add up to between `min` and `max`."""

    options: list[int]
    factors: list[int]
    min: int
    max: int


class Formula:
    """`clauses` of DIMACS literals over `nv` variables, as PySAT has them. It iterates over those."""

    def __init__(self, clauses: list[list[int]], nv: int) -> None:
        self.clauses, self.nv = clauses, nv

    def __iter__(self) -> Iterator[list[int]]:
        return iter(self.clauses)

    def __len__(self) -> int:
        return len(self.clauses)

    def __repr__(self) -> str:
        return f"<Formula: {self.nv} variables, {len(self.clauses)} clauses>"


class Model:
    """A problem as exact cover, with constraints of your own. Make one with `Problem.model`.

    Options are numbered from 0, a matrix's in the order of its rows. Option i is the variable i + 1
    of each formula. Every answer is verified against the problem and the added constraints.
    """

    def __init__(self, problem: Problem, **limits: Unpack[Limits]) -> None:
        self.problem = problem
        self._added: list[tuple[str, int, list[tuple[int, bool]]]] = []
        self._native = _native.Model(problem._native, [], dict(limits))
        self._size = self._native.size()

    @cached_property
    def _native(self) -> _native.Model:
        return _native.Model(self.problem._native, self._added, {})

    def __getstate__(self) -> dict[str, Any]:
        return {"problem": self.problem, "_added": list(self._added), "_size": self._size}

    def __repr__(self) -> str:
        return f"<Model of {self.problem!r}: {self._size} options>"

    @cached_property
    def items(self) -> list[Item]:
        """The items. A matrix's coloured ones are not among them, but `constraints` has all."""
        words = self.problem._native.item_names()
        own = dict(zip(words, getattr(self.problem, "items", ()), strict=True))
        rows = self._native.items()
        return [Item(own.get(name, name), low, high, users) for name, low, high, users in rows]

    @cached_property
    def options(self) -> list[Option]:
        """The options."""
        native = self.problem._native
        names: list[Any] = native.piece_names()
        if native.kind() == "matrix":
            keys = self.problem._keys
            names = [row if keys is None else keys[row] for row, _ in native.rows()]
        options = [
            Option(names[at] if names else str(at + 1), at, tuple(map(tuple, cells)), [], value)
            for at, value, cells in self._native.options()
        ]
        for index, item in enumerate(self.items):
            for option in item.options:
                options[option].items.append(index)
        return options

    @property
    def values(self) -> list[int]:
        """What each option adds to the value, of which less is better if `problem.minimises`."""
        return [option.value for option in self.options]

    @property
    def constraints(self) -> list[Constraint]:
        """All that an answer obeys, as linear rows: the items, what was added, and the colours."""
        return [Constraint._make(row) for row in self._native.inequalities()]

    def to_scipy(self) -> tuple[Any, Any, Any]:
        """`constraints` as a sparse matrix, a column for each option, and its least and most sums.

        That is what SciPy's `LinearConstraint` takes.
        """
        sparse, numpy = need("scipy.sparse", "to_scipy()"), need("numpy", "to_scipy()")
        rows = self.constraints
        columns = [option for row in rows for option in row.options]
        factors = numpy.array([factor for row in rows for factor in row.factors], dtype=int)
        starts = numpy.cumsum([0] + [len(row.options) for row in rows])
        matrix = sparse.csr_array((factors, columns, starts), shape=(len(rows), self._size))
        matrix.sum_duplicates()
        return matrix, numpy.array([it.min for it in rows]), numpy.array([it.max for it in rows])

    def covering(self, *cell: int | tuple[int, ...]) -> list[int]:
        """The options that cover a cell, given as (row, column) or (layer, row, column)."""
        place: Any = cell[0] if len(cell) == 1 and is_list(cell[0]) else cell
        place, shape = tuple(whole_number(at, "a coordinate") for at in place), self.problem.shape
        if self.problem._native.kind() == "matrix":
            raise InputError("a matrix has no cells; each of `items` lists its options")
        if len(place) != len(shape) or any(map(operator.ge, place, shape)):
            raise InputError(f"cell {place} is not on a board of the shape {shape}")
        return self.select(lambda option: place in option.cells)

    def select(self, test: Callable[[Option], object]) -> list[int]:
        """The options that `test` holds for."""
        return [index for index, option in enumerate(self.options) if test(option)]

    def find(self, solution: Solution) -> list[int]:
        """The options that make up a solution."""
        if not isinstance(solution, Solution) or solution.problem != self.problem:
            raise InputError("expected a solution of this model's problem")
        # In hole filling, the cells alone tell an option.
        has_kinds = self.problem._native.kind() != "holes"
        chosen = {(has_kinds and piece.piece, piece.cells) for piece in solution.pieces}
        return self.select(lambda option: (has_kinds and option.piece, option.cells) in chosen)

    def require(self, options: int | Iterable[int]) -> None:
        """Every answer has all of these options."""
        among = self._among(options)
        self.at_least(len(among), among)

    def forbid(self, options: int | Iterable[int]) -> None:
        """No answer has any of these options."""
        self.at_most(0, self._among(options))

    def at_least(self, least: int, options: Iterable[int]) -> None:
        """Every answer has at least so many of these options."""
        self._add("at_least", least, [(option, True) for option in self._among(options)])

    def at_most(self, most: int, options: Iterable[int]) -> None:
        """Every answer has at most so many of these options."""
        self._add("at_most", most, [(option, True) for option in self._among(options)])

    def add_clause(self, literals: Iterable[int]) -> None:
        """Every answer satisfies this clause: i + 1 says that it has option i, and -(i + 1) not."""
        clause = [(abs(literal) - 1, literal > 0) for literal in _integers(literals)]
        if any(not 0 <= option < self._size for option, _ in clause):
            raise InputError(f"literals are from 1 to {self._size}, or the negatives of those")
        self._add("add_clause", 0, clause)

    def start_from(self, answer: Solution | Iterable[int]) -> None:
        """Gives `solve` a solution or its options, so that none worse comes back."""
        options = self.find(answer) if isinstance(answer, Solution) else self._among(answer)
        self.verify(options)
        self._added = [added for added in self._added if added[0] != "start_from"]
        self._add("start_from", 0, [(option, True) for option in options])

    def _among(self, options: Any) -> list[int]:
        among = sorted(set(_integers(options if isinstance(options, Iterable) else [options])))
        for option in among[:1] + among[-1:]:
            if not 0 <= option < self._size:
                raise InputError(f"there is no option {option}; the model has {self._size}, from 0")
        return among

    def _add(self, kind: str, bound: int, options: list[tuple[int, bool]]) -> None:
        self._added.append((kind, whole_number(bound, "the bound"), options))
        vars(self).pop("_native", None)

    def solve(self, **options: Unpack[Options]) -> Solution:
        """`Problem.solve` under the added constraints."""
        return solved(self.problem, self._native.solve(dict(options)))

    def count(self, *, limit: int | None = None, **options: Unpack[Options]) -> int:
        """`Problem.count` under the added constraints."""
        if limit is not None:
            return sum(1 for _ in self.solutions(limit=limit, **options))
        return whole(self._native.count(dict(options)))

    def solutions(
        self, *, limit: int | None = None, **options: Unpack[Options]
    ) -> Iterator[Solution]:
        """`Problem.solutions` under the constraints that have been added so far."""
        return listed(self.problem, self._native.solutions({"limit": limit, **options}), True)

    def formula(
        self,
        at_least: int | None = None,
        *,
        at_most: int | None = None,
        **encoding: Unpack[Encoding],
    ) -> Formula:
        """Clauses whose models are the answers worth `at_least`, or that cost `at_most`.

        It loses no answer, so clauses of your own can be added.
        """
        return Formula(
            *self._native.formula({"at_least": at_least, "at_most": at_most, **encoding})
        )

    def decode(self, assignment: Iterable[float] | None) -> Solution:
        """The verified solution that a solver's model makes, or else `Rejected`.

        It takes DIMACS literals, as PySAT gives them, or a 0 or 1 for each option, as CP-SAT and
        SciPy do. Variables past the options are ignored.
        """
        if assignment is None:
            raise Rejected("there is no model to decode: the solver has found none")
        if not is_list(assignment):
            raise WrongType(f"expected a list of literals or of 0 and 1, not {assignment!r:.60}")
        numbers = [_rounded(value) for value in assignment]
        if set(numbers) <= {0, 1} and len(numbers) >= self._size:
            return self.verify(at for at, is_one in enumerate(numbers[: self._size]) if is_one)
        literals = set(numbers[:-1] if numbers[-1:] == [0] else numbers)
        if 0 in literals or len(numbers) > len(literals) + 1:
            raise InputError(
                f"expected literals, or a 0 or 1 for each of the {self._size} options; for the "
                "numbers of the chosen options, use `verify`"
            )
        if both := [literal for literal in literals if literal > 0 and -literal in literals]:
            raise Rejected(f"variable {both[0]} is both true and false")
        return self.verify(literal - 1 for literal in literals if 0 < literal <= self._size)

    def verify(self, options: Iterable[int]) -> Solution:
        """The verified solution that these options make, or else `Rejected`."""
        return found(self.problem, self._native.answer(self._among(options)))


def _integers(numbers: Any) -> list[int]:
    try:
        every = list(numbers)
        if not any(isinstance(number, bool) for number in every):
            return [operator.index(number) for number in every]
    except TypeError:
        pass
    raise WrongType(f"expected a list of whole numbers, not {numbers!r:.60}")


def _rounded(value: Any) -> int:
    try:
        if not isinstance(value, str) and abs(float(value) - round(float(value))) <= _TOLERANCE:
            return round(float(value))
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"a model holds whole numbers, not {value!r:.60}")
