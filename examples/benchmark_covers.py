"""The part of benchmark.py that counts, and finds single tilings, against programs that read DLX.

Every program has one thread, and its CPU seconds are those of its whole process. A peer gets the
plain matrix of a board, so it counts all solutions and knows none of the symmetries.
"""

import json
import math
import re
import resource
import shlex
import signal
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

CLASSICS = Path(__file__).parent / "classics"
HEADER = "| Problem | Solutions | polycover | Best peer | Its seconds |\n|---|--:|--:|---|--:|"


@dataclass
class Peer:
    name: str
    command: str
    # Patterns for the problems that it is given. Without any, it gets all.
    problems: list[str]


@dataclass
class Run:
    seconds: float
    # Neither stopped nor failed, if there is an answer.
    answer: int | None
    was_stopped: bool


def matches(name: str, patterns: list[str]) -> bool:
    return not patterns or any(fnmatch(name, pattern) for pattern in patterns)


def letter_squares() -> str:
    """Squares of 5x5 letters whose rows and columns are all in a list of random words."""
    slots = {}
    for line in range(5):
        slots[f"A{line}"] = [f"s{line}{at}" for at in range(5)]
        slots[f"D{line}"] = [f"s{at}{line}" for at in range(5)]
    spots = sorted({spot for own in slots.values() for spot in own})
    lines = [[*slots, "|", *spots]]
    for word in (CLASSICS / "words.txt").read_text().split():
        lines += [[slot, *map(":".join, zip(own, word))] for slot, own in slots.items()]
    return "".join(" ".join(line) + "\n" for line in lines)


def problems(suite: str) -> Iterator[tuple[str, str, bool]]:
    """Each name and text, and whether that is a matrix already."""
    for path in sorted((CLASSICS / suite).iterdir()):
        yield path.stem, path.read_text(), path.suffix == ".dlx"
    if suite == "count":
        yield "letter-squares", letter_squares(), True


def timed(
    command: list[str], text: str, limit: float
) -> tuple[subprocess.CompletedProcess[str], float]:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    def restrict() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (math.ceil(limit), math.ceil(limit) + 1))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    before = spent()
    ended = subprocess.run(
        command, input=text, capture_output=True, text=True, check=False, preexec_fn=restrict
    )
    return ended, spent() - before


def was_stopped(ended: subprocess.CompletedProcess[str]) -> bool:
    return ended.returncode in (-signal.SIGXCPU, -signal.SIGKILL)


def run_polycover(program: str, suite: str, text: str, limit: float) -> Run:
    verb = ["count"] if suite == "count" else ["solve", "--json"]
    ended, seconds = timed([program, *verb, "--threads", "1"], text, limit)
    if was_stopped(ended) or ended.returncode == 3:
        return Run(seconds, None, True)
    if ended.returncode != 0:
        sys.exit(ended.stderr)
    answer = ended.stdout if suite == "count" else bool(json.loads(ended.stdout)["pieces"])
    return Run(seconds, int(answer), False)


def run_peer(peer: Peer, matrix: str, limit: float) -> Run:
    """The peer says `N solutions` on either stream, as Knuth's programs do, or prints only N."""
    ended, seconds = timed(shlex.split(peer.command), matrix, limit)
    said = re.findall(r"(\d+) solution", ended.stdout + ended.stderr)
    said = said or re.findall(r"\A\s*(\d+)\s*\Z", ended.stdout)
    if was_stopped(ended):
        return Run(seconds, None, True)
    if ended.returncode != 0 or not said:
        print(f"{peer.name} failed: {ended.stderr[:200].strip()}", file=sys.stderr)
        return Run(seconds, None, False)
    return Run(seconds, int(said[-1]), False)


def shown(run: Run) -> str:
    if run.answer is not None:
        return f"{run.seconds:.2f}"
    return f"> {run.seconds:.0f}" if run.was_stopped else "failed"


def run_suite(suite: str, program: str, peers: list[Peer], only: list[str], limit: float) -> None:
    print(HEADER)
    for name, text, is_matrix in problems(suite):
        if not matches(name, only):
            continue
        export = [program, "export", "--to", "dlx"]
        matrix = text if is_matrix else subprocess.check_output(export, input=text, text=True)
        ours = run_polycover(program, suite, text, limit)
        answer, runs, least = ours.answer, {}, limit
        for peer in (peer for peer in peers if matches(name, peer.problems)):
            # Only the best peer is shown, so none needs more time than that has taken.
            run = runs[peer.name] = run_peer(peer, matrix, least)
            if run.answer is None:
                continue
            if suite == "tile":
                run.answer = min(run.answer, 1)
            if answer is not None and answer != run.answer == answer % 2**64:
                print(f"{peer.name} failed: its count wraps at 64 bits", file=sys.stderr)
                run.answer = None
            elif answer not in (None, run.answer):
                sys.exit(f"{name}: {peer.name} finds {run.answer} solutions, another {answer}")
            else:
                answer, least = run.answer, max(0.01, min(least, run.seconds))
        everyone = {"polycover": ours} | runs
        times = ", ".join(f"{who} {shown(run)}" for who, run in everyone.items())
        print(f"{name}: {times}", file=sys.stderr)

        finished = [who for who, run in runs.items() if run.answer is not None]
        stopped = [who for who, run in runs.items() if run.was_stopped]
        if finished:
            best = min(finished, key=lambda who: runs[who].seconds)
            theirs = [best, shown(runs[best])]
        else:
            theirs = [", ".join(stopped), shown(runs[stopped[0]])] if stopped else ["none", ""]
        number = "?" if answer is None else f"{answer:,}" if answer < 10**15 else f"{answer:.2e}"
        print("| " + " | ".join([name, number, shown(ours), *theirs]) + " |", flush=True)
