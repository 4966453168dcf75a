"""Times the default engine on many kinds of problem, beside each single engine and a peer.

The peers are CaDiCaL on the DIMACS export of a decision, and CBC on the LP export of an optimum.
Figures are CPU seconds on one thread. Exporting is not counted.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

from benchmark_covers import matches, timed
from general_kinds import COUNTS, DECISIONS, OPTIMA

ENGINES = ["sat", "dlx", "frontier"]
# The export, the command, and what it prints when it has finished.
CADICAL = ("dimacs", "cadical -q -n {}", r"^s (UN)?SATISFIABLE")
CBC = ("lp", "cbc {} solve", r"^Result - Optimal")


def ours(command: list[str], text: str, limit: float) -> tuple[str, float] | None:
    ended, seconds = timed([*command, "--threads", "1"], text, limit)
    return (ended.stdout.strip(), seconds) if ended.returncode == 0 else None


def peers(program: str, peer: tuple[str, str, str], text: str, limit: float) -> str:
    form, command, finished = peer
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / f"problem.{form}")
        export = [program, "export", "--to", form, "-o", path]
        if subprocess.run(
            export, input=text, text=True, capture_output=True, check=False
        ).returncode:
            return "too large to export"
        ended, seconds = timed([word.format(path) for word in command.split()], "", limit)
    is_done = re.search(finished, ended.stdout, re.MULTILINE)
    return f"{command.split()[0]} " + (f"{seconds:.2f}" if is_done else f"> {limit:g}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="patterns for the kinds to run")
    parser.add_argument("--program", default="polycover")
    parser.add_argument("--seconds", type=float, default=10, help="the limit for each run")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print("| Kind | Answer | Default | Best single engine | Peer |\n|---|--:|--:|---|---|")
    for verb, kinds, peer in [
        ("solve", DECISIONS, CADICAL),
        ("solve", OPTIMA, CBC),
        ("count", COUNTS, None),
    ]:
        for kind in (kind for kind in kinds if matches(kind.__name__, options.only)):
            text, command = kind(Random(options.seed)), [options.program, verb]
            default = ours(command, text, options.seconds)
            # Only a rival that is about as fast matters, so none needs much more time.
            limit = min(options.seconds, int(default[1]) + 1) if default else options.seconds
            runs = {name: ours([*command, "--engine", name], text, limit) for name in ENGINES}
            done = sorted((run[1], name, run[0]) for name, run in runs.items() if run)
            answers = {answer for _, _, answer in done} | ({default[0]} if default else set())
            if len(answers) > 1:
                sys.exit(f"{kind.__name__}: the engines disagree: {answers}")
            answer = answers.pop() if answers else "?"
            row = [
                kind.__name__.replace("_", " "),
                f"{int(answer):.2e}" if answer.isdigit() and len(answer) > 12 else answer,
                f"{default[1]:.2f}" if default else f"> {limit:g}",
                f"{done[0][1]} {done[0][0]:.2f}" if done else f"> {limit:g}",
                peers(options.program, peer, text, limit) if peer else "",
            ]
            print("| " + " | ".join(row) + " |", flush=True)


if __name__ == "__main__":
    main()
