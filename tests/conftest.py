import os
import shutil

import hypothesis
import pytest

import screenatlas_app  # noqa: F401  Its thread settings must come before NumPy and torch.
from screenatlas.project.importing import import_paths
from screenatlas.project.project import Project
from screenatlas.sources.folders import FolderLayout
from support import SAMPLE, write_pictures

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
hypothesis.settings.register_profile("quick", derandomize=True, deadline=None, max_examples=25, database=None)
hypothesis.settings.load_profile("quick")


def pytest_sessionfinish(session):
    """In CI a skipped test is a failure: it would hide a missing model or library."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter.stats.get("skipped"):
        reporter.write_line("Tests were skipped, which fails CI.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keeps the tests away from the user's settings and caches."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("SCREENATLAS_HOME", str(folder))
    monkeypatch.setenv("SCREENATLAS_AUTHOR", "tester")
    return folder


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project", create=True)


@pytest.fixture
def shop(project, tmp_path):
    """The app Shop, with the classes Cart (0, 1, 2) and Home (3, 4), and 5 and 6 unlabelled."""
    names = ["Cart/0", "Cart/1", "Cart/2", "Home/3", "Home/4", "5", "6"]
    folder = write_pictures(tmp_path / "Shop", [f"{name}.png" for name in names])
    import_paths(project, [folder], FolderLayout(labelled=True))
    return project


@pytest.fixture(scope="session")
def _analysed(tmp_path_factory):
    from screenatlas.engine.analyser import Analyser

    project = Project(tmp_path_factory.mktemp("analysed") / "project", "tester", create=True)
    import_paths(project, [SAMPLE / "Panfolio"], FolderLayout(labelled=True))
    with project.reading() as catalog:
        Analyser(project).analyse_project(project, catalog.screenshots())
    return project


@pytest.fixture
def recipes(_analysed, tmp_path, home):
    """The sample's recipe app, labelled, and already read by the real models, in the user's cache too."""
    shutil.copytree(_analysed.cache, home / "cache")
    return Project(shutil.copytree(_analysed.folder, tmp_path / "recipes"))
