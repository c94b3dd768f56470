#!/usr/bin/env python3
"""Exits with 42 if standard input is exactly a valid case, and with 43 if it is not."""

import re
import sys
from collections.abc import Callable


def numbers(line: str, count: int) -> list[int]:
    words = line.split(" ")
    is_valid = len(words) == count and all(re.fullmatch("[1-9][0-9]{0,3}", word) for word in words)
    return [int(word) for word in words] if is_valid else [0] * count


def lake(head: str, grid: list[str]) -> bool:
    rows, cols = numbers(head, 2)
    is_drawn = len(grid) == rows and all(len(row) == cols and re.fullmatch("[.XL]+", row) for row in grid)
    return 1 <= rows <= 1500 and 1 <= cols <= 1500 and is_drawn and "".join(grid).count("L") == 2


def garden(head: str, grid: list[str]) -> bool:
    rows, cols, green, red = numbers(head, 4)
    is_drawn = all(len(row) == 2 * cols - 1 and re.fullmatch("[012]( [012])*", row) for row in grid)
    has_fluids = 1 <= green <= 5 and 1 <= red <= 5 and green + red <= "".join(grid).count("2") <= 10
    return 2 <= rows <= 50 and 2 <= cols <= 50 and len(grid) == rows and is_drawn and has_fluids


def main(is_valid: Callable[[str, list[str]], bool]) -> None:
    lines = sys.stdin.buffer.read().decode("latin-1").split("\n")
    sys.exit(42 if len(lines) > 2 and lines[-1] == "" and is_valid(lines[0], lines[1:-1]) else 43)
