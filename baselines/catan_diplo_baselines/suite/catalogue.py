"""Finding a suite by its name or its file, and telling the built-in ones from users'."""

import os
import re
from pathlib import Path

from catan_diplo_baselines.suite import strength
from catan_diplo_baselines.suite.checks import require_playable
from catan_diplo_baselines.suite.files import SUFFIX, read_suite
from catan_diplo_baselines.suite.scenarios import Suite
from catan_diplo_env.core.validation import brief
from catan_diplo_env.games import rules_of

SuiteLike = str | os.PathLike[str] | Suite

STRENGTH, SOCIAL = "strength", "social"
DATA = Path(__file__).parent / "data"
SOCIAL_FILES = {game: DATA / f"{game}-social-1{SUFFIX}" for game in strength.SUITES}
_RESERVED = re.compile(rf"({'|'.join(strength.SUITES)})-(suite|social)-\d+", re.IGNORECASE)


def suite_of(game: str, name: SuiteLike = STRENGTH) -> Suite:
    """Return a suite, checked, without playing it.

    Args:
        game: "catan" or "diplomacy". Your own suite may be for any game.
        name: "strength", "social", a full name such as "catan-social-1", the path of a TOML file,
            or a `Suite`.

    Returns:
        Its name, options and scenarios.

    Raises:
        ValueError: If the game or the suite is unknown, the suite is for another game, or it has a
            fault such as an unknown opponent.
        TypeError: If `name` is none of those things.
        OSError: If the file cannot be read.

    Example:
        ```python
        from catan_diplo_baselines import suite

        for scenario in suite.suite_of("catan", "social").scenarios:
            print(scenario.name, scenario.skill, scenario.opponents, scenario.held_out)
        ```
    """
    game = rules_of(game).name
    suite = _found(game, name)
    if suite.game != game:
        raise ValueError(f"{suite.name} is a suite for {suite.game}, not for {game}")
    if _RESERVED.fullmatch(suite.name) and not is_built_in(suite):
        raise ValueError(
            f"The name {suite.name} is reserved for a built-in suite: give yours another"
        )
    require_playable(suite)
    return suite


def is_built_in(suite: Suite) -> bool:
    """Say whether a suite is, in every detail, one that the package ships."""
    return suite in _built_in(suite.game).values()


def _found(game: str, name: SuiteLike) -> Suite:
    if isinstance(name, Suite):
        return name
    if not isinstance(name, str | os.PathLike):
        raise TypeError(f"A suite is a name, the path of a TOML file or a Suite, not {brief(name)}")
    if not isinstance(name, str) or name.lower().endswith(SUFFIX):
        return read_suite(Path(name).expanduser())
    if not (suites := _built_in(game)):
        raise ValueError(f"There is no suite for {game} (choose from: {', '.join(SOCIAL_FILES)})")
    suites |= {suite.name: suite for suite in suites.values()}
    if (key := name.strip().lower()) not in suites:
        raise ValueError(
            f"Unknown suite {brief(name)} for {game} "
            f"(choose from: {', '.join(suites)}, or the path of a {SUFFIX} file)"
        )
    return suites[key]


def _built_in(game: str) -> dict[str, Suite]:
    """Each is a fresh copy, so that no caller's change to its options passes for the original."""
    if game not in SOCIAL_FILES:
        return {}
    default = strength.SUITES[game].model_copy(deep=True)
    return {STRENGTH: default, SOCIAL: read_suite(SOCIAL_FILES[game])}
