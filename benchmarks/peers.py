"""The peers, each in a virtual environment of its own because their pins conflict with ours."""

import os
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

HOME = Path(__file__).parent / ".peers"
REQUIREMENTS = {
    "fastcatan": ["fastcatan==1.0.2"],
    "catanatron": ["catanatron==3.2.1", "catanatron-gym==4.0.0"],
    "diplomacy": ["diplomacy==1.1.2", "numpy"],
    "magent2": ["magent2==0.3.4"],
    "pettingzoo": [f"pettingzoo=={version('pettingzoo')}", "pygame-ce"],
}


def python_of(peer: str) -> Path:
    """Return a peer's interpreter, after installing the peer if need be."""
    folder, wanted = HOME / peer, " ".join(REQUIREMENTS[peer])
    python, stamp = folder / "bin" / "python", folder / "installed.txt"
    if not stamp.exists() or stamp.read_text() != wanted:
        print(f"Installing {wanted} in {folder}", file=sys.stderr)
        base = _python_3_12() if peer == "fastcatan" else sys.executable
        subprocess.run([base, "-m", "venv", "--clear", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "-qq", *REQUIREMENTS[peer]], check=True)
        stamp.write_text(wanted)
    return python


def _python_3_12() -> str:
    if sys.version_info >= (3, 12):
        return sys.executable
    for release in ("3.12", "3.13", "3.14"):
        if found := shutil.which(f"python{release}"):
            ask = [found, "-c", "import sys; print(sys.executable)"]
            chosen = {**os.environ, "PYENV_VERSION": release}  # in case it is one of pyenv's shims
            if path := subprocess.run(ask, capture_output=True, text=True, env=chosen).stdout:
                return path.strip()
    sys.exit("fastcatan needs Python 3.12 or later: put python3.12 on the PATH")
