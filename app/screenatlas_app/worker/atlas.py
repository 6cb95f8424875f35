"""Tasks for the map and the flow."""

from pathlib import Path

from screenatlas.base.elements import Floats
from screenatlas.base.progress import Progress
from screenatlas.engine.analyser import Analyser
from screenatlas.engine.atlas import flow_files, reading
from screenatlas.engine.atlas.diagram import View
from screenatlas.project.project import Project


def map_points(progress: Progress, folder: Path, app_id: str) -> tuple[list[str], Floats]:
    project = Project(folder)
    return reading.map_points(project, Analyser(project), app_id, progress)


def touched_texts(_progress: Progress, folder: Path, app_id: str) -> dict[str, str]:
    project = Project(folder)
    return reading.touched_texts(project, Analyser(project), app_id)


def export_flow(progress: Progress, folder: Path, app_id: str, view: View, out: Path, format_: str) -> int:
    touched = touched_texts(progress, folder, app_id)
    return flow_files.export_flow(Project(folder), app_id, view, touched, out, format_, progress)
