"""The half of `check_readers` that runs in another tool's environment, where ScreenAtlas is not installed."""

import json
import os
import sys
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any


def datasets(folder: Path, back: Path) -> dict[str, Any]:
    os.environ |= {"HF_HOME": str(back.parent / "hf"), "HF_HUB_OFFLINE": "1"}
    rows = import_module("datasets").load_dataset("imagefolder", data_dir=str(folder))["train"]
    return {row["screenshot"]: row["label"] for row in rows if row["image"].width}


def fiftyone(folder: Path, back: Path) -> dict[str, Any]:
    os.environ["FIFTYONE_DO_NOT_TRACK"] = "true"
    library = import_module("fiftyone")
    kind = library.types.FiftyOneImageClassificationDataset
    samples = library.Dataset.from_dir(dataset_dir=str(folder), dataset_type=kind)
    samples.export(export_dir=str(back), dataset_type=kind, label_field="ground_truth")
    return {Path(each.filepath).stem: each.ground_truth and each.ground_truth.label for each in samples}


def label_studio(folder: Path, back: Path) -> dict[str, Any]:
    """Goes through its own web interface, with Django's test client in place of a network."""
    sys.path.insert(0, import_module("label_studio").__path__[0])
    os.environ |= {
        "DJANGO_SETTINGS_MODULE": "core.settings.label_studio",
        "LABEL_STUDIO_BASE_DATA_DIR": str(back.parent / "studio"),
        "LABEL_STUDIO_LOCAL_FILES_SERVING_ENABLED": "true",
        "LABEL_STUDIO_LOCAL_FILES_DOCUMENT_ROOT": str(folder),
    }
    os.environ |= dict.fromkeys(("COLLECT_ANALYTICS", "LATEST_VERSION_CHECK"), "false")
    os.environ |= dict.fromkeys(("SENTRY_DSN", "FRONTEND_SENTRY_DSN"), "")
    import_module("django").setup()
    import_module("django.core.management").call_command("migrate", verbosity=0)
    user = import_module("users.models").User.objects.create_user("annotator@example.com")
    user.active_organization = import_module("organizations.models").Organization.create_organization(created_by=user)
    user.save()
    client = import_module("rest_framework.test").APIClient()
    client.force_authenticate(user)

    def call(address: str, body: Any = None) -> bytes:
        answer = client.get(address) if body is None else client.post(address, body, format="json")
        content = b"".join(answer.streaming_content) if answer.streaming else bytes(answer.content)
        if answer.status_code >= 300:
            raise SystemExit(f"{address}: {answer.status_code} {content[:500]!r}")
        return content

    config = (folder / "labelling-config.xml").read_text("utf-8")
    id_ = json.loads(call("/api/projects/", {"title": "Check", "label_config": config}))["id"]
    call("/api/storages/localfiles/", {"project": id_, "path": str(folder / "images")})
    call(f"/api/projects/{id_}/import", json.loads((folder / "tasks.json").read_text("utf-8")))
    for kind, name in (("JSON", "full.json"), ("JSON_MIN", "min.json"), ("CSV", "table.csv")):
        (back / name).write_bytes(call(f"/api/projects/{id_}/export?exportType={kind}&download_all_tasks=true"))
    return {
        task["data"]["screenshot"]: next((a["result"][0]["value"]["choices"][0] for a in task["annotations"]), None)
        for task in json.loads((back / "full.json").read_text("utf-8"))
        if call(task["data"]["image"])
    }


if __name__ == "__main__":
    tool, exported, returned = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
    print(tool, version(tool))
    read = {"datasets": datasets, "fiftyone": fiftyone, "label-studio": label_studio}[tool]
    (returned / "seen").write_text(json.dumps(read(exported, returned)), "utf-8")
