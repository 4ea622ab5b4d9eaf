"""Putting settings together: the game's defaults, then a TOML file, then the flags."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from catan_diplo_env.agents.pools import choices_of, text_of
from catan_diplo_env.core.engine.agent import PythonAgent
from catan_diplo_env.core.rules import Rules, Setup
from catan_diplo_env.core.validation import require_known, validated
from catan_diplo_env.interfaces.runners.positions import loaded, setup_from
from catan_diplo_env.io.text_files import read_toml
from catan_diplo_train.checkpoint import Checkpoint
from catan_diplo_train.devices.hardware import names_gpu
from catan_diplo_train.networks.own import factory_of
from catan_diplo_train.runs.objects import Cast
from catan_diplo_train.runs.settings import (
    MAIN,
    MIXED,
    OUR_NETWORKS,
    PAST,
    POPULATION,
    SELF,
    STAND_INS,
    WORDS,
    Settings,
    Shape,
    Task,
    differences,
)

Changes = Mapping[str, Any]

DEFAULTS = Path(__file__).parents[1] / "configs"
NAMED = ("social",)  # the configs that ship, as GAME-NAME.toml
FREE_ON_RESUMING = {
    *("minutes", "steps", "device", "precision", "lanes", "overlap", "threads"),
    *("learning_rate", "imitation_rate", "critic_rate"),
    *("checkpoint_seconds", "yardsticks", "evaluation_games", "evaluation_replays"),
}
MAX_DECISIONS, MAX_BRANCHES = 2**22, 2**25  # in a rollout
# What the algo sb3 can have of these settings. It takes the first.
_IN_SB3: Mapping[str, tuple[Any, ...]] = {
    "network": ("sb3", "mlp"),
    "precision": ("fp32", "auto"),
    "memory": ("none",),
    **dict.fromkeys(("teacher", "init", "reward"), (None,)),
    **dict.fromkeys(("records", "hidden_fields"), ([],)),
    **dict.fromkeys(("population", "tasks"), ({},)),
    "lanes": (None, 1),
    "overlap": ("no", "auto"),
    **dict.fromkeys(("imitation", "lookahead", "barrier", "decision_cost"), (0,)),
    **dict.fromkeys(("history", "opponent_width", "auxiliary_weight", "muon_scale"), (0,)),
    "sample_share": (1,),
}
FINE_TUNING = {"imitation": 0.0, "critic_warm_up": 0.1}  # the defaults with `init`


def read_config(path: Path) -> dict[str, Any]:
    """Return the settings in a TOML file, checked."""
    return _checked(read_toml(path), f"settings in {path}")


def config_of(game: str, config: Path | str) -> dict[str, Any]:
    """Return the settings in a file or, if there is no such file, in our config of that name."""
    path, ours = Path(config).expanduser(), DEFAULTS / f"{game}-{str(config).lower()}.toml"
    named = str(config).lower() in NAMED and not path.is_file()
    if named and not ours.exists():
        raise ValueError(f"There is no config {config} for {game}")
    return read_config(ours if named else path)


def _checked(change: Changes, what: str) -> dict[str, Any]:
    return validated(Settings, change, what).model_dump(exclude_unset=True)


def settings_for(
    rules: Rules[Any],
    *changes: Changes,
    before: Settings | None = None,
    agents: Cast | None = None,
) -> Settings:
    """Return a game's defaults, or the settings of a run to resume, with some changed in turn.

    The agents that they name are checked, and stay loaded in `agents`.
    """
    given, agents = dict[str, Any](), agents or Cast(rules)
    for change in changes:
        given = _merged(given, _checked(agents.with_names(change), "settings"))
    defaults = _defaults(rules.name)
    if given.get("algo") == "sb3":
        defaults = _merged(defaults, _defaults("sb3"))
    elif names_gpu(given.get("device", "auto")):
        defaults = _merged(defaults, _defaults(f"{rules.name}-gpu"))
    if given.get("init") and not before:
        defaults = _merged(defaults, _fine_tuning(rules, given, defaults))
    if _merged(defaults, given).get("network", "mlp") not in ("graph", "mlp"):
        defaults = _merged(defaults, {"muon_scale": 0})  # which could not tell its output layers
    if given.get("reward") and not before:
        defaults = _merged(defaults, {"lookahead": 0})
    values = _merged(before.model_dump() if before else defaults, given)
    if values.get("algo") == "sb3":
        values = _for_sb3(values, given)
    settings = _with_positions(validated(Settings, values, "settings"))
    if lacking := sorted({*settings.objects} - {*agents.names}):
        raise ValueError(
            f"The run to resume was given the agent {lacking[0]}: pass it to train again"
        )
    settings = _tidied(rules, settings, agents)
    _require_room(settings)
    if before and before.position_digest != settings.position_digest:
        raise ValueError("The run to resume has other positions")
    then = before and _fixed(rules, before.model_copy(update={"position": settings.position}))
    if then and (changed := differences(then, _fixed(rules, settings))):
        raise ValueError(f"The run to resume has {changed}")
    return settings


def setup_of(rules: Rules[Any], settings: Settings) -> Setup:
    """Return that of a run's games. Of a list, only the first position is read."""
    position = settings.position[:1] if isinstance(settings.position, list) else settings.position
    return setup_from(rules, settings.game_options, position)


