"""How long a command would take if each of its threads had a core. It needs Linux.

The command is held to one core, and looked at every few milliseconds. The processor time that it used since the last
look is divided by the number of its threads that are ready to run. So the set-up, locks and repeated work all show.
Memory bandwidth and shared caches do not.
"""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from timing import Command


def threads_of(process: int) -> Iterator[tuple[str, bool, float]]:
    """Each thread's id, whether it is ready to run, and the seconds for which it has run."""
    for thread in Path("/proc", str(process), "task").iterdir():
        try:
            state = (thread / "stat").read_text().rsplit(")", 1)[1].split()[0]
            nanoseconds = (thread / "schedstat").read_text().split()[0]
        except (OSError, IndexError):
            continue
        yield thread.name, state == "R", int(nanoseconds) / 1e9


def seconds(command: Command) -> float:
    core = str(max(os.sched_getaffinity(0)))
    projected = 0.0
    used: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as state:
        env = {**os.environ, "XDG_STATE_HOME": state}
        words = ["taskset", "--cpu-list", core, *command.words]
        with subprocess.Popen(words, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            while process.poll() is None:
                threads = list(threads_of(process.pid))
                ready = sum(is_ready for _, is_ready, _ in threads)
                projected += sum(so_far - used.get(thread, 0) for thread, _, so_far in threads) / max(ready, 1)
                used.update((thread, so_far) for thread, _, so_far in threads)
                time.sleep(0.003)
    if process.returncode != command.exit_code:
        raise subprocess.CalledProcessError(process.returncode, words)
    return projected
