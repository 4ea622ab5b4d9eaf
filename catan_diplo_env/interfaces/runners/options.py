"""The keyword arguments that every interface takes."""

from typing import Any

from catan_diplo_env.core.engine.batch_config import Settings
from catan_diplo_env.core.rules import Rules, Setup
from catan_diplo_env.core.validation import require_known, validated
from catan_diplo_env.interfaces.runners.positions import setup_from

OF_ENVIRONMENTS = ("opponents", "comrades", "seat", "autopilot", "adviser", "record")


def configure(rules: Rules[Any], position: Any = None, **options: Any) -> tuple[Setup, Settings]:
    """Split options into the game's own and those that all games have, and check both."""
    known = [*rules.options.model_fields, *Settings.model_fields, "position"]
    if misplaced := options.keys() & OF_ENVIRONMENTS:
        raise ValueError(
            f"{misplaced.pop()}= is for the environments: in a game you play all seats"
        )
    require_known(options, [*known, *OF_ENVIRONMENTS])
    common = {name: options.pop(name) for name in Settings.model_fields if name in options}
    return setup_from(rules, options, position), validated(Settings, common, "options")
