"""Confirms that a certificate's problem.opb is the puzzle, and that bound.pbp concludes its claim.

    python3 referee.py CERTIFICATE/case-N [PUZZLE]
    veripb CERTIFICATE/case-N/problem.opb CERTIFICATE/case-N/bound.pbp

PUZZLE is a BOARDCOVER2 file, or a flat square-grid puzzle as a manifest states it. Without it, the
manifest's own is shown and used. No comment is read. Needs Python 3.11 and nothing of polycover.
"""

import json
import re
import sys
import tomllib
from pathlib import Path
from typing import Any

Row = tuple[dict[Any, int], int]  # The variables, times their factors, add up to at least this.
WORDS = (  # No `a`: VeriPB would take that step on trust, with a mere warning.
    "pseudo Boolean proof version f x pol d rup ia red pbc subproof qed del id range "
    "output NONE conclusion BOUNDS UNSAT INF end"
)
UNKNOWN = "the puzzle has rules that I do not know; use `polycover verify`"
NOT_CANONICAL = (
    "your puzzle is not in canonical form (see `problem` in manifest.json), "
    "or has rules that I do not know; use `polycover verify`"
)


def require(holds: object, fault: str) -> None:
    if not holds:
        sys.exit(f"REFUSED: {fault}")


def read(path: Path, hint: str = "") -> str:
    require(path.is_file(), f"there is no file {path}{hint}")
    return path.read_text("utf-8")


def read_puzzle(text: str, case: int, unknown: str) -> dict[str, Any]:
    if not re.fullmatch(r"[\d\s.#]+", text):
        try:
            return tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            sys.exit(f"REFUSED: {unknown}")
    count, *words = text.split()
    for _ in range(case if int(count) > 1 else 1):
        height, width, rows, columns = map(int, words[:4])
        board, shape = words[4 : 4 + height], words[4 + height : 4 + height + rows]
        require(list(map(len, board + shape)) == [width] * height + [columns] * rows, "bad sizes")
        words = words[4 + height + rows :]
    pieces = [{"name": "A", "shape": "/".join(shape), "copies": "any"}]
    rules = {"version": 1, "goal": "pack", "moves": "rotate"}
    return rules | {"board": "\n".join(board), "pieces": pieces}


def model_of(puzzle: dict[str, Any], unknown: str) -> tuple[dict[Any, int] | None, list[Row]]:
    """A variable for each placement; rows for each cell in reading order, then for each piece."""
    known = puzzle.keys() == {"version", "goal", "moves", "board", "pieces"}
    require(known and puzzle["version"] == 1, unknown)
    goal, drawing = puzzle["goal"], puzzle["board"]
    require(goal in ("tile", "pack", "cells", "value") and isinstance(drawing, str), unknown)
    if size := re.fullmatch(r"(\d+)x(\d+)", drawing):
        drawing = ("." * int(size[2]) + "\n") * int(size[1])
    require(re.fullmatch(r"[.#?!\n]+", drawing), unknown)
    lines = enumerate(drawing.split())
    board = {(r, c): mark for r, line in lines for c, mark in enumerate(line) if mark != "#"}
    costs: dict[Any, int] = {}
    limits = []
    for index, piece in enumerate(puzzle["pieces"]):
        known = isinstance(piece, dict) and piece.keys() - {"value"} == {"name", "shape", "copies"}
        require(known and re.fullmatch(r"[.#/]+", piece["shape"]), unknown)
        lines = enumerate(piece["shape"].split("/"))
        forms = [[(r, c) for r, line in lines for c, mark in enumerate(line) if mark == "#"]]
        turns, flips = {"fixed": (0, 0), "rotate": (3, 0), "flip": (3, 1)}[puzzle["moves"]]
        for _ in range(turns):
            forms.append([(c, -r) for r, c in forms[-1]])
        forms += [[(r, -c) for r, c in form] for form in forms] * flips
        laid = {
            frozenset((r + row - form[0][0], c + column - form[0][1]) for r, c in form)
            for form in forms
            for row, column in board
        }
        room = len(board) // len(forms[0])  # No more copies fit, whatever the limit.
        low, dots, high = str(piece["copies"]).replace("any", "0..").partition("..")
        least, most = int(low), min(int(high or room) if dots else int(low), room)
        own = [(index, cells) for cells in laid if most > 0 and cells <= board.keys()]
        worth = {"tile": 0, "pack": 1, "cells": len(forms[0]), "value": piece.get("value", 1)}[goal]
        costs |= {placement: -worth for placement in own}
        limits += [(own, least, max(least, most))] * (least > 0 or most < room)
    users: dict[tuple[int, int], list[Any]] = {cell: [] for cell in board}
    for placement in costs:
        for cell in placement[1]:
            users[cell].append(placement)
    required = "!." if goal == "tile" else "!"
    rows = []
    for own, least, most in [(users[c], int(board[c] in required), 1) for c in board] + limits:
        rows += [(dict.fromkeys(own, -1), -most), (dict.fromkeys(own, 1), least)]
    return None if goal == "tile" else costs, rows


