"""Reading `opponents=`, `seat=`, `autopilot=` and `adviser=` into a lineup."""

import dataclasses
import os
from collections.abc import Collection, Mapping, Sequence
from numbers import Real
from types import BuiltinMethodType, MethodType, MethodWrapperType
from typing import Any, cast

import numpy as np

from catan_diplo_env.agents.pools import Pool, choices_of
from catan_diplo_env.agents.registry import AgentLike, resolve
from catan_diplo_env.core.engine.agent import AnyAgent, CompiledAgent, Lineup
from catan_diplo_env.core.engine.engine import seat_name
from catan_diplo_env.core.engine.layout import LEARNER, RANDOM_SEAT
from catan_diplo_env.core.rules import Rules, Setup
from catan_diplo_env.core.validation import brief, whole_number

Place = AgentLike | Pool | None  # None leaves the place to a learner
Opponents = Place | Sequence[AgentLike | Pool] | Mapping[str, Place]
SeatChoice = int | str | None  # a number, a name, or "random"


def lineup_of(places: Sequence[Place], rules: Rules[Any], first_seat: int = 0) -> Lineup:
    """Return the lineup with the given agent, weighted pool or learner in each place."""
    agents: list[AnyAgent | None] = [None]
    numbers: dict[object, int] = {identity_of(None): LEARNER}
    weights = []
    for place, holder in enumerate(places):
        for agent, weight in choices_of(holder):
            key = identity_of(agent)
            if key not in numbers:
                found = resolve(agent, rules)
                if found not in agents:  # two spellings of a spec are one agent
                    agents.append(found)
                numbers[key] = agents.index(found)
            weights.append((place, numbers[key], weight))
    odds = np.zeros((len(places), len(agents)))
    for place, number, weight in weights:
        odds[place, number] += weight
    return Lineup(tuple(agents), odds, first_seat)


def lineup_with_learners(
    opponents: Opponents, comrades: Place, seat: SeatChoice, rules: Rules[Any], setup: Setup
) -> Lineup:
    """Return the lineup of an environment, which leaves at least one seat to the caller."""
    if comrades is not None and setup.team_size == 1:
        lineup_of([comrades], rules)  # it has no seat, but a misspelling is still an error
    if by_name(opponents):
        if seat is not None:
            raise ValueError("seat= places one learner: pass opponents= a spec, a list or a pool")
        places = _by_name(cast(Any, opponents) or {}, rules, setup)
        return lineup_of(_among(comrades, places, setup.team_size), rules)
    others: list[Any]
    if isinstance(opponents, Sequence) and not isinstance(opponents, str):
        others = list(opponents)
        if len(others) != setup.teams - 1 or None in others:
            needed, each = setup.teams - 1, ", one for each team" * (setup.team_size > 1)
            raise ValueError(
                f"A list of opponents needs {needed} agents{each}, not {brief(others)}"
            )
    else:
        others = [opponents] * (setup.teams - 1)
    if isinstance(seat, str) and seat != "random":
        seat = _seats_called(seat, rules, setup)[0]
    elif seat != "random":
        last = setup.seats - 1
        seat = whole_number(0 if seat is None else seat, 'seat, unless "random",', 0, last)
    places = [None, *[comrades] * (setup.team_size - 1)]
    places += [team for team in others for _ in range(setup.team_size)]
    return lineup_of(places, rules, RANDOM_SEAT if isinstance(seat, str) else seat)


def _among(comrades: Place, places: list[Place], size: int) -> list[Place]:
    """Give comrades all of each team's open seats but the first."""
    return [
        comrades if place is None and None in places[seat - seat % size : seat] else place
        for seat, place in enumerate(places)
    ]


def by_name(opponents: Opponents) -> bool:
    """Say whether opponents are given for named seats, which may be none."""
    return opponents is None or (isinstance(opponents, Mapping) and not _has_weights(opponents))


