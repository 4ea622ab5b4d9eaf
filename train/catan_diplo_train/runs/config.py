"""Putting settings together: the game's defaults, then a TOML file, then the flags."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from catan_diplo_env.agents import Experts
from catan_diplo_env.core.engine.agent import PythonAgent
from catan_diplo_env.core.rules import Rules
from catan_diplo_env.core.validation import require_known, validated
from catan_diplo_env.io.text_files import read_toml
from catan_diplo_train.devices.hardware import names_gpu
from catan_diplo_train.runs.settings import MIXED, PAST, SELF, STAND_INS, Settings, differences

Changes = Mapping[str, Any]

DEFAULTS = Path(__file__).parents[1] / "configs"
FREE_ON_RESUMING = {
    *("minutes", "steps", "device", "precision", "lanes", "threads"),
    *("learning_rate", "imitation_rate", "critic_rate"),
    *("checkpoint_seconds", "yardsticks", "evaluation_games", "evaluation_replays"),
}
MAX_DECISIONS, MAX_BRANCHES = 2**22, 2**25  # in a rollout
# What the algo sb3 can have of these settings. It takes the first.
_IN_SB3: Mapping[str, tuple[Any, ...]] = {
    "network": ("sb3", "mlp"),
    "precision": ("fp32", "auto"),
    "teacher": (None,),
    "records": ([],),
    "lanes": (None, 1),
    **dict.fromkeys(("imitation", "lookahead", "barrier", "decision_cost"), (0,)),
}


def read_config(path: Path) -> dict[str, Any]:
    """Return the settings in a TOML file, checked."""
    return _checked(read_toml(path), f"settings in {path}")


def _checked(change: Changes, what: str) -> dict[str, Any]:
    return validated(Settings, change, what).model_dump(exclude_unset=True)


def settings_for(
    rules: Rules[Any],
    *changes: Changes,
    before: Settings | None = None,
    agents: Experts | None = None,
) -> Settings:
    """Return a game's defaults, or the settings of a run to resume, with some changed in turn.

    The agents that they name are checked, and stay loaded in `agents`.
    """
    given: dict[str, Any] = {}
    for change in changes:
        given = _merged(given, _checked(change, "settings"))
    defaults = _defaults(rules.name)
    if given.get("algo") == "sb3":
        defaults = _merged(defaults, _defaults("sb3"))
    elif names_gpu(given.get("device", "auto")):
        defaults = _merged(defaults, _defaults(f"{rules.name}-gpu"))
    values = _merged(before.model_dump() if before else defaults, given)
    if values.get("algo") == "sb3":
        values = _for_sb3(values, given)
    settings = _tidied(rules, validated(Settings, values, "settings"), agents or Experts(rules))
    _require_room(settings)
    if before and (changed := differences(_fixed(rules, before), _fixed(rules, settings))):
        raise ValueError(f"The run to resume has {changed}")
    return settings


def _defaults(name: str) -> dict[str, Any]:
    path = DEFAULTS / f"{name}.toml"
    return read_config(path) if path.exists() else {}


def _merged(values: Changes, change: Changes) -> dict[str, Any]:
    """Options add up. A number of minutes replaces an earlier number of steps."""
    options = {**values.get("options", {}), **change.get("options", {})}
    return {
        **values,
        **({"steps": None} if "minutes" in change else {}),
        **change,
        "options": options,
    }


def _for_sb3(values: Changes, given: Changes) -> dict[str, Any]:
    """Leave out the defaults that MaskablePPO has no use for, and refuse such as were asked for."""
    for name, possible in _IN_SB3.items():
        if name in given and given[name] not in possible:
            raise ValueError(f"The algo sb3 cannot have {name}={given[name]}")
    for name, weight in given.get("opponents", {}).items():
        if weight and name.strip().lower() in (MIXED, SELF, PAST):
            raise ValueError(f"The algo sb3 draws each seat from the priors: it cannot play {name}")
    forced = {name: possible[0] for name, possible in _IN_SB3.items()}
    return {**values, **forced, "opponents": Settings(**values).priors}


def _require_room(settings: Settings) -> None:
    decisions = settings.games * settings.rollout
    if decisions > MAX_DECISIONS or decisions * settings.lookahead > MAX_BRANCHES:
        raise ValueError(
            f"games x rollout is at most {MAX_DECISIONS:,}, and x lookahead {MAX_BRANCHES:,}"
        )
    if settings.lookahead == 1:
        raise ValueError("A lookahead compares actions: it needs 2 or more, or 0 to do without")


def _tidied(rules: Rules[Any], settings: Settings, agents: Experts) -> Settings:
    """Check all that names an option or an agent, and spell each as the game does."""
    require_known(settings.options, [*rules.options.model_fields, *STAND_INS])
    setup = rules.setup(settings.game_options, None)
    known = setup.options.model_dump(mode="json")
    options = {name: known[name] for name in settings.game_options}
    for name in (name for name in STAND_INS if name in settings.options):
        options[name] = agents[str(settings.options[name])].spec
    if "comrades" in options and setup.team_size == 1:
        raise ValueError("comrades fill the policy's team, and these games have no teams")
    opponents: dict[str, float] = {}
    for name, weight in settings.opponents.items():
        word = name.strip().lower()
        spec = word if word in (MIXED, SELF, PAST) else agents[name].spec
        opponents[spec] = opponents.get(spec, 0.0) + weight
    if not any(opponents.values()):
        raise ValueError("The league needs an opponent with a weight above 0")
    teacher = settings.teacher and agents[settings.teacher].spec
    measures = [agents[spec] for spec in settings.yardsticks]
    for policy in (agent for agent in measures if isinstance(agent, PythonAgent)):
        policy.require_fit(setup, settings.autopilot is not None)
    tidy = {"options": options, "opponents": opponents, "teacher": teacher}
    return settings.model_copy(update=tidy | {"yardsticks": [agent.spec for agent in measures]})


def _fixed(rules: Rules[Any], settings: Settings) -> dict[str, Any]:
    """What has to stay the same through a run."""
    options = rules.setup(settings.game_options, None).options.model_dump()
    own = settings.model_dump(mode="json", exclude={*FREE_ON_RESUMING, "options"})
    return {**own, **options, **{name: settings.options.get(name) for name in STAND_INS}}
