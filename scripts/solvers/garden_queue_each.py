"""The garden: a front for each colour, as bits of one number."""

from itertools import combinations

rows, cols, green, red = map(int, input().split())
soil = [list(map(int, input().split())) for _ in range(rows)]
stride = cols + 1
land = sum(1 << (r * stride + c) for r in range(rows) for c in range(cols) if soil[r][c] != 0)
sites = [1 << (r * stride + c) for r in range(rows) for c in range(cols) if soil[r][c] == 2]


def grown(front: int) -> int:
    return front << 1 | front >> 1 | front << stride | front >> stride


def flowers(greens: int, reds: int) -> int:
    free, count = land & ~(greens | reds), 0
    while greens and reds:
        greens, reds = grown(greens) & free, grown(reds) & free
        free &= ~(greens | reds)
        both = greens & reds
        count += both.bit_count()
        greens, reds = greens ^ both, reds ^ both
    return count


best = 0
for chosen in combinations(sites, green + red):
    for some in combinations(chosen, green):
        best = max(best, flowers(sum(some), sum(chosen) - sum(some)))
print(best)
