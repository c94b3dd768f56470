"""Python loads this before the program. gridwave puts the number of steps in place of the round number."""

import atexit
import os
import sys
import threading
from collections.abc import Callable
from types import FrameType

FOLDER = os.path.dirname(__file__)
files: "dict[str, tuple[list[int], Callable[..., object]]]" = {}
steps = 0


def save() -> None:
    sys.settrace(None)
    with open("counts", "w", encoding="utf-8") as file:
        for name, (counts, _) in files.items():
            file.writelines(f"{count} {name}:{line}\n" for line, count in enumerate(counts) if count)


def start_counting(name: str) -> None:
    counts = [0] * (os.path.getsize(name) + 2)

    def on_line(frame: FrameType, event: str, _: object) -> object:
        global steps
        if event == "line":
            counts[frame.f_lineno or 0] += 1
            steps += 1
            if steps == 999999999999:
                save()
                os._exit(0)
        return on_line

    files[name] = counts, on_line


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
