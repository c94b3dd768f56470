"""Faulty solvers, each made by changing a right one in `solvers`. Their mistakes are model-labelled."""

from dataclasses import dataclass
from pathlib import Path

SOLVERS = Path(__file__).resolve().parent / "solvers"


@dataclass
class Mutant:
    solver: str
    changes: list[tuple[str, str]]
    # The ids in the catalogue that would be true of it. It may make a mistake that has none.
    mistakes: str = ""

    def problem(self) -> str:
        return "lake" if self.solver.lower().startswith("lake") else "garden"

    def source(self) -> str:
        text = (SOLVERS / self.solver).read_text()
        for right, wrong in self.changes:
            if right not in text:
                raise ValueError(f"{self.solver} has no `{right}`")
            text = text.replace(right, wrong)
        return text


QUEUES, RESCAN, TIMES, PONDS = "lake_two_queues.cpp", "lake_rescan.py", "LakeMeltTimes.java", "lake_union_find.js"
ONE, EACH = "garden_one_queue.cpp", "garden_queue_each.py"
DRY_SWANS = ("!= 'X') water", "== '.') water")
MELTS_FIRST = ("int day = 0;", "int day = 1; melt();")
UNSORTED = ("sort(fluids.begin(), fluids.end());", "")
ANY_TIME = (" && second[y][x] == second[r][c] + 1", "")
CORNERS = "STEPS + [(-1, -1), (-1, 1), (1, -1), (1, 1)]"

MUTANTS = [
    Mutant(QUEUES, [DRY_SWANS], "swan-cell-is-not-water"),
    Mutant(QUEUES, [MELTS_FIRST], "melts-before-looking"),
    Mutant(QUEUES, [DRY_SWANS, MELTS_FIRST], "swan-cell-is-not-water melts-before-looking"),
    Mutant(QUEUES, [("r >= 0 && c >= 0", "r > 0 && c > 0")], "misses-an-edge"),
    Mutant(QUEUES, [("r < rows && c < cols; }", "r < cols && c < rows; }")], "swaps-rows-and-columns"),
    Mutant(QUEUES, [("cin >> rows >> cols", "cin >> cols >> rows")], "swaps-rows-and-columns"),
    Mutant(QUEUES, [("SIDE = 1500", "SIDE = 1000")]),
    Mutant(QUEUES, [("r < rows && c < cols; }", "r <= rows && c <= cols; }")]),
    Mutant(QUEUES, [("int left = water.size(); left > 0; --left", "; !water.empty();")], "melts-in-place"),
    Mutant(QUEUES, [("int day = 0;", "int day = 1;")]),
    Mutant(QUEUES, [("cout << day", "cout << day % 256")]),
    Mutant(QUEUES, [("while (!meet())", "while (day < 12 && !meet())")], "caps-the-days"),
    Mutant(QUEUES, [(", seen[r][c] = true;", ";")]),
    Mutant(QUEUES, [("seen[y][x] = true;", "")]),
    Mutant(RESCAN, [('if lake[r][c] != "X"]', 'if lake[r][c] == "."]')], "swan-cell-is-not-water"),
    Mutant(RESCAN, [("STEPS):", f"{CORNERS}):")], "moves-diagonally"),
    Mutant(RESCAN, [("STEPS[:]", CORNERS), ("day = 0", "day = 1; melt()")], "melts-diagonally melts-before-looking"),
    Mutant(RESCAN, [("water = [", "water = ("), ('!= "X"]', '!= "X")')], "melts-in-place"),
    Mutant(RESCAN, [("c + x < cols", "c + x < rows")], "swaps-rows-and-columns"),
    Mutant(TIMES, [("low = 0, high", "low = 1, high")], "melts-before-looking"),
    Mutant(TIMES, [("!= 'X') reached", "== '.') reached")], "swan-cell-is-not-water"),
    Mutant(TIMES, [("melts[to] <= day", "melts[to] < day")]),
    Mutant(TIMES, [("y >= rows", "y > rows")]),
    Mutant(PONDS, [("if (!ice[to]) pond", "pond")], "joins-through-ice"),
    Mutant(PONDS, [("at >= cols", "at > cols")]),
    Mutant(PONDS, [("console.log(day)", "if (day) console.log(day)")]),
    Mutant(PONDS, [("readFileSync(0,", 'readFileSync("input.txt",')]),
    Mutant(ONE, [UNSORTED], "unsorted-permutation"),
    Mutant(ONE, [ANY_TIME], "ignores-arrival-time"),
    Mutant(ONE, [UNSORTED, ("soil[y][x] == 0", "soil[y][x] != 1")], "unsorted-permutation unused-sites-block"),
    Mutant(ONE, [("int count = 0;", "static int count = 0;")], "keeps-state-between-placements"),
    Mutant(ONE, [("memset(colour, 0, sizeof colour);", "")], "keeps-state-between-placements"),
    Mutant(ONE, [("if (colour[r][c] == FLOWER) continue;", "")], "flowers-keep-spreading"),
    Mutant(ONE, [("colour[y][x] + colour[r][c] == 3", "colour[y][x] != FLOWER")], "blooms-with-itself"),
    Mutant(ONE, [("second[r][c] = 0", "second[r][c] = fluids[i] - 1")], "colours-out-of-step"),
    Mutant(ONE, [("do best", "if (0) best"), ("end()));", "end())) best = max(best, flowers(fluids));")],
           "skips-the-first-permutation"),
    Mutant(ONE, [("y < 0 || x < 0 || ", "")]),
    Mutant(ONE, [("[50][50]", "[40][40]")]),
    Mutant(EACH, [("combinations(sites, green + red)", "[sites[: green + red]]")], "skips-placements"),
    Mutant(EACH, [("combinations(chosen, green)", "[chosen[:green]]")], "tries-one-colouring"),
    Mutant(EACH, [(" if soil[r][c] != 0", "")], "spreads-through-lakes"),
    Mutant(EACH, [("greens, reds = greens ^ both, reds ^ both", "")],
           "flowers-keep-spreading compares-two-separate-searches"),
    Mutant(EACH, [("stride = cols + 1", "stride = cols")]),
    Mutant(EACH, [("count += both", "count = both")]),
    Mutant(EACH, [("best = max(best, flowers(", "best = max(0, flowers(")], "keeps-the-last-count"),
]

# Right answers, too slowly. Each has the lines of which one should be named.
SLOW = [
    (Mutant(RESCAN, []), range(10, 29)),
    (Mutant(RESCAN, [("seen.add((y, x))", "pass"), ("in ahead:", "in ahead:\n        seen.add((r, c))")]),
     range(10, 20)),
    (Mutant(TIMES, [("(low + high) / 2", "low")]), range(10, 24)),
    (Mutant(PONDS, [("water = melted;", "water = water.concat(melted);")]), range(11, 24)),
    (Mutant(QUEUES, [("water.pop();", "water.pop(), water.push({r, c});")]), range(10, 19)),
    (Mutant(QUEUES, [("seen[y][x] = true;", ""), ("swim.front();", "swim.front(); seen[r][c] = true;")]),
     range(10, 30)),
    (Mutant(EACH, [("import combinations", "import combinations, permutations"),
                   ("combinations(sites,", "permutations(sites,")]), range(12, 31)),
    (Mutant(ONE, [("int count = 0;", "int count = 0, now = -1; volatile int wet = 0;"),
                  ("ahead.front();", "ahead.front(); if (second[r][c] > now) for (int at = (++now, 0); "
                                     "at < rows * cols; ++at) wet = wet + soil[at % rows][at % cols];")]),
     range(20, 21)),
]
