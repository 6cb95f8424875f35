"""Tasks for validation studies. None of them loads a model."""

from pathlib import Path

from screenatlas.base.progress import Progress
from screenatlas.engine import study_comparison, study_design, study_files
from screenatlas.project.project import Project
from screenatlas.project.studies import Record, read_record
from screenatlas.validation.report.blocks import Block
from screenatlas.validation.study import Plan, Study


def design(progress: Progress, folder: Path, plan: Plan, after: Study | None) -> Study:
    return study_design.make_study(Project(folder), plan, after, progress)


def write_tasks(progress: Progress, folder: Path, study_id: str, out: Path) -> list[Path]:
    return study_files.write_tasks(*_open(folder, study_id), out, progress)


def write_results(_progress: Progress, folder: Path, study_id: str, out: Path, anonymous: bool) -> None:
    study_files.write_results(*_open(folder, study_id), out, anonymous=anonymous)


def compare(_progress: Progress, folder: Path, other: Path) -> list[Block]:
    return study_comparison.compare_with(Project(folder), other)[1]


def write_report(_progress: Progress, folder: Path, blocks: list[Block], out: Path) -> None:
    study_files.write_report(Project(folder), blocks, out)


def _open(folder: Path, study_id: str) -> tuple[Project, Record]:
    with (project := Project(folder)).reading() as catalog:
        return project, read_record(catalog, study_id)
