"""Seeded problems of many kinds, for benchmark_general.py. Each function gives a file's text."""

import json
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, product
from random import Random


def dlx(options: Iterable[Sequence[str]], uses: str = "", secondary: str = "") -> str:
    """Items that start with a letter of `secondary` are secondary. An option may end in `| ...`."""
    lines = [" ".join(option) for option in options]
    names = sorted({word.split(":")[0] for line in lines for word in line.split("|")[0].split()})
    head = [uses + name for name in names if name[0] not in secondary]
    head += ["|", *(name for name in names if name[0] in secondary)] if secondary else []
    return "\n".join([" ".join(head), *lines]) + "\n"


def subset(random: Random, items: int, least: int, most: int) -> list[str]:
    return [f"i{item}" for item in random.sample(range(items), random.randint(least, most))]


def graph(random: Random, vertices: int, edges: int) -> list[tuple[int, int]]:
    return random.sample(list(combinations(range(vertices), 2)), edges)


def boxes(board: object, goal: str, pieces: Sequence[object], **keys: str) -> str:
    return json.dumps({"board": board, "goal": goal, "pieces": pieces} | keys)


def quasigroup(random: Random, side: int = 27) -> str:
    """A Latin square with two fifths of its cells to be filled in again."""
    rows, columns = (random.sample(range(side), side) for _ in range(2))
    holes = random.sample(list(product(range(side), repeat=2)), side * side * 2 // 5)
    in_row = {(row, (rows[row] + columns[column]) % side) for row, column in holes}
    in_column = {(column, (rows[row] + columns[column]) % side) for row, column in holes}
    return dlx(
        [f"p{row}_{column}", f"r{row}_{digit}", f"c{column}_{digit}"]
        for (row, column), digit in product(holes, range(side))
        if (row, digit) in in_row and (column, digit) in in_column
    )


def three_sat(random: Random, variables: int = 170) -> str:
    """A clause is met by its first true literal, and colours carry the variables' values."""
    options = []
    for clause in range(variables * 43 // 10):
        signs = [(variable, random.randrange(2)) for variable in random.sample(range(variables), 3)]
        for at, (variable, sign) in enumerate(signs):
            earlier = [f"x{other}:{1 - own}" for other, own in signs[:at]]
            options.append([f"c{clause}", f"x{variable}:{sign}", *earlier])
    return dlx(options, secondary="x")


def random_cover(random: Random) -> str:
    return dlx(subset(random, 100, 4, 7) for _ in range(500))


def langford(_: Random, pairs: int = 18) -> str:
    return dlx(
        [f"d{gap}", f"s{start}", f"s{start + gap + 1}"]
        for gap in range(1, pairs + 1)
        for start in range(2 * pairs - gap - 1)
    )


def colouring(random: Random, vertices: int = 150) -> str:
    """Three colours for a graph that is just too dense for them."""
    edges = graph(random, vertices, vertices * 24 // 10)
    return dlx(
        (
            [f"v{vertex}", *(f"e{at}_{colour}" for at, edge in enumerate(edges) if vertex in edge)]
            for vertex, colour in product(range(vertices), range(3))
        ),
        secondary="e",
    )


def steiner(_: Random, points: int = 27) -> str:
    triples = combinations(range(points), 3)
    return dlx([f"p{a}_{b}" for a, b in combinations(triple, 2)] for triple in triples)


def partridge(_: Random, largest: int = 7) -> str:
    side = largest * (largest + 1) // 2
    pieces = [{"shape": f"{k}x{k}", "copies": k} for k in range(1, largest + 1)]
    return boxes(f"{side}x{side}", "tile", pieces)


def assignment(random: Random, side: int = 20, ways: str = "abc") -> str:
    return dlx(
        [*(f"{way}{at}" for way, at in zip(ways, places)), f"| value {random.randint(1, 1000)}"]
        for places in product(range(side), repeat=len(ways))
    )


def auction(random: Random) -> str:
    bundles = [subset(random, 70, 2, 6) for _ in range(300)]
    return dlx(([*it, f"| value {len(it) * random.randint(500, 1000)}"] for it in bundles), "0:1|")


def crews(random: Random, flights: int = 70) -> str:
    """Any flight can be flown alone, at a high cost."""
    alone = [[f"i{flight}", "|3000"] for flight in range(flights)]
    tours = [subset(random, flights, 2, 7) for _ in range(700)]
    return dlx(alone + [[*it, f"|{500 + len(it) * random.randint(200, 600)}"] for it in tours])


def rosters(random: Random) -> str:
    """Each of 25 people works one pattern of shifts, and each shift takes three or four."""
    options = [
        [f"p{person}", *subset(random, 28, 3, 5), f"| value {random.randint(1, 100)}"]
        for person, _ in product(range(25), range(30))
    ]
    head, _, rest = dlx(options).partition("\n")
    return head.replace("i", "3:4|i") + "\n" + rest


def rectangles(random: Random) -> str:
    board = ["".join(random.choices("#.", [1, 9], k=26)) for _ in range(26)]
    shapes = [f"{a}x{b}" for a in range(1, 7) for b in range(a, 7)]
    return boxes(board, "fewest", shapes, copies="any")


def quilt(_: Random, side: int = 19) -> str:
    return boxes(f"{side}x{side}", "fewest", [f"{k}x{k}" for k in range(1, side)], copies="any")


def cutting(random: Random) -> str:
    sides = [(random.randint(3, 10), random.randint(3, 10)) for _ in range(10)]
    pieces = [
        {"shape": f"{a}x{b}", "copies": "..2", "value": int(a * b * random.uniform(1, 3))}
        for a, b in sides
    ]
    return boxes("18x18", "value", pieces, moves="fixed")


def sheet(_: Random) -> str:
    return boxes("1200x800", "pack", ["300x200"], copies="any")


def few_items(random: Random) -> str:
    return dlx(subset(random, 19, 2, 6) for _ in range(2500))


def independent_sets(random: Random, vertices: int = 75) -> str:
    edges = graph(random, vertices, vertices * 3 // 2)
    ends = [[f"e{at}" for at, edge in enumerate(edges) if own in edge] for own in range(vertices)]
    options = [[f"v{at}", *taken] for at, own in enumerate(ends) for taken in ([], own)]
    return dlx(options, secondary="e")


def monomers(_: Random) -> str:
    return boxes("16x16", "tile", ["1x1", "1x2"], copies="any")


def transversals(_: Random, side: int = 13) -> str:
    cells = product(range(side), repeat=2)
    return dlx([f"r{row}", f"c{column}", f"d{(row + column) % side}"] for row, column in cells)


def matchings(random: Random, vertices: int = 70) -> str:
    return dlx(([f"v{a}", f"v{b}"] for a, b in graph(random, vertices, vertices * 3 // 2)), "0:1|")


Kind = Callable[[Random], str]
DECISIONS: list[Kind] = [
    quasigroup,
    three_sat,
    random_cover,
    langford,
    colouring,
    steiner,
    partridge,
]
OPTIMA: list[Kind] = [assignment, auction, crews, rosters, rectangles, quilt, cutting, sheet]
COUNTS: list[Kind] = [few_items, independent_sets, monomers, transversals, matchings]
