"""Starting Qt and showing the window."""

import signal
import sys
from pathlib import Path
from types import TracebackType

from PySide6.QtGui import QIcon, QPixmapCache
from PySide6.QtWidgets import QApplication

from screenatlas.base.files import RESOURCES
from screenatlas_app.gui import theme
from screenatlas_app.gui.window import MainWindow


def prepare(app: QApplication) -> None:
    app.setApplicationName("ScreenAtlas")
    app.setWindowIcon(QIcon(str(RESOURCES / "icons" / "screenatlas.svg")))
    QPixmapCache.setCacheLimit(64 * 1024)
    theme.install(app)


def start_qt() -> QApplication:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would keep Ctrl+C from Python.
    app = QApplication(sys.argv[:1])
    prepare(app)
    return app


def run(path: Path | None) -> int:
    app = start_qt()
    window = MainWindow()

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        sys.__excepthook__(kind, error, trace)
        window.banner.tell(f"Something unexpected went wrong ({error!r}). Your labels are safe.")

    sys.excepthook = report
    window.show()
    if path is not None:
        window.open_project(path)
    return app.exec()
