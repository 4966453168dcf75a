"""Your own code beside ours: truth tables, cross-checks and races."""

from __future__ import annotations

import itertools
import json
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from . import _native
from ._arrays import is_list
from ._errors import InputError, Stopped, WrongType
from ._keywords import AtMostOne, Counter, Limits
from ._model import Model
from ._problem import Problem, several, wrap
from ._results import Solution

if TYPE_CHECKING:
    from typing_extensions import Unpack

Record = dict[str, Any]
Contender = str | Mapping[str, Any] | Callable[[Model], Any]
Contenders = Mapping[str, Contender] | Iterable[Contender]

_CHECK_COLUMNS = ("case", "name", "verdict", "status", "value", "bound", "count", "seconds", "note")


def generate(
    family: str = "obstacles",
    *,
    board: str = "10x10",
    piece: str | Iterable[str] = (),
    cells: int | None = None,
    density: float | None = None,
    moves: str = "rotate",
    goal: str = "pack",
    cases: int = 1,
    seed: int = 1,
) -> list[Problem]:
    """Seeded problems, the same as the command makes.

    The `family` is "obstacles", "planted", "mutilated", "square" or "fill", and `density` the share
    of blocked cells. Without a `piece`, each case has a random block of so many `cells`.
    """
    keywords = dict(locals())
    return [wrap(problem) for problem in _native.generate(keywords)]


def check_amo(encode: AtMostOne) -> None:
    """Holds an at-most-one encoding against its truth tables, and raises `Rejected` at a wrong row.

    `encode(lits, top)` gets two or more DIMACS literals. It returns or yields clauses that can be
    satisfied just when at most one is true, or gives a PySAT `CNF`. Its helper variables are those
    above `top`. Such a function can stand wherever `amo` takes a name.
    """
    _native.check_encoding(_function(encode), False)


def check_counter(encode: Counter) -> None:
    """Holds a counter against its truth tables, and raises `Rejected` at a wrong row.

    `encode(lits, weights, bound, top)` gives clauses as for `check_amo`, which say that the weights
    of the true literals add up to at most `bound`. It can stand wherever `counter` takes a name.
    """
    _native.check_encoding(_function(encode), True)


class Checked(list[Record]):
    """A record for each answer of `check`. Their `verdict` is "agree", "disagree" or "inconclusive".

    `counterexample` is the first problem on which answers disagree.
    """

    counterexample: Problem | None = None

    @property
    def verdict(self) -> str:
        """The worst of any case."""
        verdicts = {record["verdict"] for record in self}
        return next((it for it in ("disagree", "inconclusive") if it in verdicts), "agree")


def check(
    problems: Problem | Iterable[Problem] = (),
    contenders: Contenders = (),
    *,
    engine: str | Iterable[str] | None = None,
    random: int | None = None,
    seed: int = 1,
    count: bool = False,
    unique: bool | str = False,
    thorough: bool = False,
    **limits: Unpack[Limits],
) -> Checked:
    """Asks our engines and your `contenders` about each problem, and sees whether they agree.

    `contenders` is a list, or a dict by label. Each is an engine's name, a dict of `Options` such as
    `{"amo": my_encoding}`, or a function that gets a `Model`. That returns a best `Solution` or what
    `Model.decode` takes, and `None` if there is none; to give up it raises `TimeoutError`.

    `random` makes so many small problems of every kind, and varies the settings too. It ends soon
    after a disagreement, which it shrinks. `count` and `unique` compare counts, and `thorough` also
    hints and symmetric solutions. Each run has 10 seconds, unless `time_limit` is given.
    """
    cases = several(problems)
    if bool(cases) == (random is not None):
        raise InputError("give either problems or `random`")
    field = _field(contenders, cases)
    if engine is None and field:
        engine = [name for name in ["auto"] if name not in dict(field)]
    elif engine is None:
        engine = ["sat", "dlx", "frontier"] if count or unique else ["sat", "backtrack"]
    field = _field(engine.split(",") if isinstance(engine, str) else engine, cases) + field
    keywords: Record = {"random": random, "seed": seed, "count": count, "unique": unique}
    keywords |= {"thorough": thorough, "time_limit": 10, **limits}
    text, culprit = _native.check([case._native for case in cases], field, keywords)
    checked = Checked({key: row[key] for key in _CHECK_COLUMNS} for row in json.loads(text))
    for record in checked:
        record["count"] = record["count"] and int(record["count"])
    if culprit is not None:
        checked.counterexample = cases[culprit.place()[0] - 1] if cases else wrap(culprit)
    return checked