def _with_positions(settings: Settings) -> Settings:
    if (position := loaded(settings.position)) is None:
        return settings.model_copy(update={"position_digest": None})
    digest = hashlib.sha256(json.dumps(position, sort_keys=True).encode()).hexdigest()
    return settings.model_copy(update={"position": position, "position_digest": digest})


def _fine_tuning(rules: Rules[Any], given: Changes, defaults: Changes) -> dict[str, Any]:
    """Return the defaults for a run from a policy."""
    earlier = Checkpoint.read(given["init"], rules).header.settings
    shape = earlier.shape.model_dump()
    kept = {name: given[name] for name in (shape.keys() - _free_in(earlier, given)) & given.keys()}
    if changed := differences(shape, shape | kept):
        raise ValueError(f"A run keeps the network of its init, and {given['init']} has {changed}")
    tuning = shape | FINE_TUNING | {"met_before": earlier.trained_against}
    if given.get("teacher") or given.get("records"):
        tuning["imitation"] = defaults.get("imitation", Settings().imitation)
    return tuning


def _free_in(shape: Shape, given: Changes) -> set[str]:
    """One of our networks may gain a memory, and may read any number of events but none."""
    if shape.network not in OUR_NETWORKS:
        return set()
    history = {"history"} if given.get("history") else set()
    return history if shape.recurrent else history | {"memory", "memory_width"}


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
        if weight and name.strip().lower() in WORDS:
            raise ValueError(f"The algo sb3 draws each seat from the priors: it cannot play {name}")
    forced = {name: possible[0] for name, possible in _IN_SB3.items()}
    return {**values, **forced, "opponents": Settings(**values).priors}


def _require_room(settings: Settings) -> None:
    decisions = settings.games * settings.rollout
    if decisions > MAX_DECISIONS or decisions * settings.lookahead > MAX_BRANCHES:
        raise ValueError(
            f"games x rollout is at most {MAX_DECISIONS:,}, and x lookahead {MAX_BRANCHES:,}"
        )
    if settings.lookahead and settings.reward:
        raise ValueError("A lookahead cannot foresee a reward function's rewards: set it to 0")
    if settings.records and settings.history:
        raise ValueError("Recorded games have no press, so they cannot fill a history: set it to 0")
    if settings.lookahead == 1:
        raise ValueError("A lookahead compares actions: it needs 2 or more, or 0 to do without")


