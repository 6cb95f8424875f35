"""Commands that fill, describe and export a project."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from screenatlas.base.errors import ScreenAtlasError
from screenatlas_app.cli.console import AsJson, Author, ProjectPath, Reporter, fail_on, open_project, show

commands = typer.Typer()


@commands.command("import")
def import_(
    project: ProjectPath,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Screenshots, or folders of them.")],
    app: Annotated[str | None, typer.Option(help="The app that they show. Default: the folder's name.")] = None,
    labelled: Annotated[
        bool, typer.Option("--labelled", help="Folders are <app>/<class>/<file>, or <class>/<file> with --app.")
    ] = False,
    app_per_folder: Annotated[bool, typer.Option("--app-per-folder", help="Each folder in PATH is an app.")] = False,
    author: Author = None,
    as_json: AsJson = False,
) -> None:
    """Copy screenshots, and any transitions.jsonl, into a project. Makes the project if needed."""
    from screenatlas.project.importing import import_paths
    from screenatlas.sources.folders import FolderLayout

    if app is not None and (app_per_folder or not app.strip()):
        raise typer.BadParameter("needs a name, and cannot go with --app-per-folder", param_hint="--app")
    if not any(path.exists() for path in paths):  # A slip of the keys should leave no empty project behind.
        raise ScreenAtlasError("\n".join(f"{path}: no such file or folder" for path in paths))
    layout = FolderLayout(app, app is None and (app_per_folder or labelled), labelled)
    report = import_paths(open_project(project, author, create=True), paths, layout, Reporter())
    for note in report.notes:
        print(note, file=sys.stderr)
    show(asdict(report), as_json, [str(report)])
    fail_on(report.problems)


@commands.command()
def status(project: ProjectPath, as_json: AsJson = False) -> None:
    """Count what a project holds."""
    with open_project(project).reading() as catalog:
        counts = catalog.counts()
    show(counts, as_json, [f"{name:12} {count:,}" for name, count in counts.items()])


@commands.command()
def export(
    project: ProjectPath,
    out: Annotated[Path, typer.Argument(metavar="OUT", help="The file or folder to write.")],
    format_: Annotated[str, typer.Option("--format", help="folders, csv, jsonl or votes.")] = "folders",
) -> None:
    """Write out the labels, with or without their pictures, or the votes."""
    from screenatlas.project import exporting

    if format_.lower() not in exporting.FORMATS:
        raise typer.BadParameter(f"must be one of {', '.join(exporting.FORMATS)}", param_hint="--format")
    count = exporting.export(open_project(project), out, format_.lower(), Reporter())
    print(f"Exported {count:,} to {out}")


@commands.command()
def undo(project: ProjectPath, author: Author = None) -> None:
    """Take back the last change, whether it was made here or in the window."""
    print(open_project(project, author).undo().title or "Nothing to undo.")


@commands.command()
def redo(project: ProjectPath, author: Author = None) -> None:
    """Make the last undone change again."""
    print(open_project(project, author).redo().title or "Nothing to redo.")
