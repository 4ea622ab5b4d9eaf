"""The battle in words: actions, refusals, each tick's news, and the state as text."""

from collections.abc import Iterator
from typing import Any

from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.display.presenter import Remark, written_since
from catan_diplo_env.core.engine.engine import seat_name
from catan_diplo_env.core.events import Kind
from catan_diplo_env.core.state import Status
from catan_diplo_env.skirmish.actions import ACTION_NAMES, ORDERS, Order
from catan_diplo_env.skirmish.battle import hit_chance
from catan_diplo_env.skirmish.senses import shown_to
from catan_diplo_env.skirmish.state import (
    RANGE,
    UNDECIDED,
    Fate,
    Team,
    in_memory,
    target_of,
)


def describe(memory: Bytes, seat: int, action: int) -> str:
    """Say what an action would do now."""
    game, name = in_memory(memory), ACTION_NAMES[action]
    soldier = game.soldiers[seat]
    if action % ORDERS != Order.FIRE or not (chance := hit_chance(game, soldier)):
        return name
    return name.replace("fire", f"fire at {seat_name(target_of(soldier))} ({chance:.0%})")


def refusal(memory: Bytes, seat: int, action: int) -> str:
    """Say why a soldier may not take an action."""
    if action % ORDERS == Order.FIRE:
        return f"no enemy is within {RANGE} metres"
    return "that leads off the side of the field"


def strengths(game: Any) -> list[str]:
    """Say for each team how many are fighting."""
    head = game.head
    return [f"{t.label}: {head.fighting[t]} fighting, {head.holding[t]} at the line" for t in Team]


def ending(game: Any) -> str:
    """Say who has won, once the battle is over."""
    if game.head.status != Status.TERMINATED:
        return "The game was cut off at its turn limit." * bool(game.head.status)
    holders = [team for team in Team if game.head.shares[team] == 1]
    return f"{holders[0].label.title() if holders else 'Neither team'} holds the field."


def narrate(earlier: Bytes, later: Bytes, seat: int, action: int) -> Iterator[Remark]:
    """All choose in secret, so there is nothing to tell until the tick is played."""
    before, after = in_memory(earlier), in_memory(later)
    if after.head.turn == before.head.turn:
        return
    for event in written_since(before.head, after.head, after.log):
        if event.kind == Kind.ATTACK:
            yield Remark(f"{seat_name(event.actor)} shoots {seat_name(event.target)} dead.")
    changed = after.soldiers["fate"] != before.soldiers["fate"]
    for gone in (changed & (after.soldiers["fate"] == Fate.DISENGAGED)).nonzero()[0]:
        yield Remark(f"{seat_name(gone)} disengages.")
    yield Remark(ending(after) or f"{'; '.join(strengths(after)).capitalize()}.")


def render(memory: Bytes, viewer: int | None) -> str:
    """List the soldiers, with what `viewer` knows of their feelings and pending actions."""
    game = in_memory(memory)
    lines = [
        f"Tick {game.head.turn} of {game.head.ticks}. {ending(game)}".strip(),
        *strengths(game),
    ]
    for seat, soldier in enumerate(game.soldiers):
        facts = [f"{Fate(soldier.fate).label} at {soldier.x}, {soldier.y}"]
        own = viewer in (None, seat)
        if own and soldier.feeling.anxiety:
            facts.append(f"anxiety {soldier.feeling.anxiety}, emotion {soldier.feeling.emotion}%")
        if shown := shown_to(game, viewer, seat):
            facts.append(f"shows {'anger' if shown > 0 else 'fear'} {abs(shown)}")
        if own and soldier.action != UNDECIDED:
            facts.append(f"will {ACTION_NAMES[soldier.action]}")
        lines.append(f"{seat_name(seat)}: {'; '.join(facts)}")
    return "\n".join(lines)
