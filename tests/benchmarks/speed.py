"""Seconds per screenshot and seconds to a window, each beside a peer in the same run. Needs X11 and xdotool.

xvfb-run -a -s -noreset .venv/bin/python tests/benchmarks/speed.py FOLDER
"""

import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import screenatlas_app  # noqa: F401  The thread settings that the product runs with.
from screenatlas import ScreenSBERT
from screenatlas.sources.folders import list_files

RUN = Path(__file__).parents[2] / "packaging" / "run.py"
BARE = "from PySide6.QtWidgets import *; a=QApplication([]); w=QWidget(); w.setWindowTitle('Bare'); w.show(); a.exec()"


def per_screenshot(work, files):
    work(files[0])  # Loads the models.
    start = time.perf_counter()
    for file in files[1:]:
        work(file)
    return (time.perf_counter() - start) / (len(files) - 1)


def until_window(command, title):
    times = []
    for _ in range(5):
        start = time.perf_counter()
        with subprocess.Popen(command, start_new_session=True) as process:
            search = ["xdotool", "search", "--onlyvisible", "--name", title]
            while process.poll() is None and subprocess.run(search, capture_output=True, check=False).returncode:
                time.sleep(0.02)
            times.append(time.perf_counter() - start)
            os.killpg(process.pid, signal.SIGKILL)
        time.sleep(0.3)
    return statistics.median(times)


def report(what, ours, peer, theirs):
    print(f"{what}: {ours:.2f} s; {peer}: {theirs:.2f} s; ratio {ours / theirs:.2f}")


def main(folder):
    from rapidocr import RapidOCR

    ours, bare = until_window([sys.executable, RUN], "ScreenAtlas"), until_window([sys.executable, "-c", BARE], "Bare")
    report("command to window", ours, "a bare PySide6 window", bare)
    files = list_files(folder).images
    files = files[:: max(len(files) // 30, 1)]
    ours = per_screenshot(ScreenSBERT.load().encode, files)
    stock = per_screenshot(RapidOCR(params={"Global.log_level": "critical"}), files)
    report(f"file to vector, over {len(files) - 1} screenshots", ours, "RapidOCR alone at its defaults", stock)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["SCREENATLAS_HOME"] = home
        main(Path(sys.argv[1]))
