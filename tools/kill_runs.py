"""Kill `sort` and `index` at random moments, run them again, and compare with a run that nothing disturbed.

Usage: python -m tools.kill_runs KILLS PATH...
"""

import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path


def folder_state(place):
    return {str(path.relative_to(place)): path.is_file() and path.read_bytes() for path in place.rglob("*")}


def index_state(place):
    with closing(sqlite3.connect(place / "out")) as connection:
        return sorted(path.name for path in place.iterdir()), list(connection.iterdump())


def start(command, sources, place, cache):
    arguments = [sys.executable, "-m", "stilo", command, *sources, "-o", place / "out"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return subprocess.Popen(arguments, env=os.environ | {"STILO_CACHE": str(cache)}, start_new_session=True, **quiet)


def writing(process, place):
    """Waits until the run has begun to write, since a kill during its imports proves little."""
    while process.poll() is None and not any(place.iterdir()):
        time.sleep(0.002)
    return time.monotonic()


def trial(command, state, kills, sources, scratch):
    """One run in four starts with an empty cache, so that the kill also meets workers and the cache."""
    generator, place, warm, cold = random.Random(0), scratch / "place", scratch / "warm", scratch / "cold"

    def afresh(cache):
        for folder in (place, cold):
            shutil.rmtree(folder, ignore_errors=True)
        place.mkdir()
        process = start(command, sources, place, cache)
        return process, writing(process, place)

    seconds = {}
    for cache in (warm, cold, warm):
        process, began = afresh(cache)
        status, seconds[cache] = process.wait(), time.monotonic() - began
    expected, killed, differing = (status, state(place)), 0, 0
    while killed < kills:
        cache = cold if generator.random() < 0.25 else warm
        process, _ = afresh(cache)
        time.sleep(generator.uniform(0, seconds[cache]))
        if process.poll() is None:
            generator.choice((os.kill, os.killpg))(process.pid, signal.SIGKILL)
        if process.wait() == -signal.SIGKILL:
            killed += 1
            differing += (start(command, sources, place, cache).wait(), state(place)) != expected
    print(f"{command}: {killed - differing} of {killed} killed runs ended as an undisturbed one", flush=True)
    return differing


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        states = {"sort": folder_state, "index": index_state}
        faults = [trial(*command, int(sys.argv[1]), sys.argv[2:], Path(folder)) for command in states.items()]
    sys.exit(any(faults))
