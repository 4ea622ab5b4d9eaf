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
NEEDED = {"torchrl.md": "torchrl", "datasets.md": "minari"}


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
    if (library := NEEDED.get(page.name)) and not find_spec(library):
        pytest.skip(f"{library} is not installed")
    if library == "torchrl":
        flags.append("-Wignore:PettingZoo in TorchRL is tested using version")
    assert run_python(*flags, script, cwd=tmp_path).endswith("finished")


@pytest.mark.slow
def test_the_single_file_example_is_short_and_enters_the_benchmark(tmp_path):
    script = ROOT / "docs" / "examples" / "recurrent_ppo.py"
    assert len(text_of(script).splitlines()) < 250
    flags = ["--decisions", "1000", "--games", "16", "--benchmark-games", "1"]
    assert "social score" in run_python("-Werror", script, *flags, cwd=tmp_path)


def test_tables_are_up_to_date():
    refreshed = runpy.run_path(str(ROOT / "docs" / "tables.py"))["refreshed"]
    for page in PAGES:
        assert refreshed(text_of(page)) == text_of(page), "run python docs/tables.py"


def test_links_between_pages_lead_somewhere():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
            if file.endswith((".png", ".py")):
                assert (page.parent / file).is_file()
                continue
            headings = re.findall(r"^#+ (.*)", text_of(page.parent / (file or page.name)), re.M)
            assert anchor in [
                "",
                *(re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings),
            ]
