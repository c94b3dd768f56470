"""Python loads this before the program. gridwave puts the number of steps in place of the round number."""

import atexit
import os
import re
import sys
import threading
from collections.abc import Callable
from types import FrameType

FOLDER = os.path.dirname(__file__)
files: "dict[str, tuple[list[list[int]], Callable[..., object]]]" = {}
steps = 0


def save() -> None:
    sys.settrace(None)
    with open("counts", "w", encoding="utf-8") as file:
        for name, (lines, _) in files.items():
            file.writelines(f"{' '.join(map(str, own))} {name}:{line}\n" for line, own in enumerate(lines) if own[0])


def start_counting(name: str) -> None:
    with open(name, encoding="utf-8") as source:
        queues = [re.search(r"(?<![\w.])(\w+)\.pop\(0\)", text) for text in ["", *source, ""]]
    lines = [[0, 0, 0, 0] for _ in queues]

    def on_line(frame: FrameType, event: str, _: object) -> object:
        global steps
        if event == "line":
            line = frame.f_lineno or 0
            own, queue = lines[line], queues[line]
            steps += 1
            own[0] += 1
            own[1] = own[1] or steps
            own[2] = steps
            if queue:
                items = frame.f_locals.get(queue[1], frame.f_globals.get(queue[1]))
                own[3] += len(items) if isinstance(items, list) else 0
            if steps == 999999999999:
                save()
                os._exit(0)
        return on_line

    files[name] = lines, on_line


def on_call(frame: FrameType, _event: str, _: object) -> object:
    name = frame.f_code.co_filename
    if name not in files:
        if not name.startswith(FOLDER) or name == __file__:
            return None
        start_counting(name)
    return files[name][1]


atexit.register(save)
threading.settrace(on_call)  # type: ignore[arg-type]
sys.settrace(on_call)  # type: ignore[arg-type]
