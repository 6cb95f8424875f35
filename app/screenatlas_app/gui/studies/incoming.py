"""Task and answer files that are opened, or dropped on the main window."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from screenatlas.validation.endings import is_answers, is_task
from screenatlas_app.gui.background import Background

if TYPE_CHECKING:
    from screenatlas_app.gui.window import MainWindow


def take_study_files(window: "MainWindow", paths: Sequence[Path], opener: Background) -> bool:
    """False if none of these is a study's file. The rest of studies is imported only when one is."""
    if any(map(is_answers, paths)):
        from screenatlas_app.gui.studies.workspace import StudiesWorkspace

        if window.view is None:
            window.banner.tell("Open the project that the study belongs to, then drop the answers on it.")
            return True
        window.view.switch("Studies")
        workspace = window.view.workspaces["Studies"]
        assert isinstance(workspace, StudiesWorkspace)
        workspace.receive(paths)
        return True
    if tasks := list(filter(is_task, paths)):
        from screenatlas.validation.task_file import TaskFile
        from screenatlas_app.gui.task.window import TaskWindow

        for path in tasks:
            opener.run(partial(TaskFile, path), TaskWindow.show_task, window.banner.tell)
    return bool(tasks)
