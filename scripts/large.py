"""The sections of the benchmark that search large gardens."""

import json
import random
import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import projection
from atlas import garden
from timing import Command, agree, duration, heading, mean_of, race, row, run, times

if TYPE_CHECKING:
    from bench import Bench

# A "minute" is the time in which the baseline tries so many placements of garden-60/open.
PLACEMENTS_IN_A_MINUTE = 2_200_000


def inputs(bench: "Bench", family: str) -> list[Path]:
    if not bench.inputs(family):
        script = Path(__file__).with_name("atlas.py")
        subprocess.run([sys.executable, script, bench.folder, str(bench.seed)], check=True)
    return bench.inputs(family)


def search(bench: "Bench", path: Path, *flags: str, jobs: int = 1) -> tuple[dict[str, Any], float]:
    """Its result and its time, whether or not it is proved."""
    done = run(Command(bench.search(path, *flags, jobs=jobs).words, exit_code=None))
    return json.loads(done.stdout), done.seconds


def atlas(bench: "Bench") -> None:
    sample = Command([bench.baseline["garden"], "--sample", "20000"], bench.folder / "garden-60" / "open.in")
    minute = PLACEMENTS_IN_A_MINUTE / float(run(sample).stdout.split()[0])
    title = f"The atlas, one thread, within {duration(minute)}"
    heading(title, "Garden", "Proved in", "Best", "Upper bound after 10 s", "--heuristic, 2 s")
    for path in inputs(bench, "atlas"):
        trace = bench.folder / "trace.csv"
        result, _ = search(bench, path, f"--time-limit={minute:.1f}s", f"--trace={trace}")
        moments = [[float(cell) for cell in line.split(",")] for line in trace.read_text().splitlines()[1:]]
        proved = next((duration(seconds) for seconds, best, most, _ in moments if best == most), "no")
        bound = min((most for seconds, _, most, _ in moments if seconds <= 10), default=moments[0][2])
        quick, _ = search(bench, path, "--heuristic", "--time-limit=2s")
        row(path.stem, proved, result["answer"], f"{bound:.0f}", quick["answer"])


def crowded(bench: "Bench") -> None:
    heading("2 green and 2 red on many sites, one thread", "Sites", "Time")
    path = bench.folder / "crowded.in"
    for sites in (200, 300, 400, 600):
        path.write_text(garden(random.Random(bench.seed), "lakes", 50, "any", sites, 2, 2))
        row(sites, duration(run(bench.search(path)).seconds))


def questions(bench: "Bench") -> None:
    heading("One fixed site against none, one thread", "Garden", "None", "Green", "Red", "Green", "Red")
    names = "corner", "even", "few-2+1", "few-2+2", "few-3+3", "lattice", "lopsided-1+9", "lopsided-2+10", "many-7+7"
    paths = [path for path in inputs(bench, "atlas") if path.stem in (*names, "rooms", "shore", "wide-200")]
    board = bench.folder / "board.in"
    board.write_text("6 6 4 4\n" + "2 2 2 2 2 2\n" * 6)
    choices, ratios = random.Random(bench.seed), []
    for path in [*paths, *bench.inputs("garden-60"), board]:
        lines = enumerate(path.read_text().splitlines()[1:], 1)
        sites = [f"r{down}c{col}" for down, line in lines for col, soil in enumerate(line.split(), 1) if soil == "2"]
        asked = [bench.search(path, flag, choices.choice(sites)) for flag in ("--green", "--red") * 2]
        plain, *fixed = race([bench.search(path), *asked], 3)
        ratios += [one.seconds / plain.seconds for one in fixed]
        name = str(path.relative_to(bench.folder).with_suffix(""))
        row(name, duration(plain.seconds), *(f"{ratio:.2f}x" for ratio in ratios[-4:]))
    slower = f"{sum(ratio > 1 for ratio in ratios)} of {len(ratios)} are slower"
    row("geometric mean", "", f"{statistics.geometric_mean(ratios):.2f}x", slower, "", "")


