"""The manual's examples run, and its tables match the code."""

import re
import runpy
from importlib.util import find_spec
from pathlib import Path

import pytest

from support.playing import run_python

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLE = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [p for p in PAGES if EXAMPLE.search(text_of(p))], ids=lambda p: p.name
)
def test_a_pages_examples_run_one_after_another(page, tmp_path):
    script = tmp_path / "examples.py"
    script.write_text("\n".join([*EXAMPLE.findall(text_of(page)), "print('finished')"]))
    flags = ["-Werror"]
    if page.name == "torchrl.md":
        if not find_spec("torchrl"):
            pytest.skip("TorchRL is not installed")
        flags.append("-Wignore:PettingZoo in TorchRL is tested using version")
    assert run_python(*flags, script, cwd=tmp_path).endswith("finished")


def test_tables_are_up_to_date():
    refreshed = runpy.run_path(str(ROOT / "docs" / "tables.py"))["refreshed"]
    for page in PAGES:
        assert refreshed(text_of(page)) == text_of(page), "run python docs/tables.py"


def test_links_between_pages_lead_somewhere():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
            if file.endswith(".png"):
                assert (page.parent / file).is_file()
                continue
            headings = re.findall(r"^#+ (.*)", text_of(page.parent / (file or page.name)), re.M)
            assert anchor in [
                "",
                *(re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings),
            ]
