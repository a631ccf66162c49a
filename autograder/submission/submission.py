"""Finds the one notebook to grade among a submission's files, and the helper files beside it."""

from pathlib import PurePosixPath

from autograder.lab.template import Template
from autograder.submission.reading import (
    EXCHANGE_FILES,
    Unusable,
    is_notebook,
    read_cells,
    shadows_library,
)
from autograder.submission.rebuild import Rebuilt, rebuild
from autograder.submission.sorting import sort_cells


def repair(files: dict[str, bytes], template: Template, provided: dict[str, bytes]) -> Rebuilt:
    """`provided` holds the lab's own files, which replace the student's copies of them."""
    name, result = _choose(files, template)
    if name != f"{template.name}.ipynb":
        result.repairs.insert(0, f"The notebook was found as `{name}`.")
    for path, content in _beside(name, files).items():
        if path in provided or path.partition("/")[0].lower() == "labkit":
            if _lines(content) != _lines(provided.get(path, content)):
                result.repairs.append(
                    f"`{path}` differs from the course's, which was used instead."
                )
        elif shadows_library(path):
            result.repairs.append(
                f"`{path}` was left out, as it would hide a library of that name."
            )
        else:
            result.files[path] = content
    result.files |= {
        path: data for path, data in provided.items() if not path.startswith("labkit/")
    }
    return result


def _lines(content: bytes) -> bytes:
    return content.replace(b"\r\n", b"\n")


def _beside(notebook: str, files: dict[str, bytes]) -> dict[str, bytes]:
    """The other files, by their path from the notebook's folder where they are inside it."""
    folder = f"{PurePosixPath(notebook).parent}/"
    others = [name for name in files if not is_notebook(name) and name not in EXCHANGE_FILES]
    others.sort(key=lambda name: name.startswith(folder))
    return {name.removeprefix(folder): files[name] for name in others}


def _choose(files: dict[str, bytes], template: Template) -> tuple[str, Rebuilt]:
    names = sorted(
        filter(is_notebook, files), key=lambda name: (name != f"{template.name}.ipynb", name)
    )
    if not names:
        held = ", ".join(sorted(set(files) - set(EXCHANGE_FILES))[:5]) or "no files"
        raise Unusable(f"there is no notebook, only: {held}")
    found, unreadable = {}, {}
    for name in names:
        try:
            cells, repairs = read_cells(name, files[name])
        except Unusable as problem:
            unreadable[name] = problem
            continue
        work = sort_cells(cells, template)
        work.repairs += repairs
        if any(template.roles[place] in ("answer", "test") for place in work.seen):
            found[name] = rebuild(work, template)
            found[name].attachments = {k: v for cell in cells for k, v in cell.attachments.items()}
    attempted = {name: result for name, result in found.items() if result.attempted}
    for name, reason in unreadable.items():
        if not attempted or template.name.lower() in name.lower():
            raise reason
    if not found:
        raise Unusable(
            f"{', '.join(names)} has none of the exercises of {template.name}: is it another lab?"
        )
    if len({tuple(cell.source for cell in result.cells) for result in attempted.values()}) > 1:
        raise Unusable(f"there are notebooks with different answers: {', '.join(attempted)}")
    return next(iter((attempted or found).items()))
