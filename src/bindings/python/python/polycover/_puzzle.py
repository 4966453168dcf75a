"""Problems on boards. Their keys are spelt as a JSON file, which the library reads."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from . import _native
from ._arrays import depth, drawing, is_array, is_list
from ._errors import InputError, WrongType
from ._files import spelt_sizes
from ._keywords import Options
from ._problem import Problem, several, wrap
from ._results import Card, Smallest, found

if TYPE_CHECKING:
    from typing_extensions import Unpack

_PIECE_KEYS = {"shape", "layers", "cells", "name"}
_VERSION = 3


class Puzzle(Problem):
    """Pieces to place on a board, by the keys of a puzzle file and with its defaults.

    board: a size such as "6x10" or (3, 4, 5), a drawing in "." and "#", or a mask of 2 or 3
        dimensions in which True is a cell. `layers` or `cells` may stand in its place.
    pieces: each a name such as "T4", a drawing, a mask, or a dict with a `shape` and perhaps a
        `name`, `copies`, `moves`, `value`, `cost`, `colour` or `within`. Or a dict of those by name.
    set: one of each piece of a set such as "pentominoes" or "soma", less those to `omit`.
    copies: 3, "1..3" or "any". The default is any for a lone piece, and else one.
    moves: "fixed", "rotate" or "flip". The default is to rotate, but free sets flip.
    goal: "tile", which is the default; a tiling of the "fewest" pieces or the least "cost"; or the
        most pieces ("pack"), "cells" or "value".
    grid, wrap, apart: "hex" or "triangle"; "rows", "columns" or "both"; "edges" or "corners".
    placed: dicts with a `piece` and its `cells`.
    names, groups, except_, leave: named cells, and those of them that stay open.

    >>> Puzzle(board="6x6", pieces=["T4"], goal="pack").solve().value
    8
    """

    def __init__(
        self,
        board: Any = None,
        pieces: Any = None,
        *,
        set: str | None = None,
        copies: int | str | range | tuple[int, int] | None = None,
        moves: str | None = None,
        goal: str | None = None,
        grid: str | None = None,
        wrap: str | None = None,
        apart: str | None = None,
        omit: str | Sequence[str] | None = None,
        layers: Any = None,
        cells: Any = None,
        placed: Any = None,
        names: Any = None,
        groups: Any = None,
        except_: Any = None,
        leave: str | Sequence[str] | None = None,
        title: str | None = None,
        version: int | None = None,
        **others: Any,
    ) -> None:
        keys = {key: value for key, value in locals().items() if key not in ("self", "others")}
        cases = _cases(keys | others)
        if len(cases) > 1:
            raise InputError(
                f"these keys make {len(cases)} puzzles; `Puzzle.family` gives them all"
            )
        self._native = cases[0]

    @staticmethod
    def family(*, for_: Iterable[int] | str | None = None, **keys: Any) -> list[Puzzle]:
        """A puzzle for each N in `for_` of a board such as "4xN", or each member of a group to `leave`."""
        return [wrap(case) for case in _cases(keys, for_)]

    def cards(self, cases: int = 1, *, seed: int = 1, **options: Unpack[Options]) -> list[Card]:
        """Up to so many puzzles with placed pieces, each with one solution and no spare clue."""
        dealt = _native.cards(self._native, {"cases": cases, "seed": seed, **options})
        solutions = [found(wrap(answer.problem()), answer, True) for answer, _, _ in dealt]
        return [Card(it.problem, it, *card[1:]) for it, card in zip(solutions, dealt, strict=True)]


class HoleFilling(Problem):
    """Fill as many cells as possible, each hole by one whole piece, turned but never mirrored.

    The connected groups of 0 in `game_board` are the holes, and those of 1 in `table` the pieces.
    Both are lists of rows, or arrays.
    """

    def __init__(self, game_board: Any, table: Any) -> None:
        holes = drawing(game_board, "`game_board`", "#", ".")
        pieces = drawing(table, "`table`", ".", "#")
        if depth(holes) > 1 or depth(pieces) > 1:
            raise InputError("hole filling takes two flat grids")
        text = json.dumps({"version": 1, "holes": holes, "table": pieces})
        self._native = _native.Problem(text, 1, None, None)


Problem._kinds.update(puzzle=Puzzle, holes=HoleFilling)


def smallest(
    boards: Problem | Iterable[Problem] | None = None, *, shape: str | None = None, **keywords: Any
) -> Smallest:
    """The smallest board that has a tiling, holds all the pieces, or reaches `at_least`.

    Give the pieces and rules as keywords of `Puzzle`, or as a puzzle. Open boards are then tried by
    area, of a `shape`: "rectangle", "square" or "box". Or give a list of puzzles to choose from, such
    as a `Puzzle.family`. Other keywords are as for `solve`; the time limit is for the whole search.

    >>> smallest(pieces="T4").board
    '4x4'
    """
    keys = {key: keywords.pop(key) for key in (*_keys(), "for_") if key in keywords}
    if boards is not None and keys:
        raise InputError(f"give puzzles or their keys, such as `{keys.popitem()[0]}`, not both")
    if keywords.get("at_least") is not None:
        keys.setdefault("goal", "pack")
    if boards is None and "board" in keys:
        boards = Puzzle.family(**keys)
    elif boards is None:
        try:
            boards = Puzzle("1x1x1" if shape == "box" else "1x1", **keys)
        except InputError as flat:
            if shape is not None or "layers" not in str(flat):
                raise
            boards = Puzzle("1x1x1", **keys)
    natives = [problem._native for problem in several(boards)]
    keywords |= {} if shape is None else {"shape": shape}
    text, answer = _native.smallest(natives, isinstance(boards, Problem), keywords)
    solution = None if answer is None else found(wrap(answer.problem()), answer)
    return Smallest._make(map((json.loads(text) | {"solution": solution}).get, Smallest._fields))


def _keys() -> list[str]:
    return ["board", "pieces", *(Puzzle.__init__.__kwdefaults__ or ())]


def _cases(given: dict[str, Any], sizes: Any = None) -> list[_native.Problem]:
    keys = {key.rstrip("_"): value for key, value in given.items() if value is not None}
    if unknown := keys.keys() - {key.rstrip("_") for key in _keys()}:
        raise WrongType(f"unknown keyword `{unknown.pop()}`; choose from {', '.join(_keys())}")
    for key in ("board", "layers"):
        if _is_mask(keys.get(key), is_board=True):
            rows = drawing(keys.pop(key), f"`{key}`", ".", "#")
            if "." not in str(rows):
                raise InputError(f"`{key}` has no cell; in a mask, True is a cell")
            # A stated version says that the drawing is meant as it stands.
            keys |= {"layers" if depth(rows) == 2 else "board": rows, "version": _VERSION}
    board = keys.get("board")
    if isinstance(board, tuple) and all(hasattr(side, "__index__") for side in board):
        keys["board"] = "x".join(map(str, board))
    if "pieces" in keys:
        keys["pieces"] = [_piece(piece, at) for at, piece in enumerate(_pieces(keys["pieces"]))]
    # A line for each key, so that a fault's line tells its key.
    lines = [f'"{key}": {_json(key, value)}' for key, value in keys.items()]
    text = "{\n" + ",\n".join(lines) + "\n}"
    try:
        return _native.read(text.encode(), "", {"format": "json", "for_": spelt_sizes(sizes)})[0]
    except InputError as error:
        cause = re.sub(r"^line \d+(, column \d+)?: ", "", str(error))
        culprit = dict(enumerate(keys, start=2)).get(error.line or 0)
        raise type(error)(cause if culprit is None else f"`{culprit}`: {cause}") from None


def _json(key: str, value: Any) -> str:
    def plain(value: Any) -> Any:
        if isinstance(value, range) and value.step == 1:
            return f"{value.start}..{value.stop - 1}"
        if hasattr(value, "tolist"):
            return value.tolist()
        if isinstance(value, Mapping) or is_list(value):
            return dict(value) if isinstance(value, Mapping) else list(value)
        raise TypeError(f"it cannot hold {value!r:.60}")

    try:
        return json.dumps(value, default=plain, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise WrongType(f"`{key}`: {error}") from None


def _is_mask(value: Any, is_board: bool = False) -> bool:
    """A list of numbers that could be cells is left to the library, which asks what is meant."""
    if is_array(value) or hasattr(value, "tocsr"):
        return True
    if depth(value) not in (2, 3):
        return False
    first = value[0][0] if depth(value) == 2 else value[0][0][0]
    if isinstance(first, bool) or is_array(value[0]):
        return True
    if not is_board or not hasattr(first, "__index__"):
        return False
    rows = [repr(row) for row in value]
    is_binary = depth(value) == 3 or re.fullmatch(r"[01\[\](), ]*", "".join(rows)) is not None
    return is_binary and not (len(value[0]) == 2 and len(set(rows)) == len(rows) > 2)


def _pieces(pieces: Any) -> list[Any]:
    if isinstance(pieces, Mapping) and not _PIECE_KEYS & pieces.keys():
        tables = {
            name: it if isinstance(it, Mapping) else {"shape": it} for name, it in pieces.items()
        }
        return [{"name": name, **table} for name, table in tables.items()]
    is_one = not is_list(pieces) or _is_mask(pieces) and depth(pieces) == 2
    if is_array(pieces) and not is_one:
        raise InputError("`pieces` must be a list: [mask] for one solid piece, or list(masks)")
    return [pieces] if is_one else list(pieces)


def _piece(piece: Any, at: int) -> Any:
    if isinstance(piece, set | frozenset):
        return {"cells": piece}
    table = dict(piece) if isinstance(piece, Mapping) else {"shape": piece}
    for key in ("shape", "layers"):
        if _is_mask(table.get(key)):
            rows = drawing(table.pop(key), f"piece {at}", "#", ".")
            table["layers" if depth(rows) == 2 else "shape"] = rows
    if _is_mask(table.get("within")):
        table["within"] = drawing(table["within"], f"`within` of piece {at}", "#", ".")
    return {key: value for key, value in table.items() if value is not None}
