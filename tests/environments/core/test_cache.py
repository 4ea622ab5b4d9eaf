"""The compile cache never runs stale or foreign code. Each run here is a new process."""

import os
import subprocess
import sys
from types import SimpleNamespace

import numba
import pytest
from numba.core.bytecode import FunctionIdentity
from numba.core.registry import CPUDispatcher

from catan_diplo_env.core.compiler.compatibility import require_compatible_numba
from support.playing import run_python

HELPER = """
import numpy as np
from numba.extending import overload, register_jitable
from catan_diplo_env.core.compiler import Int8, Int64, Named, Record, compiled

CONSTANT = 1
TABLE = np.array([10, 11])

class Colour(Named):
    RED = 100

class Pair(Record):
    first: Int8
    second: Int8

@register_jitable
def plain():
    return 1000

def stub():
    pass

@compiled
def callee(index):
    return 10000 + CONSTANT + TABLE[index] + Colour.RED + plain() + stub()
"""
OVERLOAD = """
from numba.extending import overload
from helper import stub

@overload(stub)
def _stub():
    return lambda: 100000
"""
MAIN = """
import sys
import numpy as np
from numba import types
import helper, overloads
from catan_diplo_env.core.compiler import Kernel, view

@Kernel.taking(types.uint8[::1], types.int64)
def kernel(memory, index):
    return helper.callee(index) + 1000000 * view(helper.Pair, memory).first

try:
    print(kernel.run(np.array([1, 2, 0, 0], np.uint8), int(sys.argv[1])), end=" ")
except IndexError:
    print("out-of-bounds", end=" ")
print("loaded" if kernel._dispatcher.stats.cache_hits else "compiled")
"""
# Too big to inline, and with the same names in every process, whichever field it writes.
FACTORY = """
import sys
import numpy as np
from numba import types
from catan_diplo_env.core.compiler import Int64, Kernel, Record, compiled, view

def make(number):
    names = ["count", "other"][:: 1 if number % 2 else -1]
    Tally = type(Record)("Tally", (Record,), {"__annotations__": dict.fromkeys(names, Int64)})

    @compiled
    def callee(tally, rounds):
        value = number
        for _ in range(rounds):
            BULK
        tally.count = value

    def kernel(memory, rounds):
        tally = view(Tally, memory)
        callee(tally, rounds)
        callee(tally, rounds - 1)
        return tally.count

    return Kernel(kernel, types.uint8[::1], types.int64)

print(*(make(int(number)).run(np.zeros(16, np.uint8), 1) for number in sys.argv[1:]))
""".replace("BULK", "; ".join(f"value = value * value % {n} + tally.other" for n in range(3, 99)))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.delenv("NUMBA_BOUNDSCHECK", raising=False)
    sources = {"helper": HELPER, "overloads": OVERLOAD, "main": MAIN, "factory": FACTORY}
    for name, source in sources.items():
        (tmp_path / f"{name}.py").write_text(source)
    return tmp_path


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.slow
def test_any_edit_that_a_kernel_can_reach_takes_effect(folder):
    assert run_python(folder / "main.py", 0) == "1111111 compiled"
    assert run_python(folder / "main.py", 0) == "1111111 loaded"
    for file, old, new, expected in [
        ("helper", "return 10000", "return 20000", 1121111),
        ("helper", "CONSTANT = 1", "CONSTANT = 2", 1121112),
        ("helper", "[10, 11]", "[20, 11]", 1121122),
        ("helper", "RED = 100", "RED = 200", 1121222),
        ("helper", "return 1000\n", "return 2000\n", 1122222),
        ("overloads", "100000", "200000", 1222222),
        ("helper", "first: Int8\n    second", "second: Int8\n    first", 2222222),
    ]:
        edit(folder / f"{file}.py", old, new)
        assert run_python(folder / "main.py", 0) == f"{expected} compiled"
    edit(folder / "helper.py", "CONSTANT = 2", "CONSTANT = 3")
    run_python(folder / "main.py", 0)
    assert len(list(folder.glob("cache/*/*.nbi"))) == 8, "old versions are pruned"