class Report(list[Record]):
    """A record for each run of `compare`. It prints as its summary, and draws its cactus plot.

    summary: a record for each configuration, the lowest PAR-2 first.
    pairs: a record for each two configurations, with wins, the ratio of their times, and a p-value.
    contradictions: sentences on answers that cannot all be right.
    notes: sentences on what weakens the summary.
    cactus, scatter: plots as SVG. The second is of the two `axes`, or of the best two.
    """

    summary: list[Record]
    pairs: list[Record]
    contradictions: list[str]
    notes: list[str]
    cactus: str
    scatter: str | None
    _table: str

    @property
    def runs(self) -> list[Record]:
        """The records as a plain list."""
        return list(self)

    def __repr__(self) -> str:
        lines = [f"CONTRADICTION: {line}" for line in self.contradictions]
        return "\n".join([*lines, self._table.rstrip(), *(f"note: {it}" for it in self.notes)])

    def _repr_svg_(self) -> str:
        return self.cactus


def compare(
    problems: Problem | Iterable[Problem] | Mapping[str, Problem],
    contenders: Contenders = (),
    *,
    vary: Mapping[str, Iterable[Any]] | None = None,
    time_limit: float = 10,
    repeats: int = 1,
    axes: tuple[str, str] | None = None,
) -> Report:
    """Times each contender on each problem, one run after another on one thread.

    `contenders` are as for `check`. `vary`, such as `{"amo": ["ladder", my_encoding]}`, makes one for
    each combination of its values, on top of each dict of options among them. A function of yours
    is waited for, and its run is unsolved if it took longer than `time_limit`.
    """
    cases = several(problems.values() if isinstance(problems, Mapping) else problems)
    labels = [f"{case.label or 'case'} {at}" for at, case in enumerate(cases, start=1)]
    labels = [str(key) for key in problems] if isinstance(problems, Mapping) else labels
    field = _varied(_field(contenders, cases), vary or {})
    if not cases or not field:
        raise InputError("a comparison needs problems, and `contenders` or `vary`")
    instances = [(label, case._native) for label, case in zip(labels, cases, strict=True)]
    keywords = {"time_limit": time_limit, "repeats": repeats, "axes": axes}
    (runs, summary, pairs), parts = json.loads(_native.compare(instances, field, keywords))
    report = Report(runs)
    vars(report).update(parts, summary=summary, pairs=pairs)
    return report


def _function(code: Any) -> Any:
    if not callable(code):
        raise WrongType(f"expected a function, not {code!r:.60}")
    return code


def _name(thing: Any) -> str:
    if isinstance(thing, Mapping):
        return " ".join(f"{key}={_name(value)}" for key, value in thing.items()) or "default"
    return str(getattr(thing, "__name__", thing))


def _field(contenders: Any, cases: list[Problem]) -> list[tuple[str, Any]]:
    """Each label, with keywords or with a function for the native side."""
    if not isinstance(contenders, Mapping):
        every = list(contenders) if is_list(contenders) else [contenders]
        if len(contenders := {_name(one): one for one in every}) < len(every):
            raise InputError("two contenders have one name; give a dict by label")
    field: list[tuple[str, Any]] = []
    for label, one in contenders.items():
        if isinstance(one, str | Mapping):
            field.append((str(label), {"engine": one} if isinstance(one, str) else dict(one)))
        else:
            field.append((str(label), _solver(_function(one), cases)))
    return field


def _varied(field: list[tuple[str, Any]], vary: Any) -> list[tuple[str, Any]]:
    if not isinstance(vary, Mapping) or not all(map(is_list, vary.values())):
        raise WrongType(f"`vary` must be a dict of lists, not {vary!r:.60}")
    if not vary:
        return field
    mixes = [dict(zip(vary, mix, strict=True)) for mix in itertools.product(*vary.values())]
    bases = [(label, one) for label, one in field if isinstance(one, dict)] or [("", {})]
    varied = [(f"{label} {_name(mix)}".strip(), one | mix) for label, one in bases for mix in mixes]
    return [(label, one) for label, one in field if not isinstance(one, dict)] + varied


def _solver(solve: Callable[[Model], Any], cases: list[Problem]) -> Callable[..., Any]:
    # The user's own problems still have their keys and items.
    known = {case: case for case in cases}

    def answer(native: _native.Problem) -> _native.Answer | None:
        problem = wrap(native)
        model = known.get(problem, problem).model()
        if (said := solve(model)) is None:
            return None
        solution = said if isinstance(said, Solution) else model.decode(said)
        # Only a run of ours that was stopped has a bound that it has not reached.
        if solution.status not in ("optimal", "infeasible") and "stats" in solution._record:
            raise Stopped
        return solution._answer

    answer.__name__ = _name(solve)
    return answer
