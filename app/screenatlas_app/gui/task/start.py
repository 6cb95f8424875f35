"""Starting the validator's window on its own, with no main window behind it."""

import signal
import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from screenatlas.validation.task_file import TaskFile
from screenatlas_app.gui.start_up import prepare
from screenatlas_app.gui.task.window import TaskWindow


def run(path: Path) -> int:
    file = TaskFile(path)  # Before Qt starts, so that a bad file ends the command with its cause.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    app = QApplication(sys.argv[:1])
    prepare(app)
    TaskWindow.show_task(file)
    return app.exec()
