"""Exact cover without geometry."""

from __future__ import annotations

import warnings
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from typing import Any

from . import _native
from ._arrays import is_list, ones_of, whole_number
from ._errors import InputError, TooLarge, WrongType
from ._problem import Problem

_ANY_NUMBER = 2**32 - 1
_GREATEST = {"values": 10**6, "costs": 10**9}
_MAX_COLUMNS = 16_000_000
_Amounts = Iterable[float] | Mapping[Any, float] | None
_Multiplicities = Mapping[Any, int | range | tuple[int, int | None]] | None


class Matrix(Problem):
    """Choose rows so that each column has a 1 in exactly one of them.

    rows: lists of 0 and 1, a NumPy array, a SciPy sparse matrix, or a pandas frame, whose labels
        then name the options and items.
    secondary: the columns that may also stay uncovered.
    multiplicities: for other columns, how often they are covered: a number, or (least, most).
    values, costs: a whole number for each row. The goal is the greatest value or the least cost.
    goal: "fewest" asks for the fewest rows, and "tile" for any solution.

    A row that covers no primary column is never chosen, and gives a warning.
    """

    def __init__(
        self,
        rows: Any,
        *,
        secondary: Iterable[Hashable] = (),
        multiplicities: _Multiplicities = None,
        values: _Amounts = None,
        costs: _Amounts = None,
        goal: str | None = None,
    ) -> None:
        if isinstance(rows, Mapping) and not hasattr(rows, "tocsr"):
            raise WrongType("for options that list their items, use `Matrix.from_options`")
        shape, ones = ones_of(rows, "the matrix")
        if len(shape) != 2:
            raise InputError(f"the matrix must have 2 dimensions, but has the shape {shape}")
        if shape[1] > _MAX_COLUMNS:
            raise TooLarge(f"the matrix is past the limit of {_MAX_COLUMNS} columns")
        is_frame = hasattr(rows, "columns") and hasattr(rows, "index")
        self.items = list(rows.columns if is_frame else range(shape[1]))
        self._keys = list(rows.index) if is_frame else None
        secondary = _listed(secondary, "secondary")
        named = secondary or multiplicities
        columns = {item: at for at, item in enumerate(self.items)} if named else {}
        ranges = _ranges(columns, secondary, multiplicities)
        self._build(_native.Options.of_ones(ones, *shape), ranges, values, costs, goal)

    @classmethod
    def from_options(
        cls,
        options: Iterable[Iterable[Hashable]] | Mapping[Any, Iterable[Hashable]],
        *,
        primary: Iterable[Hashable] | None = None,
        secondary: Iterable[Hashable] = (),
        multiplicities: _Multiplicities = None,
        values: _Amounts = None,
        costs: _Amounts = None,
        goal: str | None = None,
    ) -> Matrix:
        """From a list of options, or a dict of them by their keys. Each lists any hashable items.

        An option may also be a dict from its items to their colours or `None`. Options can share a
        `secondary` item only in one colour. All other items are primary; `primary` lists them,
        which matters if one is in no option. `values` and `costs` may be dicts by key. The rest is
        as for `Matrix`.

        >>> rooms = {"Ada": {"talk": None, "hall": "am"}, "Bo": {"demo": None, "hall": "am"}}
        >>> Matrix.from_options(rooms, secondary=["hall"]).solve().options
        ['Ada', 'Bo']
        """
        if not is_list(options) and not isinstance(options, Mapping):
            raise WrongType(f"the options must be a list or a dict, not {options!r:.60}")
        matrix, secondary = object.__new__(cls), _listed(secondary, "secondary")
        declared = [] if primary is None else _listed(primary, "primary")
        if both := set(declared).intersection(secondary):
            raise InputError(f"item {both.pop()!r} is both primary and secondary")
        names = dict.fromkeys([*declared, *_mapping(multiplicities), *secondary])
        items = {item: at for at, item in enumerate(names)}
        matrix._keys = list(options) if isinstance(options, Mapping) else None
        every = options.values() if isinstance(options, Mapping) else options
        flat = _native.Options.of_items(every, items)
        matrix.items = list(items)
        if primary is not None and len(items) > len(names):
            raise InputError(f"item {matrix.items[len(names)]!r} is neither primary nor secondary")
        for item in matrix.items[len(names) :] if secondary else ():
            if isinstance(item, str) and ":" in item and (name := item.split(":")[0]) in secondary:
                advice = f"write the option as a dict such as {{{name!r}: colour}}"
                raise InputError(f"{item!r} looks like a colour; {advice}, or list it in `primary`")
        matrix._build(flat, _ranges(items, secondary, multiplicities), values, costs, goal)
        return matrix

    def _build(
        self,
        options: _native.Options,
        ranges: dict[int, tuple[int, int] | None],
        values: _Amounts,
        costs: _Amounts,
        goal: str | None,
    ) -> None:
        keys = range(options.size()) if self._keys is None else self._keys
        amounts = {"values": _each(values, keys, "values"), "costs": _each(costs, keys, "costs")}
        keywords = amounts | {"goal": goal}
        self._native, dropped = options.problem(self.items, ranges, self._keys, keywords)
        self.shape = len(keys), len(self.items)
        if dropped:
            first, more = keys[dropped[0]], f" ({len(dropped)} are so)" * (len(dropped) > 1)
            message = f"option {first!r} has no primary item, and is never chosen{more}"
            warnings.warn(message, stacklevel=3)

    @cached_property
    def items(self) -> list[Hashable]:
        """The items, or the columns."""
        return list(self._native.item_names())

    @cached_property
    def _keys(self) -> list[Hashable] | None:
        keys: list[Hashable] = list(range(self.shape[0]))
        for row, name in self._native.rows():
            keys[row] = row if name in (None, str(row)) else name
        return keys