def _tidied(rules: Rules[Any], settings: Settings, agents: Cast) -> Settings:
    """Check all that names an option or an agent, and spell each as the game does."""
    require_known(settings.options, [*rules.options.model_fields, *STAND_INS])
    if settings.network not in OUR_NETWORKS:
        factory_of(settings.network)
    setup = setup_of(rules, settings)
    known = setup.options.model_dump(mode="json")
    options = {name: known[name] for name in settings.game_options}
    for name in (name for name in STAND_INS if name in settings.options):
        options[name] = agents[str(settings.options[name])].spec
    if "comrades" in options and setup.team_size == 1:
        raise ValueError("comrades fill the policy's team, and these games have no teams")
    opponents, tasks = _tidy_league(settings, agents), _tidy_tasks(rules, settings, agents)
    teacher = settings.teacher and agents[settings.teacher].spec
    measures = [agents[spec] for each in settings.yardsticks for spec, _ in choices_of(each)]
    for policy in (agent for agent in measures if isinstance(agent, PythonAgent)):
        policy.require_fit(setup, settings.autopilot is not None)
    tidy = {"options": options, "opponents": opponents, "tasks": tasks, "teacher": teacher}
    settings = settings.model_copy(update=tidy)
    leagues = (own.opponents for _, own in settings.by_task.values())
    pools = (name for league in (*leagues, settings.population) for name in league)
    parts = {spec for name in pools for spec, _ in choices_of(name)}
    parts |= {teacher, *(options.get(name) for name in STAND_INS)}
    in_play = [name for name in agents.names if name in parts]
    yardsticks = [_spelled(name, agents) for name in settings.yardsticks]
    return settings.model_copy(update={"yardsticks": yardsticks, "objects": in_play})


def _tidy_league(settings: Settings, agents: Cast) -> dict[str, float]:
    opponents: dict[str, float] = {}
    for name, weight in settings.opponents.items():
        word = name.strip().lower()
        spec = word if word in (MIXED, POPULATION) else _spelled(name, agents, (SELF, PAST))
        opponents[spec] = opponents.get(spec, 0.0) + weight
    if not any(opponents.values()):
        raise ValueError("The league needs an opponent with a weight above 0")
    kinds = settings.model_copy(update={"opponents": opponents}).kinds
    if opponents.get(POPULATION) and not kinds:
        raise ValueError(f"The league has {POPULATION}, but the setting of that name has no kinds")
    for spec in (spec for pool in kinds.values() for spec in pool):
        _spelled(spec, agents, (SELF, PAST))
    return opponents


def _tidy_tasks(rules: Rules[Any], settings: Settings, agents: Cast) -> dict[str, Task]:
    tasks, by_task = dict[str, Task](), settings.by_task
    if by_task[MAIN][0] <= 0:
        raise ValueError("The shares of the tasks have to add up to less than 1")
    if settings.tasks and settings.position is not None:
        raise ValueError("A position fixes the options, so a run from one cannot have tasks")
    for name, task in settings.tasks.items():
        own = by_task[name][1]
        try:
            require_known(task.options, list(rules.options.model_fields))
            known = setup_of(rules, own).options.model_dump(mode="json")
            league = None if task.opponents is None else _tidy_league(own, agents)
        except ValueError as error:
            raise ValueError(f"In the task {name}: {error}") from None
        options = {option: known[option] for option in task.options}
        tasks[name] = Task(share=task.share, options=options, opponents=league)
    return tasks


def _spelled(name: str, agents: Cast, words: tuple[str, ...] = ()) -> str:
    """Return the usual spelling of an agent or a pool, in which some words may stand too."""
    pool: dict[str, float] = {}
    for member, weight in choices_of(name):
        word = member.strip().lower()
        spec = word if word in words else agents[member].spec
        pool[spec] = pool.get(spec, 0.0) + weight
    return text_of(pool) if len(pool) > 1 else next(iter(pool))


def _fixed(rules: Rules[Any], settings: Settings) -> dict[str, Any]:
    """What has to stay the same through a run."""
    options = setup_of(rules, settings).options.model_dump()
    own = settings.model_dump(mode="json", exclude={*FREE_ON_RESUMING, "options", "position"})
    own["muon_scale"] = "above 0" if settings.muon_scale else 0  # its size is a step size
    return {**own, **options, **{name: settings.options.get(name) for name in STAND_INS}}
