"""The questions that can be asked of any problem."""

from __future__ import annotations

import json
import sys
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, overload

from . import _native
from ._errors import InputError, WrongType, whole
from ._keywords import Asked, Counted, Encoding, Limits, Path
from ._model import Model
from ._results import Audit, Estimate, Hint, Solution, found, listed, placement, solved

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Problem:
    """A `Puzzle`, a `Matrix` or a `HoleFilling`. It never changes, so threads can share it.

    Its solutions are the tilings, or under another `goal` the best answers. With `at_least` they
    are all answers worth that much, and with `at_most` all tilings within so many pieces or that
    cost. `symmetric` keeps those with a "half-turn", "quarter-turn" or "mirror" symmetry. `unique`
    takes turned and mirrored copies as one, or with "rotations" only turned ones. Each question
    takes those of these keywords that suit it, and all `Options`.
    """

    _native: _native.Problem
    _kinds: ClassVar[dict[str, type[Problem]]] = {}

    def __init__(self) -> None:
        raise WrongType("make a Puzzle, a Matrix or a HoleFilling")

    @cached_property
    def _keys(self) -> list[Hashable] | None:
        raise AttributeError("only the solution of a matrix has `options`; this one has `pieces`")

    @property
    def goal(self) -> str:
        """What is asked: "tile", "fewest", "cost", or the most of "pack", "cells" or "value"."""
        return self._native.goal()

    @property
    def minimises(self) -> bool:
        """Whether a lower value is better."""
        return self.goal in ("fewest", "cost")

    @cached_property
    def shape(self) -> tuple[int, ...]:
        """The sides of the board, or the rows and columns of a matrix."""
        return tuple(self._native.shape())

    @property
    def case(self) -> int:
        """Its place in its file or family, from 1. Its certificate is kept under that number."""
        return self._native.place()[0]

    @property
    def label(self) -> str | None:
        """Its title, its N, or the names that it leaves open."""
        return self._native.place()[1]

    def solve(
        self,
        *,
        certificate: Path | None = None,
        state: Path | None = None,
        shard: str | None = None,
        **options: Unpack[Asked],
    ) -> Solution:
        """The best answer, or a tiling. At the time limit, the best so far and a bound.

        `certificate` is a folder for a proof, which `verify` checks. With a `state` folder, the
        refutation is cut into cubes and each one's proof is kept. A `shard` such as "1/4" does only
        its share of them, and raises `Stopped` if it does not get through.
        """
        asked = _given(options, certificate=certificate, state=state, shard=shard)
        return solved(self, _native.solve(self._native, asked))

    @overload
    def count(
        self, *, state: Path | None = None, shard: None = None, **options: Unpack[Counted]
    ) -> int: ...

    @overload
    def count(self, *, state: Path, shard: str, **options: Unpack[Counted]) -> None: ...

    def count(self, **options: Any) -> int | None:
        """The exact number of solutions. A count that is stopped raises `Stopped`.

        It ends at `limit`, so 2 asks whether a solution is unique. `state` is a folder that keeps
        finished work. A `shard` such as "1/4" does only its share into that, and gives `None`.
        """
        number = whole(_native.count([self._native], options)[0])
        return number if options.get("shard") is None else None

    def estimate(self, *, unique: bool | str = False, **options: Unpack[Asked]) -> Estimate:
        """Predicts `count` and its time, from a few seconds of samples."""
        count, text = _native.estimate(self._native, _given(options, unique=unique))
        record = json.loads(text)
        if count is None:
            return Estimate._make(map(record.get, Estimate._fields))
        exact = whole(count)
        return Estimate(float(min(exact, sys.float_info.max)), 0.0, record["seconds"], 0.0, exact)

    def solutions(
        self, *, random: int | None = None, seed: int | None = None, **options: Unpack[Counted]
    ) -> Iterator[Solution]:
        """The solutions that `count` counts, up to `limit`, found as they are asked for.

        With `random`, so many independent and uniform draws, the same for the same `seed`. Dropping
        the iterator ends the search. The time limit runs from the first request, and ends the
        iteration with `Stopped`.
        """
        asked = _given(options, random=random, seed=seed)
        is_best = asked.get("at_least") is None and asked.get("at_most") is None
        return listed(self, _native.solutions(self._native, asked), is_best)

    def hint(self, **options: Unpack[Asked]) -> Hint:
        """A piece that every solution has, or else one that some solution has."""
        text, answer = _native.hint(self._native, dict(options))
        record = json.loads(text)
        piece = record["piece"] and placement(record["piece"])
        picture = None if answer is None else found(wrap(answer.problem()), answer)
        return Hint(record["hint"], piece, record.get("reason"), picture)

    def verify(self, certificate: Path, **limits: Unpack[Limits]) -> Audit:
        """Checks the proof that `solve` wrote to this folder, or raises `Rejected`."""
        record = json.loads(_native.verify(self._native, as_path(certificate), dict(limits)))
        return Audit._make(map(record.get, Audit._fields))

    def export(
        self,
        to: str = "dimacs",
        output: Path | None = None,
        *,
        at_least: int | str | None = None,
        at_most: int | str | None = None,
        shuffle: int | None = None,
        explain: bool = False,
        ind: bool = False,
        cubes: int | None = None,
        shard: str | None = None,
        **encoding: Unpack[Encoding],
    ) -> str:
        """A formula as text: "dimacs", "icnf", "wcnf", "opb", "lp", "dlx", "json" and others.

        With an `output` path, the text goes there and the result is empty. `at_least` may also be
        "optimum" or "optimum+1", and `at_most` "optimum" or "optimum-1". `decode` takes a solver's
        answer back.
        """
        asked = _given(encoding, to=to, shuffle=shuffle, explain=explain, ind=ind, cubes=cubes)
        asked, margin = _given(asked, shard=shard, at_least=at_least, at_most=at_most), None
        for name, beyond in (("at_least", "optimum+1"), ("at_most", "optimum-1")):
            if isinstance(word := asked.get(name), str):
                if word not in ("optimum", beyond):
                    raise InputError(f"`{name}` is a number, 'optimum' or {beyond!r}, not {word!r}")
                asked[name], margin = 0, int(word == beyond)
        path = None if output is None else as_path(output)
        return _native.export(self._native, path, margin, asked) or ""

    def model(self, **limits: Unpack[Limits]) -> Model:
        """Its items and options, to constrain, to encode, or to give to another solver."""
        return Model(self, **limits)

    def to_svg(self) -> str:
        """A picture of the board and the pieces, or of the first options of a matrix."""
        return self._native.svg(self.label or "")

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __repr__(self) -> str:
        label = "" if self.label is None else f" {self.label!r}"
        return f"<{type(self).__name__}{label}: {'x'.join(map(str, self.shape))}, goal {self.goal}>"

    def __eq__(self, other: object) -> bool:
        return self._native == other._native if isinstance(other, Problem) else NotImplemented

    def __hash__(self) -> int:
        return hash((*self._native.shape(), self.goal, self._native.owners(None)))


def wrap(native: _native.Problem) -> Any:
    problem = object.__new__(Problem._kinds[native.kind()])
    problem._native = native
    return problem


def as_path(path: Path) -> Path:
    if not isinstance(path, str) and not hasattr(path, "__fspath__"):
        raise WrongType(f"expected a path, not {path!r:.60}")
    return path


def several(problems: Problem | Iterable[Problem]) -> list[Problem]:
    every = list(problems) if isinstance(problems, Iterable) else [problems]
    if not all(isinstance(problem, Problem) for problem in every):
        raise WrongType(f"expected problems, such as those of `read`, not {problems!r:.60}")
    return every


def _given(options: Any, **more: object) -> dict[str, Any]:
    return {**options, **{name: value for name, value in more.items() if value is not None}}


def counts(problems: Iterable[Problem], **options: Any) -> list[int]:
    """`Problem.count` for each, with the time limit for each.

    For a `Puzzle.family` of boards such as "4xN", one sweep gives all the longer ones.
    """
    natives = [problem._native for problem in several(problems)]
    numbers = [whole(count) for count in _native.count(natives, options)]
    return numbers if options.get("shard") is None else []
