"""How long the pieces that one thread measured would take on many cores."""

import heapq
from collections.abc import Sequence


def duration(tasks: int, pieces: Sequence[tuple[float, int]], cores: int) -> float:
    """Each piece has its seconds, and the number of tasks that it left. The search started with `tasks`.

    One thread always takes the last task that was left, which tells each piece's parent. The cores take tasks
    in the same way, each as soon as its parent is done.
    """
    children: list[list[int]] = [[] for _ in range(len(pieces) + 1)]
    parents = [len(pieces)] * tasks
    for piece, (_, left) in enumerate(pieces):
        children[parents.pop()].append(piece)
        parents += [piece] * left

    now, waiting = 0.0, children[-1][::-1]
    running: list[tuple[float, int]] = []
    while waiting or running:
        while waiting and len(running) < cores:
            piece = waiting.pop()
            heapq.heappush(running, (now + pieces[piece][0], piece))
        now, piece = heapq.heappop(running)
        waiting += children[piece][::-1]
    return now