def read_model(text: str) -> tuple[dict[Any, int] | None, list[Row]]:
    costs, rows = None, []
    for line in (line for line in text.split("\n") if line and not line.startswith("*")):
        form = re.fullmatch(r"(min: )?((?:[+-]\d+ x\d+ )+)(?:(>?=) (-?\d+) )?;", line, re.ASCII)
        if not form or bool(form[1]) == bool(form[3]) or (form[1] and costs is not None):
            sys.exit(f"REFUSED: I do not understand {line[:60]!r}")
        words = form[2].split()
        terms = dict(zip(words[1::2], map(int, words[::2])))
        require(2 * len(terms) == len(words), "a variable stands twice in a line")
        if form[1]:
            costs = terms
        else:
            rows += [({x: -a for x, a in terms.items()}, -int(form[4]))] * (form[3] == "=")
            rows.append((terms, int(form[4])))
    zeros = {x for terms, bound in rows if bound == 0 for x in terms if terms == {x: -1}}
    for terms in [costs or {}] + [terms for terms, _ in rows]:
        for x in zeros & terms.keys():  # A variable that is held at 0 stands for an empty sum.
            del terms[x]
    return costs, rows


def essence(costs: dict[Any, int] | None, rows: list[Row]) -> object:
    """All of a model but the names of its variables and the rows that always hold."""
    rows = [
        (terms, bound) for terms, bound in rows if sum(min(a, 0) for a in terms.values()) < bound
    ]
    columns: dict[Any, list[tuple[int, int]]] = {}
    for number, terms in enumerate([costs or {}] + [terms for terms, _ in rows]):
        for x in (x for x in terms if terms[x]):
            columns.setdefault(x, []).append((number, terms[x]))
    return costs is None, [bound for _, bound in rows], sorted(columns.values())


def main(folder: Path, given: Path | None = None) -> None:
    claim = json.loads(read(folder / "manifest.json", "; name one case's folder, as in DIR/case-1"))
    text, unknown = (read(given), NOT_CANONICAL) if given else (claim["problem"], UNKNOWN)
    costs, rows = model_of(read_puzzle(text, claim["case"], unknown), unknown)
    absent = "; a tiling needs no proof, and some proofs are left out; use `polycover verify`"
    found = read_model(read(folder / "problem.opb", absent))
    require(essence(*found) == essence(costs, rows), "problem.opb is not this puzzle")

    proof = re.sub(r"%.*", "", read(folder / "bound.pbp", absent))
    require(
        set(re.findall(r"[A-Za-z]+", proof)) <= set(WORDS.split()),
        "bound.pbp has a rule that I do not know",
    )
    value, bound = claim["value"], claim["upper_bound"]
    status = "unknown" if value is None else "optimal" if value == bound else "feasible"
    require(claim["status"] == ("infeasible" if bound is None else status), "the status is wrong")
    low, high = ("INF" if number is None else -number for number in (bound, value))
    wanted = "UNSAT" if costs is None and bound is None else f"BOUNDS {low} {high}"
    stated = [
        re.sub(r":\s*\d+|:.*", "", rest).split() for rest in re.findall(r"conclusion([^;]*)", proof)
    ]
    require(stated == [wanted.split()], "bound.pbp does not conclude what the manifest claims")
    verdict = "there is no solution" if bound is None else f"no solution is worth more than {bound}"
    print(f"{'' if given else text}problem.opb is this puzzle. If veripb accepts bound.pbp,")
    print(f"{verdict}{'' if value is None else f', and one is worth {value}'}.")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    try:
        main(*map(Path, sys.argv[1:]))
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        sys.exit(f"REFUSED: I cannot read this: {error!r}")
