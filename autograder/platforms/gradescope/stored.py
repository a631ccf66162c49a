"""The course's version of a lab, as files in the zip. It holds no solution."""

import json
from dataclasses import asdict
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from autograder.lab.package import Package
from autograder.lab.shipped import read_tree
from autograder.lab.template import Template
from autograder.sandbox.limits import Limits

INDEX = "lab/index.json"
# Sample answers and their like are for authors. The judge reads none of them.
FOR_AUTHORS = ("answers/", "cases.py", "claims.py")


def store(package: Package, earlier: list[NotebookNode], limits: Limits) -> dict[str, bytes]:
    private = {
        path: one for path, one in package.private.items() if not path.startswith(FOR_AUTHORS)
    }
    index = {
        "name": package.template.name,
        "limits": asdict(limits),
        "blank": package.template.notebook,
        "earlier": earlier,
        "released_before": {path: sorted(one) for path, one in package.released_before.items()},
    }
    return {
        INDEX: json.dumps(index).encode(),
        **{f"lab/files/{path}": content for path, content in package.files.items()},
        **{f"lab/private/{path}": content for path, content in private.items()},
    }


def load(source: Path) -> tuple[Package, Limits]:
    index = json.loads((source / INDEX).read_bytes())
    blank, *earlier = map(nbformat.from_dict, [index["blank"], *index["earlier"]])
    package = Package(
        template=Template(index["name"], blank, earlier),
        files=read_tree(source / "lab" / "files"),
        private=read_tree(source / "lab" / "private"),
        released_before={path: set(one) for path, one in index["released_before"].items()},
    )
    return package, Limits(**index["limits"])
