#!/usr/bin/env python3
"""Measure gridwave against the C++ baselines, as whole processes, and check that their answers agree."""

import argparse
import csv
import io
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import awkward
import large
from timing import Command, Run, agree, duration, heading, mean_of, race, row, run, times

SCRIPTS = Path(__file__).resolve().parent
SECTIONS = [
    "lakes", "gardens", "plain", "proofs", "tiny", "batches", "instructions", "searches", "growth",
    "cliffs", "judging", "grading", *large.SECTIONS,
]
# One change each to a baseline, and the problem that it then gets wrong.
FAULTS = {
    "melts before looking": ("lake", 'printf("%d\\n", day)', 'printf("%d\\n", day ? day : 1)'),
    "swan cells melt no ice": ("lake", "if (row[c] != 'X') water", "if (row[c] == '.') water"),
    "days in 8 bits": ("lake", 'printf("%d\\n", day)', 'printf("%d\\n", day & 255)'),
    "ignores arrival time": ("garden", " && arrival[next] == time", ""),
    "flowers in 8 bits": ("garden", "return count;", "return count & 255;"),
}
# Builds the source $1, and runs it on the tests in $0 until it fails one.
GRADE_BY_HAND = """
program=$0/$(basename "$1").exe
g++ -O2 -w -static -std=gnu++17 -o "$program" "$1" -lm || exit 0
for test in "$0"/*.in; do
    [ "$(timeout 1 "$program" < "$test")" = "$(cat "${test%.in}.out")" ] || exit 0
done
echo AC
"""


def stats_of(search: Run) -> dict[str, Any]:
    return dict(json.loads(search.stderr.splitlines()[-1]))


