"""A task as one HTML file, for validators who will install nothing."""

import base64
import hashlib
import html
import json
from collections.abc import Callable
from pathlib import Path
from string import Template

from screenatlas.base.files import RESOURCES, replacing
from screenatlas.validation.answers import LONGEST_TEXT, file_name
from screenatlas.validation.documents import seal
from screenatlas.validation.task import Task


def write_page(path: Path, task: Task, picture: Callable[[str], bytes]) -> None:
    page, style, script = ((RESOURCES / "study" / f"task.{kind}").read_text("utf-8") for kind in ("html", "css", "js"))
    data = {
        "task": seal(task),
        "fileName": file_name(task),
        "longestText": LONGEST_TEXT,
        "pictures": {id_: base64.b64encode(picture(id_)).decode() for id_ in task.screenshots},
    }
    text = Template(page).substitute(
        title=html.escape(task.study_name),
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=json.dumps(data).replace("<", "\\u003c"),  # No name can then close the element that holds it.
    )
    with replacing(path) as file:
        file.write(text.encode())
