#!/usr/bin/env python3
"""Run polycover, CP-SAT and HiGHS on the same generated boards, and print a Markdown table.

Needs `pip install ortools scipy`. The peers get the usual model: a 0/1 variable per placement and
at most one per cell. Their times leave out building it; polycover's are for the whole process.
"""

import argparse
import json
import math
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

Cell = tuple[int, int]
Placements = list[list[int]]

# A suite's seconds per board, and the arguments of `polycover generate` that make its boards.
SUITES: dict[str, tuple[float, list[str]]] = {
    "small": (10, [f"--board 10x10 --density 0.04 --cells {n} --cases 10" for n in range(3, 9)]),
    "medium": (
        10,
        [
            f"--board {side}x{side} --density 0.03 --cells {cells} --cases 2"
            for side in (15, 20, 30)
            for cells in (4, 5, 6)
        ],
    ),
    "large": (
        30,
        [
            "--board 50x50 --density 0.03 --piece T4",
            "--board 100x100 --density 0.03 --piece Y5",
            "--board 200x200 --density 0.03 --piece F5",
        ],
    ),
}


@dataclass
class Result:
    pieces: int
    bound: int
    seconds: float


def split_cases(text: str) -> list[list[str]]:
    """The lines of each case of a BOARDCOVER2 file."""
    lines, cases = text.splitlines()[1:], []
    while lines:
        rows, _, block_rows, _ = map(int, lines[0].split())
        cases.append(lines[: 1 + rows + block_rows])
        lines = lines[1 + rows + block_rows :]
    return cases


def marked(rows: list[str], mark: str) -> list[Cell]:
    return [(r, c) for r, row in enumerate(rows) for c, spot in enumerate(row) if spot == mark]


def model(case: list[str]) -> tuple[int, Placements]:
    """The number of free cells, and the cells of each placement."""
    rows = int(case[0].split()[0])
    free = {cell: index for index, cell in enumerate(marked(case[1 : 1 + rows], "."))}
    block, forms = marked(case[1 + rows :], "#"), set()
    for _ in range(4):
        block = sorted((c, -r) for r, c in block)
        forms.add(tuple((r - block[0][0], c - block[0][1]) for r, c in block))
    shifted = ([(r + dr, c + dc) for dr, dc in form] for r, c in free for form in sorted(forms))
    return len(free), [[free[c] for c in cells] for cells in shifted if set(cells) <= free.keys()]


def cp_sat(cells: int, placements: Placements, limit: float) -> tuple[float, float, float]:
    from ortools.sat.python import cp_model

    problem = cp_model.CpModel()
    chosen = [problem.new_bool_var("") for _ in placements]
    users: list[list[cp_model.IntVar]] = [[] for _ in range(cells)]
    for variable, placement in zip(chosen, placements):
        for cell in placement:
            users[cell].append(variable)
    for variables in users:
        problem.add_at_most_one(variables)
    problem.maximize(sum(chosen))
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = limit
    # With fewer workers CP-SAT leaves out the LP-based searches that prove its bounds.
    solver.parameters.num_workers = 8
    if solver.solve(problem) == cp_model.UNKNOWN:
        return 0, math.inf, solver.wall_time
    return solver.objective_value, solver.best_objective_bound, solver.wall_time


def highs(cells: int, placements: Placements, limit: float) -> tuple[float, float, float]:
    from scipy import optimize, sparse

    entries = [(cell, index) for index, placement in enumerate(placements) for cell in placement]
    count = len(placements)
    matrix = sparse.coo_array(([1] * len(entries), tuple(zip(*entries))), shape=(cells, count))
    started = time.perf_counter()
    found = optimize.milp(
        [-1] * count,
        constraints=(matrix, 0, 1),
        integrality=1,
        bounds=(0, 1),
        options={"time_limit": limit, "mip_rel_gap": 0},
    )
    bound = math.inf if found.mip_dual_bound is None else -found.mip_dual_bound
    return -(found.fun or 0), bound, time.perf_counter() - started


def run_peer(
    peer: Callable[[int, Placements, float], tuple[float, float, float]],
    case: list[str],
    limit: float,
) -> Result:
    cells, placements = model(case)
    if not placements:
        return Result(0, 0, 0)
    pieces, bound, seconds = peer(cells, placements, limit)
    return Result(round(pieces), int(min(bound + 1e-6, cells // len(placements[0]))), seconds)


def run_polycover(program: str, engine: str, case: list[str], limit: float) -> Result:
    command = [program, "solve", "--json", "--engine", engine, "--time-limit", str(limit)]
    started = time.perf_counter()
    text = "\n".join(["1", *case])
    run = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if run.returncode not in (0, 3):
        sys.exit(run.stderr)
    record = json.loads(run.stdout)
    return Result(record["value"], record["upper_bound"], time.perf_counter() - started)


def run_suite(name: str, program: str, seed: int) -> None:
    limit, recipes = SUITES[name]
    cases = []
    for number, recipe in enumerate(recipes):
        command = [program, "generate", "--seed", str(100 * seed + number), *recipe.split()]
        cases += split_cases(subprocess.check_output(command, text=True))

    table: dict[str, list[Result]] = {}
    for number, case in enumerate(cases, 1):
        row = {"polycover": run_polycover(program, "auto", case, limit)}
        for engine in ("sat", "frontier") if name == "small" else ():
            row[f"polycover --engine {engine}"] = run_polycover(program, engine, case, limit)
        row |= {"CP-SAT": run_peer(cp_sat, case, limit), "HiGHS": run_peer(highs, case, limit)}
        ranges = ", ".join(
            f"{who} {r.pieces}..{r.bound} {r.seconds:.2f}s" for who, r in row.items()
        )
        print(f"{name} {number}/{len(cases)}: {ranges}", file=sys.stderr)
        if max(r.pieces for r in row.values()) > min(r.bound for r in row.values()):
            sys.exit("the solvers contradict each other on:\n" + "\n".join(case))
        for solver, result in row.items():
            table.setdefault(solver, []).append(result)

    most = [max(result.pieces for result in results) for results in zip(*table.values())]
    for solver, results in table.items():
        figures = (
            f"{name}, {len(cases)} boards, {limit} s",
            solver,
            sum(result.pieces == result.bound for result in results),
            sum(result.pieces for result in results),
            sum(result.bound - result.pieces for result in results),
            sum(result.pieces < best for result, best in zip(results, most)),
            f"{sum(result.seconds for result in results):.2f}",
        )
        print("| " + " | ".join(map(str, figures)) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suite", action="append", choices=SUITES, help="default: all of them")
    parser.add_argument("--program", default="polycover", help="the binary to measure")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print("| Suite | Solver | Proved | Pieces | Gap | Behind on | Seconds |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for name in options.suite or SUITES:
        run_suite(name, options.program, options.seed)


if __name__ == "__main__":
    main()
