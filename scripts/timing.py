"""Timing whole processes side by side, and printing tables."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Command:
    words: Sequence[str | Path]
    stdin: Path | None = None
    env: dict[str, str] = field(default_factory=dict)
    # None allows any that does not stand for an error.
    exit_code: int | None = 0


@dataclass
class Run:
    seconds: float
    stdout: str
    stderr: str


def run(command: Command) -> Run:
    with (command.stdin or Path(os.devnull)).open() as stdin, tempfile.TemporaryDirectory() as state:
        # Even with --fresh, a long search is saved, and it must not go to the user's own folder.
        env = {**os.environ, "XDG_STATE_HOME": state, **command.env}
        started = time.perf_counter()
        done = subprocess.run(command.words, stdin=stdin, env=env, capture_output=True, text=True, check=False)
        seconds = time.perf_counter() - started
    if done.returncode not in ([0, 1, 3] if command.exit_code is None else [command.exit_code]):
        sys.exit(f"{command.words} exited with {done.returncode}: {done.stderr}")
    return Run(seconds, done.stdout, done.stderr)


def race(commands: Sequence[Command], rounds: int) -> list[Run]:
    """Each command's median run. They take turns, so that a noisy moment slows them alike."""
    runs = [[run(command) for command in commands] for _ in range(rounds)]
    return [sorted(own, key=lambda one: one.seconds)[rounds // 2] for own in zip(*runs, strict=True)]


def agree(name: object, *answers: object) -> None:
    if any(answer != answers[0] for answer in answers):
        sys.exit(f"the answers differ on {name}: {answers}")


def heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.{1 if seconds < 0.1 else 0}f} ms"
    return f"{seconds:,.{1 if seconds < 100 else 0}f} s"


def times(ratio: float) -> str:
    return f"{ratio:.1f}x" if ratio < 100 else f"{float(f'{ratio:.3g}'):,.0f}x"


def mean_of(ratios: Sequence[float]) -> str:
    return times(statistics.geometric_mean(ratios))