def vast(bench: "Bench") -> None:
    heading("Vast gardens, 10 s", "Garden", "Annealer", "in 50 s", "--heuristic", "Plain search", "Two threads, 5 s")
    annealer, ratios = bench.compile("anneal", bench.source("anneal"), "-O3", "-march=native"), []
    for path in inputs(bench, "vast"):
        theirs, longer = (int(run(Command([annealer, seconds], path)).stdout.split()[0]) for seconds in ("10", "50"))
        ours = search(bench, path, "--heuristic", "--time-limit=10s")[0]["answer"]
        plain = search(bench, path, "--time-limit=10s")[0]["answer"]
        shared = search(bench, path, "--heuristic", "--time-limit=5s", jobs=2)[0]["answer"]
        row(path.stem, theirs, longer, ours, plain, shared)
        ratios.append(ours / theirs)
    row("geometric mean", "", "", f"{statistics.geometric_mean(ratios) - 1:+.0%}", "", "")


def shards(bench: "Bench") -> None:
    heading("8 shards, one thread", "Garden", "One search", "All shards against it", "Slowest against their mean")
    for path in bench.inputs("garden-40"):
        whole, part = search(bench, path)[1], bench.folder / "part"
        times = []
        for index in range(1, 9):
            part.unlink(missing_ok=True)
            times.append(run(bench.search(path, f"--shard={index}/8", "-o", part)).seconds)
        row(path.stem, duration(whole), f"{sum(times) / whole:.2f}x", f"{max(times) / statistics.mean(times):.2f}x")


def budget(bench: "Bench") -> None:
    """A fixed limit fits the budget if its whole run takes no longer."""
    heading("A mixed folder, two threads", "Flag", "Time", "Gardens proved")
    folder = bench.folder / "mixed"
    folder.mkdir()
    names = "braid", "even", "few-2+1", "few-3+3", "full-7", "lakes-100", "many-7+7", "marsh", "rooms", "shore"
    hard = [path for path in inputs(bench, "atlas") if path.stem in names]
    for path in [*hard, *bench.inputs("garden-huge"), *bench.inputs("tiny")[:40]]:
        shutil.copy(path, folder / f"{path.parent.name}-{path.name}")
    for flag in ("--budget=30s", "--time-limit=6s", "--time-limit=8s", "--time-limit=10s"):
        done = run(Command([bench.gridwave, "batch", folder, "--fresh", "--json", "-q", "-j2", flag], exit_code=None))
        records = [json.loads(line) for line in done.stdout.splitlines()]
        proved = sum(record["answer"] is not None for record in records if "atlas-" in record["case"])
        row(flag, duration(done.seconds), f"{proved} of {len(hard)}")


def threads(bench: "Bench") -> None:
    """The gains over one thread. Two runs that share nothing show what the machine's two cores can give."""
    heading("Threads", "Garden", "One thread", "Two", "Two separate runs", "16, projected", "64, projected")
    names = "wide-600", "few-2+1", "wide-200", "few-3+3", "even", "lattice", "many-7+7", "rooms"
    paths = [path for path in inputs(bench, "atlas") if path.stem in names]
    projected: dict[int, list[float]] = {16: [], 64: []}
    for path in paths + [bench.folder / "garden-60" / name for name in ("open.in", "lakes.in")]:
        apart = Command(["sh", "-c", '"$@" & "$@"; wait', "sh", *bench.search(path).words])
        one, two, both = race([bench.search(path), bench.search(path, jobs=2), apart], 3)
        agree(path, one.stdout, two.stdout)
        for jobs, gains in projected.items():
            search_on_many = bench.search(path, jobs=jobs)
            gains.append(one.seconds / statistics.median(projection.seconds(search_on_many) for _ in range(3)))
        real = f"{one.seconds / two.seconds:.2f}x", f"{2 * one.seconds / both.seconds:.2f}x"
        name = f"{path.parent.name}/{path.stem}".removeprefix("atlas/")
        row(name, duration(one.seconds), *real, *(times(gains[-1]) for gains in projected.values()))
    row("geometric mean", "", "", "", *map(mean_of, projected.values()))


SECTIONS = {section.__name__: section for section in (threads, atlas, crowded, questions, vast, shards, budget)}
