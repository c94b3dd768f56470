"""Inputs that are hard on bit rows, bounds or tables, for checking that `bits` has no cliff."""

import subprocess
from collections.abc import Callable
from pathlib import Path

GENERATED = {
    "lake-spiral": "lake --shape spiral",
    "lake-checkerboard": "lake --shape checkerboard",
    "lake-one-row": "lake --shape most-days --rows 1 --cols 1000000",
    "lake-one-column": "lake --shape most-days --rows 1000000 --cols 1",
    "garden-spiral": "garden --shape spiral --sites 16 --green 3 --red 3",
    "garden-long-spiral": "garden --shape spiral --rows 500 --cols 500 --sites 12 --green 2 --red 1",
    "garden-2500-sites": "garden --shape open --sites 2500 --green 1 --red 1",
    "garden-2-placements": "garden --shape most-flowers --rows 2000 --cols 2000 --sites 2 --green 1 --red 1",
}


def garden(rows: int, cols: int, green: int, red: int, soil: Callable[[int, int], int]) -> str:
    lines = (" ".join(str(soil(row, col)) for col in range(cols)) for row in range(rows))
    return f"{rows} {cols} {green} {red}\n" + "\n".join(lines) + "\n"


def lake_comb() -> str:
    """Teeth of water, one cell wide, that hang from the top row; the second swan is beyond the last."""
    rows = ["L" + "." * 1496 + "XXX"] + [".X" * 749 + "XX"] * 1498 + [".X" * 749 + "XL"]
    return "1500 1500\n" + "\n".join(rows) + "\n"


DRAWN: dict[str, Callable[[], str]] = {
    "lake-comb": lake_comb,
    "garden-comb": lambda: garden(50, 50, 3, 3, lambda r, c: 2 if (r, c % 4) == (49, 0) else int(r * (c % 2) == 0)),
    "garden-checkerboard": lambda: garden(50, 50, 2, 1, lambda r, c: 0 if (r + c) % 2 else 2 if r < 6 else 1),
    "garden-no-bloom": lambda: garden(
        50, 50, 2, 2, lambda r, c: 0 if r % 10 == 0 or c % 13 == 0 else 2 if (r % 10, c % 13) == (5, 6) else 1
    ),
    "garden-all-tie": lambda: garden(2, 999, 1, 1, lambda r, c: 0 if r else 1 if c % 2 else 2),
}


def write_all(gridwave: Path, folder: Path) -> None:
    folder.mkdir()
    for name, arguments in GENERATED.items():
        with (folder / f"{name}.in").open("w") as file:
            subprocess.run([gridwave, "gen", *arguments.split()], stdout=file, check=True)
    for name, draw in DRAWN.items():
        (folder / f"{name}.in").write_text(draw())
