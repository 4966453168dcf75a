"""Solves a polycover model with an encoding of its own, and has `decode` verify the answer.

polycover export --board 6x6 --piece T4 --to json -o model.json
python3 pysat_model.py model.json --show
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from pysat.card import CardEnc
from pysat.examples.rc2 import RC2
from pysat.formula import WCNF, IDPool


def encode(model: dict[str, Any]) -> Any:
    """Option i is variable i + 1. Our own variables come after the options."""
    formula, pool = WCNF(), IDPool(start_from=len(model["options"]) + 1)
    users: list[list[int]] = [[] for _ in model["items"]]
    palettes: dict[str, set[int]] = {}
    for variable, option in enumerate(model["options"], start=1):
        for index in option["items"]:
            users[index].append(variable)
        for name, colour in option.get("colours", {}).items():
            formula.append([-variable, pool.id((name, colour))])
            palettes.setdefault(name, set()).add(pool.id((name, colour)))
        if option["value"] > 0:
            formula.append([variable], weight=option["value"])

    ranges = [(lits, item["min"], item["max"]) for lits, item in zip(users, model["items"])]
    ranges += [(sorted(colours), 0, 1) for colours in palettes.values()]
    for lits, least, most in ranges:
        if least > len(lits):
            formula.extend([[pool.id("never")], [-pool.id("never")]])
        elif least > 0:
            formula.extend(CardEnc.atleast(lits, least, vpool=pool).clauses)
        if most < len(lits):
            formula.extend(CardEnc.atmost(lits, most, vpool=pool).clauses)
    return formula


def solve(model: dict[str, Any]) -> str:
    """What a MaxSAT solver would print."""
    formula = encode(model)
    with RC2(formula, adapt=True) as solver:
        best = solver.compute()
        if best is None or sum(formula.wght) - solver.cost < (model["at_least"] or 0):
            return "s UNSATISFIABLE\n"
    return f"s OPTIMUM FOUND\nv {' '.join(map(str, best))} 0\n"


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit("usage: pysat_model.py MODEL.json [flags of polycover decode]")
    output = solve(json.loads(Path(sys.argv[1]).read_text(encoding="utf-8")))
    decode = ["polycover", "decode", sys.argv[1], "-", *sys.argv[2:]]
    sys.exit(subprocess.run(decode, input=output, text=True, check=False).returncode)
