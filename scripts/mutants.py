#!/usr/bin/env python3
"""Measure how many faulty solvers `stress` explains, and how many a set made by `audit --fix` fails."""

import argparse
import csv
import json
import tempfile
from pathlib import Path
from subprocess import run

from mutations import MUTANTS, SLOW, SOLVERS, Mutant
from timing import heading, row

TRIVIAL = {"lake": "1 2\nLL\n", "garden": "2 2 1 1\n2 1\n1 2\n"}


def write(folder: Path, number: int, mutant: Mutant) -> Path:
    path = folder / mutant.problem() / f"{number}{Path(mutant.solver).suffix}"
    path.parent.mkdir(exist_ok=True)
    path.write_text(mutant.source())
    return path


def explaining(gridwave: Path, sources: list[Path], seed: int) -> None:
    heading("stress", "Source", "Verdict", "Mistakes", "Line", "Patterns", "Named wrongly")
    found, explained, named, wrongly = 0, 0, 0, 0
    right = [Mutant(path.name, []) for path in sorted(SOLVERS.iterdir()) if path.is_file()]
    for mutant, path in [*zip(MUTANTS, sources, strict=True), *((one, SOLVERS / one.solver) for one in right)]:
        words = ["stress", mutant.problem(), f"--run={path}", "--json", "--budget=10s", f"--seed={seed}"]
        report = json.loads(run([gridwave, *words], capture_output=True, check=False).stdout)
        is_wrong = not set(report["mistakes"]) <= set(mutant.mistakes.split())
        said = " ".join(report["mistakes"]), report["location"] or "", "; ".join(report["traits"])
        row(path.name, report["verdict"], *said, "yes" if is_wrong else "")
        found += bool(mutant.changes) and report["verdict"] != "AC"
        explained += bool(mutant.changes) and any(said)
        named += bool(mutant.mistakes and report["mistakes"])
        wrongly += is_wrong or not mutant.changes and report["verdict"] != "TLE" and any(said)
    known = sum(bool(mutant.mistakes) for mutant in MUTANTS)
    print(f"\nOf {len(MUTANTS)}: {found} failed, {explained} explained, {named} of {known} named, {wrongly} wrongly.")


def slowness(gridwave: Path, folder: Path, seed: int) -> None:
    heading("stress on slow solvers", "Solver", "Verdict", "Line", "Right")
    named = 0
    for number, (mutant, lines) in enumerate(SLOW, len(MUTANTS)):
        words = ["stress", mutant.problem(), f"--run={write(folder, number, mutant)}", "--json", f"--seed={seed}"]
        report = json.loads(run([gridwave, *words], capture_output=True, check=False).stdout)
        is_right = report["location"] is not None and int(report["location"].rsplit(":")[-1]) in lines
        row(mutant.solver, report["verdict"], report["location"] or "", "yes" if is_right else "no")
        named += is_right
    print(f"\nOf {len(SLOW)}: {named} get the right line.")


def catching(gridwave: Path, folder: Path, seed: int) -> None:
    heading("audit --fix from one trivial test", "Problem", "Tests", "Solvers", "Passed them all")
    for problem, text in TRIVIAL.items():
        tests, grades = folder / f"{problem}-tests", folder / "grades.csv"
        tests.mkdir()
        (tests / "1.in").write_text(text)
        run([gridwave, "audit", tests, "--fix", f"--seed={seed}"], capture_output=True, check=True)
        words = ["judge", tests, "--run", folder / problem, "--fail-fast", "--grades", grades]
        run([gridwave, *map(str, words)], capture_output=True, check=False)
        with grades.open() as file:
            records = list(csv.DictReader(file))
        survivors = [record["program"] for record in records if record["verdict"] == "AC"]
        row(problem, len(list(tests.glob("*.in"))), len(records), " ".join(survivors) or "none")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gridwave", type=Path, help="the program to measure")
    parser.add_argument("--only", choices=["stress", "slow", "audit"])
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, gridwave = Path(name), arguments.gridwave.resolve()
        sources = [write(folder, number, mutant) for number, mutant in enumerate(MUTANTS)]
        if arguments.only in (None, "stress"):
            explaining(gridwave, sources, arguments.seed)
        if arguments.only in (None, "slow"):
            slowness(gridwave, folder, arguments.seed)
        if arguments.only in (None, "audit"):
            catching(gridwave, folder, arguments.seed)


if __name__ == "__main__":
    main()