Problem._kinds["matrix"] = Matrix


def _listed(items: Iterable[Hashable] | None, noun: str) -> list[Hashable]:
    try:
        if items is None or is_list(items) or isinstance(items, Mapping):
            every = [] if items is None else list(items)
            hash(tuple(every))
            return every
    except TypeError:
        pass
    raise WrongType(f"`{noun}` must be a list of hashable items, not {items!r:.60}")


def _mapping(multiplicities: _Multiplicities) -> Mapping[Any, Any]:
    if multiplicities is not None and not isinstance(multiplicities, Mapping):
        raise WrongType(f"`multiplicities` must be a dict by item, not {multiplicities!r:.60}")
    return multiplicities or {}


def _ranges(
    items: Mapping[Hashable, int], secondary: list[Hashable], multiplicities: _Multiplicities
) -> dict[int, tuple[int, int] | None]:
    """How often the items that are not used just once are, by their index."""
    is_mask = secondary and all(type(item).__name__.startswith("bool") for item in secondary)
    if is_mask and not any(type(item) is bool for item in items):
        raise WrongType("`secondary` must list the columns, and is no mask of them")
    ranges: dict[Hashable, tuple[int, int] | None] = dict.fromkeys(secondary)
    for item, uses in _mapping(multiplicities).items():
        if item in ranges:
            raise InputError(f"secondary item {item!r} cannot have a multiplicity")
        if isinstance(uses, range) and uses.step == 1:
            uses = uses.start, uses.stop - 1
        least, most = uses if isinstance(uses, tuple | list) and len(uses) == 2 else (uses, uses)
        noun, most = f"the multiplicity of {item!r}", _ANY_NUMBER if most is None else most
        ranges[item] = whole_number(least, noun), whole_number(most, noun)
    if unknown := [item for item in ranges if item not in items]:
        raise InputError(f"the matrix has no column {unknown[0]!r}")
    return {items[item]: uses for item, uses in ranges.items()}


def _each(amounts: Any, keys: range | list[Hashable], noun: str) -> list[int] | None:
    """An amount for each option. One that a dict leaves out is 0."""
    if amounts is None:
        return None
    if hasattr(amounts, "to_dict") and set(amounts.keys()) == set(keys) and amounts.index.is_unique:
        amounts = amounts.to_dict()
    if isinstance(amounts, Mapping):
        if unknown := amounts.keys() - set(keys):
            raise InputError(f"`{noun}` has the key {unknown.pop()!r}, but no option has")
        amounts = [amounts.get(key, 0) for key in keys]
    if not is_list(amounts):
        raise WrongType(f"`{noun}` must be a list or a dict, not {amounts!r:.60}")
    every = amounts.tolist() if hasattr(amounts, "tolist") else list(amounts)
    if len(every) != len(keys):
        raise InputError(f"there are {len(keys)} options, but {len(every)} {noun}")
    return [whole_number(amount, f"each of `{noun}`", _GREATEST[noun]) for amount in every]
