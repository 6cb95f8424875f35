"""The workspaces, in the order of their tabs, each with its icon."""

from collections.abc import Callable

from screenatlas_app.gui.atlas.workspace import AtlasWorkspace
from screenatlas_app.gui.document import Document
from screenatlas_app.gui.group.workspace import GroupWorkspace
from screenatlas_app.gui.model.workspace import ModelWorkspace
from screenatlas_app.gui.preview.workspace import PreviewWorkspace
from screenatlas_app.gui.studies.incoming import studies_workspace
from screenatlas_app.gui.validate.workspace import ValidateWorkspace
from screenatlas_app.gui.widgets.workspace import Workspace

WORKSPACES: dict[str, tuple[str, Callable[[Document], Workspace]]] = {
    "Group": ("folder-multiple-outline", GroupWorkspace),
    "Atlas": ("map-outline", AtlasWorkspace),
    "Validate": ("check-decagram-outline", ValidateWorkspace),
    "Studies": ("clipboard-check-outline", studies_workspace),
    "Preview": ("gesture-tap", PreviewWorkspace),
    "Model": ("school-outline", ModelWorkspace),
}
