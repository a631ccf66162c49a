"""Where the package and the solutions are. It imports little, as kernels wait for it."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the solutions inside this package; the repository keeps them beside it.
SOLUTIONS = (
    PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent
) / "solutions"