class Bench:
    def __init__(self, gridwave: Path, folder: Path, seed: int) -> None:
        self.gridwave, self.folder, self.seed = gridwave, folder, seed
        subprocess.run([sys.executable, SCRIPTS / "workloads.py", folder, str(seed)], check=True)
        self.baseline = {name: self.compile(name, self.source(name)) for name in ("lake", "garden")}

    def source(self, name: str) -> str:
        return (SCRIPTS / "baseline" / f"{name}.cpp").read_text()

    def compile(self, name: str, source: str, *flags: str) -> Path:
        program = self.folder / f"{name}.bin"
        subprocess.run(["g++", "-O2", *flags, "-x", "c++", "-o", program, "-"], input=source, text=True, check=True)
        return program

    def inputs(self, workload: str) -> list[Path]:
        return sorted((self.folder / workload).glob("*.in"))

    def generate(self, arguments: str, seed: int | None = None) -> Path:
        path = self.folder / "generated.in"
        words: list[str | Path] = [self.gridwave, "gen", *arguments.split(), f"--seed={seed or self.seed}"]
        with path.open("w") as file:
            subprocess.run(words, stdout=file, check=True)
        return path

    def search(self, path: Path, *flags: str | Path, jobs: int = 1) -> Command:
        return Command([self.gridwave, "search", path, "--fresh", "--json", "--stats", "-q", f"-j{jobs}", *flags])

    def lakes(self) -> None:
        heading("Lakes, one file a run", "Input", "Baseline", "gridwave", "Ratio", "Against wc -l")
        ratios, floors = [], []
        for path in self.inputs("lake"):
            solve, count = Command([self.gridwave, "solve", path]), Command([shutil.which("wc") or "wc", "-l", path])
            theirs, counted, ours = race([Command([self.baseline["lake"]], path), count, solve], 21)
            agree(path, theirs.stdout, ours.stdout)
            ratios.append(theirs.seconds / ours.seconds)
            floors.append(ours.seconds / counted.seconds)
            row(path.stem, duration(theirs.seconds), duration(ours.seconds), times(ratios[-1]), times(floors[-1]))
        row("geometric mean", "", "", mean_of(ratios), mean_of(floors))

    def gardens(self) -> None:
        self.families("garden-contest", "garden-large", "garden-huge", "garden-odd", rounds=5)

    def plain(self) -> None:
        heading("Against the plain method, two threads", "Input", "--engine queue", "bits", "Ratio")
        fourteen = self.generate("garden --shape lakes --sites 14 --green 5 --red 5")
        for path in [self.folder / "lake" / "ponds.in", self.folder / "garden-contest" / "lakes.in", fourteen]:
            solve: list[str | Path] = [self.gridwave, "solve", path, "--fresh", "--json", "-j2"]
            queue, bits = race([Command([*solve, "--engine=queue"]), Command(solve)], 3)
            agree(path, queue.stdout, bits.stdout)
            row(path.stem, duration(queue.seconds), duration(bits.seconds), times(queue.seconds / bits.seconds))

    def proofs(self) -> None:
        self.families("garden-40", "garden-60", rounds=1)

    def families(self, *workloads: str, rounds: int) -> None:
        heading("Gardens, one thread", "Input", "Placements", "Baseline", "gridwave", "Subsets simulated", "Ratio")
        for workload in workloads:
            ratios = [self.garden(path, rounds) for path in self.inputs(workload)]
            row(f"{workload}, geometric mean", "", "", "", "", mean_of(ratios))

    def garden(self, path: Path, rounds: int) -> float:
        is_small = path.parent.name == "garden-contest"
        flags = ["--count"] if is_small else ["--sample", "500" if path.stem == "wide" else "10000"]
        theirs, ours = race([Command([self.baseline["garden"], *flags], path), self.search(path)], rounds)
        result = json.loads(ours.stdout)
        placements = int(result["placements"])
        if is_small:
            agree(path, theirs.stdout.split(), [str(result["answer"]), result["optimal"]])
        else:
            self.confirm(path, result)
        seconds = theirs.seconds if is_small else placements / float(theirs.stdout.split()[0])
        name, simulated = f"{path.parent.name}/{path.stem}", stats_of(ours)["simulated"]
        ratio = seconds / ours.seconds
        row(name, f"{placements:,}", duration(seconds), duration(ours.seconds), f"{simulated:,}", times(ratio))
        return ratio

    def confirm(self, path: Path, result: dict[str, Any]) -> None:
        """The baseline cannot finish, so it searches the colourings of the winning sites alone."""
        size, *rows = path.read_text().splitlines()
        grid = [line.replace("2", "1").split() for line in rows]
        for down, across in result["green"] + result["red"]:
            grid[down - 1][across - 1] = "2"
        winners = self.folder / "winners.in"
        winners.write_text("\n".join([size, *map(" ".join, grid)]) + "\n")
        agree(path, int(run(Command([self.baseline["garden"]], winners)).stdout), result["answer"])

    def xargs(self, paths: list[Path]) -> Command:
        listing = self.folder / "listing"
        listing.write_text("".join(f"{self.baseline[path.stem.split('-')[0]]}\0{path}\0" for path in paths))
        return Command(["xargs", "-0", "-P2", "-n2", "sh", "-c", '"$0" < "$1"'], listing)

    def tiny(self) -> None:
        heading("10,000 tiny cases, two threads", "xargs -P2", "gridwave batch", "Ratio")
        batch = Command([self.gridwave, "batch", self.folder / "tiny", "--fresh", "-j2"])
        [before], theirs, [after] = race([batch], 5), run(self.xargs(self.inputs("tiny"))), race([batch], 5)
        answers = [record["answer"] for record in csv.DictReader(io.StringIO(after.stdout))]
        agree("tiny", sorted(theirs.stdout.split()), sorted(answers))
        ours = (before.seconds + after.seconds) / 2
        row(duration(theirs.seconds), duration(ours), times(theirs.seconds / ours))

    def batches(self) -> None:
        csv_file = self.folder / "results.csv"
        heading("10,000 tiny cases and the journal", "Without", "With", "Difference")
        batch: list[str | Path] = [self.gridwave, "batch", self.folder / "tiny", "--fresh", "-j2"]
        plain, kept = race([Command(batch), Command([*batch, "-o", csv_file])], 41)
        row(duration(plain.seconds), duration(kept.seconds), f"{kept.seconds / plain.seconds - 1:.1%}")

        heading("200 gardens of 30 sites", "One thread", "Two", "Ratio")
        gardens = self.folder / "gardens"
        gardens.mkdir()
        for number in range(200):
            shape = f"garden --shape {('open', 'lakes')[number % 2]} --sites 30 --green 5 --red 5"
            self.generate(shape, seed=1000 * self.seed + number).rename(gardens / f"{number}.in")
        batch = [self.gridwave, "batch", gardens, "--fresh", "-o", csv_file]
        one, two = race([Command([*batch, f"-j{n}"]) for n in (1, 2)], 1)
        row(duration(one.seconds), duration(two.seconds), f"{one.seconds / two.seconds:.2f}x")

    def instructions(self) -> None:
        def has(name: str) -> bool:
            words: list[str | Path] = ["env", f"GRIDWAVE_SIMD={name}", self.gridwave, "--version"]
            return subprocess.run(words, capture_output=True, check=False).returncode == 0

        names = [name for name in ("avx512", "avx2", "neon", "baseline") if has(name)]
        heading("garden-huge on each instruction set that this CPU has", "Input", *names)
        for path in self.inputs("garden-huge"):
            runs = race([Command(self.search(path).words, env={"GRIDWAVE_SIMD": name}) for name in names], 3)
            agree(path, *(one.stdout for one in runs))
            row(path.stem, *(duration(one.seconds) for one in runs))

    def searches(self) -> None:
        heading("--heuristic --time-limit 200ms", "Input", "Found", "Optimum")
        for path in self.inputs("garden-huge"):
            quick = Command(self.search(path, "--heuristic", "--time-limit=200ms", jobs=2).words, exit_code=None)
            row(path.stem, *(json.loads(one.stdout)["answer"] for one in race([quick, self.search(path, jobs=2)], 1)))
        heading("--time-limit 5s, one thread", "Input", "At least", "At most", "Checkpoint")
        checkpoint = self.folder / "checkpoint"
        for path in self.inputs("garden-60"):
            checkpoint.unlink(missing_ok=True)
            words = self.search(path, "--time-limit=5s", "--checkpoint", checkpoint).words
            found = json.loads(subprocess.run(words, capture_output=True, check=False).stdout)
            row(path.stem, found["answer"], found.get("upper_bound", "proved"), f"{checkpoint.stat().st_size:,} bytes")
        heading("Checkpoints", "Without", "With", "Difference")
        path = self.folder / "garden-40" / "even-1.in"
        plain = self.search(path, jobs=2)
        saving = self.search(path, "--checkpoint", checkpoint, jobs=2)
        afresh = Command(["sh", "-c", 'rm -f "$0"; exec "$@"', checkpoint, *saving.words])
        without, saved = race([plain, afresh], 5)
        row(duration(without.seconds), duration(saved.seconds), f"{saved.seconds / without.seconds - 1:.1%}")

    def growth(self) -> None:
        heading("Sites, with 5 green and 5 red on open land, one thread", "Sites", "Placements", "Time", "Simulated")
        for sites in (20, 30, 40, 50, 60, 70):
            found = run(self.search(self.generate(f"garden --shape open --sites {sites} --green 5 --red 5")))
            placements = int(json.loads(found.stdout)["placements"])
            row(sites, f"{placements:.1e}", duration(found.seconds), f"{stats_of(found)['simulated']:,}")
        heading("Frozen lakes", "Side", "Time")
        for side in (1500, 3000, 7500, 15000):
            path = self.generate(f"lake --shape most-days --rows {side} --cols {side}")
            row(f"{side:,}", duration(race([Command([self.gridwave, "solve", path])], 3)[0].seconds))

    def cliffs(self) -> None:
        heading("Awkward shapes, two threads", "Input", "queue", "bits", "Ratio")
        awkward.write_all(self.gridwave, self.folder / "awkward")
        for path in self.inputs("awkward"):
            solve: list[str | Path] = [self.gridwave, "solve", path, "--fresh", "--json", "-j2"]
            rounds = 1 if path.stem == "garden-2500-sites" else 5
            queue, bits = race([Command([*solve, "--engine=queue"]), Command(solve)], rounds)
            agree(path, queue.stdout, bits.stdout)
            row(path.stem, duration(queue.seconds), duration(bits.seconds), times(queue.seconds / bits.seconds))

    def judging(self) -> None:
        heading("Judging 1,000 tiny lakes, two at a time", "xargs -P2", "gridwave judge", "Ratio")
        lakes = [path for path in self.inputs("tiny") if path.stem.startswith("lake")][:1000]
        (self.folder / "judged").mkdir()
        copies = [Path(shutil.copy(path, self.folder / "judged")) for path in lakes]
        judge = Command([self.gridwave, "judge", self.folder / "judged", "--run", self.baseline["lake"], "-j2"])
        theirs, ours = race([self.xargs(copies), judge], 5)
        row(duration(theirs.seconds), duration(ours.seconds), times(theirs.seconds / ours.seconds))
        heading("stress: finding and shrinking", "Fault", "Time")
        for name, (problem, right, wrong) in FAULTS.items():
            program = self.compile("faulty", self.source(problem).replace(right, wrong))
            stress = Command([self.gridwave, "stress", problem, "--run", program, f"--seed={self.seed}"], exit_code=1)
            row(name, duration(run(stress).seconds))

    def grading(self) -> None:
        heading("A class of 30 in C++ on 20 lakes, two at a time", "xargs -P2", "gridwave judge", "Time against xargs")
        tests, students = self.folder / "exam", self.folder / "class"
        run(Command([self.gridwave, "gen", "lake", "--count=20", f"--seed={self.seed}", "-o", tests]))
        students.mkdir()
        changes = [(right, wrong) for problem, right, wrong in FAULTS.values() if problem == "lake"]
        changes.append(('printf("%d', 'for (volatile int spin = 0;;) spin = 1; printf("%d'))
        for number in range(30):
            right, wrong = changes[number] if number < len(changes) else ("", "")
            (students / f"{number}.cpp").write_text(self.source("lake").replace(right, wrong))
        listing = self.folder / "listing"
        listing.write_text("".join(f"{path}\0" for path in sorted(students.iterdir())))
        by_hand = Command(["xargs", "-0", "-P2", "-n1", "sh", "-c", GRADE_BY_HAND, tests], listing)
        judge = Command([self.gridwave, "judge", tests, "--run", students, "--fail-fast", "-j2"], exit_code=1)
        theirs, ours = race([by_hand, judge], 3)
        agree("the class", theirs.stdout.split().count("AC"), ours.stdout.split().count("AC"))
        row(duration(theirs.seconds), duration(ours.seconds), f"{ours.seconds / theirs.seconds:.2f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}; all by default")
    parser.add_argument("--seed", type=int, default=1, help="decides the inputs")
    parser.add_argument("--gridwave", type=Path, help="the program to measure; by default a release build is made")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(unknown)}")
    if not arguments.gridwave:
        subprocess.run(["cargo", "build", "--release", "--target-dir=target"], cwd=SCRIPTS.parent, check=True)
    gridwave = (arguments.gridwave or SCRIPTS.parent / "target/release/gridwave").resolve()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(gridwave, Path(folder), arguments.seed)
        print(f"# {run(Command([gridwave, '--version'])).stdout.strip()}, seed {arguments.seed}")
        for section in arguments.sections or SECTIONS:
            (large.SECTIONS.get(section) or getattr(Bench, section))(bench)


if __name__ == "__main__":
    main()
