"""The examples in the docstrings run."""

import re
import textwrap
from pathlib import Path

import pytest

from support.playing import run_python

ROOT = Path(__file__).parent.parent
EXAMPLE = re.compile(r"^( +)```python\n(.*?)^\1```", re.DOTALL | re.MULTILINE)
RUN_EACH = """
import contextlib, sys, tempfile
for example in sys.argv[1:]:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        exec(example, {"__name__": "__main__"})
print("finished")
"""


@pytest.mark.slow
@pytest.mark.parametrize("package", ["catan_diplo_env", "baselines", "train"])
def test_each_example_runs_by_itself(package):
    sources = (path.read_text(encoding="utf-8") for path in sorted((ROOT / package).rglob("*.py")))
    examples = [textwrap.dedent(code) for text in sources for _, code in EXAMPLE.findall(text)]
    assert examples
    assert run_python("-W", "error", "-c", RUN_EACH, *examples).endswith("finished")
