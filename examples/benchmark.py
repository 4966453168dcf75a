#!/usr/bin/env python3
"""Run polycover and its peers on the same problems, and print Markdown tables.

The suites small, medium and large pack generated boards. CP-SAT and HiGHS, which need
`pip install ortools scipy`, get the usual model: a 0/1 variable per placement and at most one per
cell. A --packer gets the graph of their conflicts. The peers' times leave out building either;
polycover's are for the whole process.

The suites count and tile take the problems in classics/, and need no packages. For instance:

    benchmark.py --suite count --counter SSXCC ./ssxcc --counter DLX6 ./dlx6 'latin*'
    benchmark.py --suite tile --tiler SSXCC './ssxcc t1'
    benchmark.py --suite large --packer CHILS './CHILS -g {graph} -o {solution} -t {seconds} -p 1'
"""

import argparse
import json
import math
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import benchmark_covers as covers

Cell = tuple[int, int]
Placements = list[list[int]]
# From the cells, the placements and a time limit to the pieces, a bound and the seconds.
Packer = Callable[[int, Placements, float], tuple[float, float, float]]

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


def independent_set(
    command: str, cells: int, placements: Placements, limit: float
) -> tuple[float, float, float]:
    """The command reads a METIS graph with weights, and writes the vertices that it takes."""
    users: list[list[int]] = [[] for _ in range(cells)]
    for vertex, placement in enumerate(placements, 1):
        for cell in placement:
            users[cell].append(vertex)
    lines, ends = [], 0
    for vertex, placement in enumerate(placements, 1):
        rivals = sorted({rival for cell in placement for rival in users[cell]} - {vertex})
        lines.append(" ".join(map(str, [1, *rivals])))
        ends += len(rivals)
    with tempfile.TemporaryDirectory() as folder:
        graph, solution = Path(folder, "conflicts.graph"), Path(folder, "solution")
        graph.write_text("\n".join([f"{len(lines)} {ends // 2} 10", *lines, ""]))
        fields = {"graph": graph, "solution": solution, "seconds": limit}
        words = [word.format_map(fields) for word in shlex.split(command)]
        started = time.perf_counter()
        subprocess.run(words, stdout=subprocess.DEVNULL, check=True)
        seconds = time.perf_counter() - started
        chosen = [placements[int(vertex) - 1] for vertex in solution.read_text().split()]
    if len({cell for placement in chosen for cell in placement}) < sum(map(len, chosen)):
        sys.exit(f"the pieces of `{command}` overlap")
    return len(chosen), math.inf, seconds


def run_peer(peer: Packer, case: list[str], limit: float) -> Result:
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


def run_suite(name: str, program: str, seed: int, peers: dict[str, Packer], limit: float) -> None:
    _, recipes = SUITES[name]
    cases = []
    for number, recipe in enumerate(recipes):
        command = [program, "generate", "--seed", str(100 * seed + number), *recipe.split()]
        cases += split_cases(subprocess.check_output(command, text=True))

    table: dict[str, list[Result]] = {}
    for number, case in enumerate(cases, 1):
        row = {"polycover": run_polycover(program, "auto", case, limit)}
        for engine in ("sat", "frontier") if name == "small" else ():
            row[f"polycover --engine {engine}"] = run_polycover(program, engine, case, limit)
        row |= {who: run_peer(peer, case, limit) for who, peer in peers.items()}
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
            f"{name}, {len(cases)} boards, {limit:g} s",
            solver,
            sum(result.pieces == result.bound for result in results),
            sum(result.pieces for result in results),
            sum(result.bound - result.pieces for result in results),
            sum(result.pieces < best for result, best in zip(results, most)),
            f"{sum(result.seconds for result in results):.2f}",
        )
        print("| " + " | ".join(map(str, figures)) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--suite", action="append", choices=[*SUITES, "count", "tile"], help="default: all")
    add("--program", default="polycover", help="the binary to measure")
    add("--seed", type=int, default=1)
    add("--seconds", type=float, help="the limit for each run; default: 10, or 30 if large")
    add("--only", nargs="+", default=[], metavar="PATTERN", help="the classics to run")
    add("--no-solvers", action="store_true", help="leave out CP-SAT and HiGHS")
    peer = partial(add, action="append", default=[])
    peer("--packer", nargs=2, metavar=("NAME", "COMMAND"), help="finds an independent set")
    for flag, job in (("--counter", "counts the solutions"), ("--tiler", "stops at one solution")):
        about = f"{job} of a DLX file on standard input; patterns keep it to some classics"
        peer(flag, nargs="+", metavar=("NAME COMMAND", "PATTERN"), help=about)
    options = parser.parse_args()
    if any(len(words) < 2 for words in options.counter + options.tiler):
        parser.error("a peer needs a name and a command")
    suites = options.suite or [*SUITES, "count", "tile"]

    packers: dict[str, Packer] = {} if options.no_solvers else {"CP-SAT": cp_sat, "HiGHS": highs}
    packers |= {name: partial(independent_set, command) for name, command in options.packer}
    if packings := [name for name in suites if name in SUITES]:
        print("| Suite | Solver | Proved | Pieces | Gap | Behind on | Seconds |")
        print("|---|---|--:|--:|--:|--:|--:|")
    for name in packings:
        run_suite(name, options.program, options.seed, packers, options.seconds or SUITES[name][0])
    for name, given in (("count", options.counter), ("tile", options.tiler)):
        if name in suites:
            print()
            peers = [covers.Peer(who, command, patterns) for who, command, *patterns in given]
            covers.run_suite(name, options.program, peers, options.only, options.seconds or 10)


if __name__ == "__main__":
    main()
