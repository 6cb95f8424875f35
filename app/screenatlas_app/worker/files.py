"""Tasks that move files in and out."""

from pathlib import Path

from screenatlas.base.progress import Progress
from screenatlas.project import exporting, importing
from screenatlas.project.project import Project
from screenatlas.sources.folders import FolderLayout


def import_paths(
    progress: Progress, folder: Path, author: str, paths: list[Path], layout: FolderLayout
) -> importing.ImportReport:
    return importing.import_paths(Project(folder, author), paths, layout, progress)


def export(progress: Progress, folder: Path, out: Path, format_: str) -> int:
    return exporting.export(Project(folder), out, format_, progress)
