"""No source folder is crowded or ignored, and no source files import each other in a circle."""

import ast
import graphlib
import subprocess
from collections import Counter
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PACKAGES = ["catan_diplo_env", "baselines/catan_diplo_baselines", "train/catan_diplo_train"]
MOST_MODULES = 16  # in a folder, beside its __init__.py


def modules_in(*packages):
    """Return each source file by its dotted name."""
    files = ((package, file) for package in packages for file in sorted(package.rglob("*.py")))
    return {name_of(file.relative_to(package.parent)): file for package, file in files}


def name_of(file):
    return ".".join(file.with_suffix("").parts).removesuffix(".__init__")


def imported_by(name, modules):
    """Yield the modules that one imports, also inside functions and under TYPE_CHECKING."""
    file = modules[name]
    package = name if file.stem == "__init__" else name.rpartition(".")[0]
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            members = (f"{source}.{alias.name}" for alias in node.names)
            yield from (member if member in modules else source for member in members)


def circle_among(modules):
    try:
        graphlib.TopologicalSorter({name: imported_by(name, modules) for name in modules}).prepare()
    except graphlib.CycleError as error:
        return error.args[1][::-1]
    return None


MODULES = modules_in(*(ROOT / package for package in PACKAGES))


def test_no_source_files_import_each_other_in_a_circle():
    circle = circle_among(MODULES)
    assert not circle, " imports ".join(circle)


@pytest.mark.parametrize(
    "source",
    [
        "import package.first",
        "from package import first",
        "from . import name",
        "if TYPE_CHECKING:\n    from package.first import name",
        "def function():\n    from .first import name",
    ],
)
def test_a_circle_is_found_however_it_is_spelt(source, tmp_path):
    (package := tmp_path / "package").mkdir()
    (package / "__init__.py").write_text("from package.first import name")
    (package / "first.py").write_text("from package import second")
    (package / "second.py").write_text("import os")
    assert not circle_among(modules_in(package))
    (package / "second.py").write_text(source)
    assert "package.second" in circle_among(modules_in(package))


def test_no_source_folder_is_crowded():
    counts = Counter(file.parent for file in MODULES.values() if file.stem != "__init__")
    assert len(counts) > len(PACKAGES)
    assert {folder: count for folder, count in counts.items() if count > MOST_MODULES} == {}


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a Git checkout")
def test_git_ignores_no_source_file_since_the_wheel_would_lack_it():
    command = ["git", "check-ignore", "--no-index", *MODULES.values()]
    ignored = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (ignored.stdout, ignored.stderr) == ("", "")


def test_every_source_folder_is_a_package():
    assert {name.rpartition(".")[0] for name in MODULES if "." in name} <= MODULES.keys()