def with_autopilot(lineup: Lineup, pilot: AnyAgent, setup: Setup) -> Lineup:
    """Return the lineup in which `pilot` makes the learners' board moves."""
    require_autopilot(pilot, setup)
    return _sharing_seats(lineup, pilot, lineup.learners)


def with_conduct_only(
    lineup: Lineup, pilot: AnyAgent, setup: Setup, piloted: Collection[int]
) -> Lineup:
    """Return the lineup in which `pilot` makes the board moves of some agents, of any kind.

    Those that play the whole game are still shown every legal move. All count as learners, so
    that an option for learners treats a bot and a policy alike.

    Args:
        lineup: One without a pilot. It may list an agent twice, so that only one entry is piloted.
        pilot: The autopilot.
        setup: The game, which must have talk.
        piloted: The agents' numbers in `lineup.agents`.
    """
    require_autopilot(pilot, setup)
    holders = tuple(piloted)
    return dataclasses.replace(
        _sharing_seats(lineup, pilot, holders),
        learners=tuple(sorted({*lineup.learners, *holders})),
        shown_all=tuple(n for n in holders if (own := lineup.agents[n]) and own.plays_whole_game),
    )


def require_autopilot(pilot: AnyAgent, setup: Setup) -> None:
    """Raise a ValueError unless an agent can be an autopilot in a game."""
    if not setup.talk:
        raise ValueError("An autopilot would leave nothing to decide: these games have no talk")
    if isinstance(pilot, CompiledAgent) and pilot.searches:
        raise ValueError(f"{pilot.spec} cannot be an autopilot: a search would talk as well")


def with_adviser(lineup: Lineup, adviser: AnyAgent) -> Lineup:
    """Return the lineup in which `adviser` follows the game from the learners' seats."""
    if lineup.pilot is not None:
        raise ValueError("A seat has room for an autopilot or an adviser. An autopilot advises too")
    return dataclasses.replace(_sharing_seats(lineup, adviser, lineup.learners), advising=True)


def _sharing_seats(lineup: Lineup, agent: AnyAgent, holders: tuple[int, ...]) -> Lineup:
    agents, odds = (*lineup.agents, agent), np.pad(lineup.odds, ((0, 0), (0, 1)))
    return dataclasses.replace(
        lineup, agents=agents, odds=odds, pilot=len(agents) - 1, holders=holders
    )


def _seats_called(name: object, rules: Rules[Any], setup: Setup) -> range:
    size, seats, roles = setup.team_size, range(setup.seats), rules.roles_in(setup)
    known = {seat_name(seat): seats[seat : seat + 1] for seat in seats}
    known |= {role: seats[team * size : (team + 1) * size] for team, role in enumerate(roles)}
    for each, own in known.items():
        if str(name).strip().lower() == each.lower():
            return own
    names = [f"{seat_name(0)} to {seat_name(seats[-1])}", *roles]
    raise ValueError(f"Unknown seat {brief(name)} (choose from: {', '.join(names)})")


def _by_name(opponents: Mapping[Any, Any], rules: Rules[Any], setup: Setup) -> list[Place]:
    named = [
        (seat, place)
        for name, place in opponents.items()
        for seat in _seats_called(name, rules, setup)
    ]
    if len(by_seat := dict(named)) < len(named):
        raise ValueError(f"A seat is named twice among {list(opponents)}")
    places = [by_seat.get(seat) for seat in range(setup.seats)]
    if None not in places:
        raise ValueError("Every seat has an opponent: leave one to a learner, or use the arena")
    return places


def identity_of(agent: object) -> object:
    """A spec or a path is known by its text. Users' objects may not be fit to compare.

    Each look-up of a method makes a new object, so a method is known by its owner and its function.
    """
    if isinstance(agent, MethodType):
        return id(agent.__self__), id(agent.__func__)
    if isinstance(agent, BuiltinMethodType | MethodWrapperType):  # which compare in that way
        return agent
    return os.fspath(agent) if isinstance(agent, str | os.PathLike) else id(agent)


def _has_weights(mapping: Mapping[Any, Any]) -> bool:
    return any(isinstance(value, Real) for value in mapping.values())
