"""Operations on suggestions. A suggestion becomes labels only here, when a person accepts it."""

from collections.abc import Sequence

from screenatlas.base.names import counted, unused
from screenatlas.base.suggestions import Suggestion
from screenatlas.project import labelling, schema
from screenatlas.project.history import Edit, new_id


def propose(edit: Edit, app_id: str, suggestions: Sequence[Suggestion]) -> str:
    """Replaces an app's suggestions. What was labelled or deleted while they were worked out is left out."""
    for old in edit.catalog.suggestions(app_id):
        for id_ in old.members:
            edit.remove(schema.suggestions, screenshot_id=id_)
    unlabelled = {shot.id for shot in edit.catalog.screenshots(app_id) if shot.class_id is None}
    classes = {None} | {page_class.id for page_class in edit.catalog.classes(app_id)}
    position = 0
    for each in suggestions:
        group = {"group_id": new_id(), "name": each.name, "class_id": each.class_id}
        for id_, score in zip(each.members, each.scores, strict=True):
            if id_ in unlabelled and each.class_id in classes:
                edit.put(schema.suggestions, screenshot_id=id_, score=score, position=position, **group)
                position += 1
    return f"Suggest {counted(len(suggestions), 'group')}"


def accept(edit: Edit, app_id: str, suggestion_ids: Sequence[str]) -> str:
    chosen = _chosen(edit, app_id, suggestion_ids)
    names = {page_class.name for page_class in edit.catalog.classes(app_id)}
    for suggestion in chosen:
        class_id = suggestion.class_id
        if class_id is None:
            # Two pages can share a title. A new group never slips into a class just because of its name.
            names.add(name := unused(suggestion.name, names))
            class_id = labelling.class_named(edit, app_id, name)
        labelling.assign(edit, suggestion.members, class_id)
    return f"Accept “{chosen[0].name}”" if len(chosen) == 1 else f"Accept {counted(len(chosen), 'suggestion')}"


def reject(edit: Edit, app_id: str, screenshot_ids: Sequence[str]) -> str:
    """Takes screenshots out of their suggestions, be it a few outsiders or a whole group, and remembers that."""
    for suggestion in edit.catalog.suggestions(app_id):
        if dropped := sorted(set(suggestion.members) & set(screenshot_ids)):
            kept = sorted(set(suggestion.members) - set(dropped))
            memory = {"class_id": suggestion.class_id, "screenshots": dropped, "others": kept}
            edit.put(schema.rejections, id=new_id(), app_id=app_id, **memory)
            for id_ in dropped:
                edit.remove(schema.suggestions, screenshot_id=id_)
    return f"Reject the suggestion for {counted(len(screenshot_ids), 'screenshot')}"


def _chosen(edit: Edit, app_id: str, ids: Sequence[str]) -> list[Suggestion]:
    return [suggestion for suggestion in edit.catalog.suggestions(app_id) if suggestion.id in ids]