@pytest.mark.slow
def test_a_constant_changed_after_compiling_does_not_poison_the_cache(folder):
    changed = MAIN.replace(
        "@Kernel",
        "Kernel(lambda i: helper.callee(i), types.int64).run(0)\nhelper.CONSTANT = 2\n@Kernel",
    )
    (folder / "main.py").write_text(changed)
    assert run_python(folder / "main.py", 0) == "1111111 compiled"  # as in any Numba program
    edit(folder / "helper.py", "CONSTANT = 1", "CONSTANT = 2")
    assert run_python(folder / "main.py", 0) == "1111112 compiled"


@pytest.mark.slow
def test_bounds_checks_reach_callees_and_never_reuse_unchecked_code(folder):
    assert run_python(folder / "main.py", 1) == "1111112 compiled"
    checked = {**os.environ, "NUMBA_BOUNDSCHECK": "1"}
    assert run_python(folder / "main.py", 2, env=checked) == "out-of-bounds compiled"
    assert run_python(folder / "main.py", 1) == "1111112 loaded"


@pytest.mark.slow
def test_kernels_of_one_factory_compiled_at_once_stay_apart_when_loaded_together(folder):
    numbers = [str(number) for number in range(1, 9)]
    command = [sys.executable, folder / "factory.py"]
    cold = [subprocess.Popen([*command, n], stdout=subprocess.PIPE, text=True) for n in numbers]
    assert [process.communicate()[0].strip() for process in cold] == numbers
    written = sorted(folder.glob("cache/*/*"))
    assert run_python(folder / "factory.py", *numbers).split() == numbers
    assert sorted(folder.glob("cache/*/*")) == written


@pytest.mark.slow
def test_with_nowhere_to_write_it_compiles_every_time(folder):
    blocked = folder / "main.py" / "cache"
    (folder / "__pycache__").write_text("")
    env = {**os.environ, "NUMBA_CACHE_DIR": str(blocked), "XDG_CACHE_HOME": str(blocked)}
    for _ in range(2):
        assert run_python(folder / "main.py", 0, env={**env, "HOME": str(blocked)}).endswith(
            "1111111 compiled"
        )


@pytest.mark.slow
def test_a_second_process_compiles_nothing_and_imports_no_torch():
    script = """
import sys
from numba.core import event
with event.install_recorder("numba:compile") as compiled:
    from catan_diplo_env import catan_v0
    on_import = len(compiled.buffer)
    batch = catan_v0.batch(2, opponents="greedy")
    batch.reset()
    batch.step(batch.expert_actions("random"))
print(on_import, len(compiled.buffer), "torch" in sys.modules)
"""
    run_python("-c", script)
    assert run_python("-c", script) == "0 0 False"


# Loads Numba from its source with a name changed everywhere, as a later release might have it.
RENAMED = """
import importlib.machinery, re, sys

plain = importlib.machinery.SourceFileLoader.get_code

def get_code(loader, name):
    if name.startswith("numba.core.") and re.search(sys.argv[1], source := loader.get_source(name)):
        return compile(re.sub(sys.argv[1], r"\\g<0>_new", source), loader.path, "exec")
    return plain(loader, name)

importlib.machinery.SourceFileLoader.get_code = get_code
try:
    import catan_diplo_env.core.compiler
except ImportError as error:
    print(error)
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pattern", "lost"),
    [
        (r"\b_unique_ids\b", "FunctionIdentity._unique_ids"),
        (r"\b_cache\b", "Dispatcher._cache"),
        (r"\b_index_key\b", "FunctionCache._index_key"),
        (r"\b_overload_func\b", "an overload's _overload_func"),
        (r"\b_get_module_for_linking\b", "JITCodeLibrary._get_module_for_linking"),
    ],
)
def test_a_numba_that_has_renamed_what_we_rely_on_is_refused(pattern, lost):
    message = run_python("-c", RENAMED, pattern)
    assert f"Numba {numba.__version__}, which no longer has or uses {lost}. " in message


def test_a_numba_that_keeps_a_name_but_ignores_it_is_refused(monkeypatch):
    monkeypatch.setattr(CPUDispatcher, "compile", lambda *_: None)
    monkeypatch.setattr(FunctionIdentity, "from_function", lambda _: SimpleNamespace(unique_id=1))
    with pytest.raises(ImportError, match=r"FunctionIdentity\._unique_ids, Dispatcher\._cache\. "):
        require_compatible_numba()
