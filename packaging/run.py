"""Sets ScreenAtlas up in `.venv` if that is needed, and runs it.

python packaging/run.py              opens the window
python packaging/run.py test [...]   runs the tests
python packaging/run.py lint         runs ruff, mypy and the import contracts
python packaging/run.py COMMAND ...  runs `screenatlas COMMAND ...`
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"
OLDEST_PYTHON = (3, 11)
CHECKS = (("ruff", "check"), ("ruff", "format", "--check"), ("mypy",), ("lint-imports",))
NEEDS_QT = """
import sys
from screenatlas import ScreenAtlasError
from screenatlas_app.system_libraries import require_libraries
try:
    require_libraries(x11=False)
except ScreenAtlasError as error:
    sys.exit(str(error))
"""


def install(extra: str) -> None:
    """Does nothing if this was installed before, from the same files and in the same place."""
    inputs = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes() + os.fsencode(ROOT)
    fingerprint, stamp = hashlib.sha256(inputs).hexdigest(), ENVIRONMENT / f"installed-{extra or 'app'}"
    if stamp.is_file() and stamp.read_text() == fingerprint:
        return
    print("Setting ScreenAtlas up. The first time, this takes a few minutes.", file=sys.stderr)
    if not any(PROGRAMS.glob("pip*")):
        try:
            venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        except (OSError, subprocess.CalledProcessError, SystemExit) as error:
            sys.exit(f"Could not make {ENVIRONMENT} ({error}). On Debian or Ubuntu: sudo apt-get install python3-venv")
    # The paths are relative because pip reads brackets and spaces in them as its own syntax.
    pip = [PYTHON, "-m", "pip", "install", "--constraint", str(CONSTRAINTS.relative_to(ROOT))]
    if subprocess.call([*pip, "--editable", f".[{extra}]" if extra else "."], cwd=ROOT, stdout=sys.stderr):
        sys.exit("Installing failed; the cause is above. Check the internet connection and free space, and try again.")
    for name in {extra or "app", "app"}:
        (ENVIRONMENT / f"installed-{name}").write_text(fingerprint)


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"ScreenAtlas needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        install("test")
        needs = subprocess.call([PYTHON, "-c", NEEDS_QT])
        return needs or subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    if arguments == ["lint"]:
        install("lint")
        return max(subprocess.call([str(PROGRAMS / tool), *options], cwd=ROOT) for tool, *options in CHECKS)
    install("")
    return subprocess.call([str(PROGRAMS / "screenatlas"), *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
