"""Swan Lake: melt and search afresh each day. It is right, but too slow for the largest lakes."""

rows, cols = map(int, input().split())
lake = [list(input()) for _ in range(rows)]
swan, partner = [(r, c) for r in range(rows) for c in range(cols) if lake[r][c] == "L"]
STEPS = [(-1, 0), (1, 0), (0, -1), (0, 1)]


def around(r: int, c: int, steps: list[tuple[int, int]]) -> list[tuple[int, int]]:
    return [(r + y, c + x) for y, x in steps if 0 <= r + y < rows and 0 <= c + x < cols]


def meet() -> bool:
    seen, ahead = {swan}, [swan]
    for r, c in ahead:
        for y, x in around(r, c, STEPS):
            if lake[y][x] != "X" and (y, x) not in seen:
                seen.add((y, x))
                ahead.append((y, x))
    return partner in seen


def melt() -> None:
    water = [(r, c) for r in range(rows) for c in range(cols) if lake[r][c] != "X"]
    for r, c in water:
        for y, x in around(r, c, STEPS[:]):
            if lake[y][x] == "X":
                lake[y][x] = "."


day = 0
while not meet():
    melt()
    day += 1
print(day)
