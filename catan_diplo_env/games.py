"""The games of this package, found by their modules' names."""

import importlib
import re
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import gymnasium
import pettingzoo

if TYPE_CHECKING:
    from catan_diplo_env.core.rules import Rules

MODULES = {
    re.sub(r"_v\d+$", "", path.stem): path.stem
    for path in sorted(Path(__file__).parent.glob("*_v[0-9]*.py"))
}
TURN_BASED = {"catan_v0"}  # which have no `parallel_env`. Importing each to see would be slow


def face_of(game: str) -> ModuleType:
    """Return the public module of a game, given a name such as "catan"."""
    if str(game).lower() not in MODULES:
        raise ValueError(f"Unknown game {game!r} (choose from: {', '.join(MODULES)})")
    return importlib.import_module(f"{__package__}.{MODULES[game.lower()]}")


def rules_of(game: str) -> "Rules[Any]":
    """Return the rules of a game, given its name."""
    rules: Rules[Any] = face_of(game).RULES
    return rules


def register_games() -> None:
    """Make `catan_v0` known as Gymnasium's "Catan-v0" and PettingZoo's "catan_diplo/catan-v0"."""
    for module in MODULES.values():
        name, face = module.replace("_v", "-v"), f"{__package__}.{module}"
        gymnasium.register(
            name.capitalize(), f"{face}:gym_env", vector_entry_point=f"{face}:vector_env"
        )
        if hasattr(pettingzoo, "register"):  # its registry came in 1.27
            pettingzoo.register("aec", f"catan_diplo/{name}", f"{face}:env")
            if module not in TURN_BASED:
                pettingzoo.register("parallel", f"catan_diplo/{name}", f"{face}:parallel_env")
