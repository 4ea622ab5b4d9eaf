"""What came of a round of press or of a phase, in words."""

import itertools
from collections.abc import Iterator
from typing import Any

from catan_diplo_env.core.compiler import Bytes, members, view
from catan_diplo_env.core.display.presenter import PROMISES, Remark, listing, written_since
from catan_diplo_env.core.events import Kind
from catan_diplo_env.core.state import NOBODY, Status
from catan_diplo_env.diplomacy.display.describe import Outcome, message_text, outcomes, request_text
from catan_diplo_env.diplomacy.map.tables import PLACE_NAMES, VICTORY
from catan_diplo_env.diplomacy.state import Cause, Diplomacy, Reply, Stage, power_names


def narrate(earlier: Bytes, later: Bytes, seat: int, action: int) -> Iterator[Remark]:
    """All powers choose in secret, so there is nothing to tell until a stage ends."""
    before, after = view(Diplomacy, earlier), view(Diplomacy, later)
    if after.phases != before.phases:
        yield from of_phase(earlier, later)
    elif (after.stage, after.press_round) != (before.stage, before.press_round):
        yield from _press(after, Stage(before.stage), before.press_round)


def _press(game: Diplomacy, stage: Stage, round_: int) -> Iterator[Remark]:
    names = power_names(game)
    for sender, power in enumerate(game.powers):
        message = power.messages[round_]
        parties = sender, int(message.addressee)
        if stage == Stage.SPEAK and message.addressee != NOBODY:
            yield Remark(f"{message_text(game, sender, message)}.", parties)
        elif message.reply:
            verb = "agrees" if message.reply == Reply.ACCEPTED else "declines"
            wish = f"{names[sender]}'s {request_text(game, message.subject, message.target)}"
            yield Remark(f"{names[message.addressee]} {verb} to support {wish}.", parties)


def of_orders(memory: Bytes) -> Iterator[Remark]:
    """Tell each power's orders of the last phase."""
    played = outcomes(view(Diplomacy, memory))
    for power, own in itertools.groupby(played, lambda outcome: outcome.power):
        yield Remark(f"{power}: {', '.join(map(_order, own))}.")


def of_phase(earlier: Bytes, later: Bytes) -> Iterator[Remark]:
    """Tell each power's orders, the promises, the centres that changed hands, and any ending."""
    before, after = view(Diplomacy, earlier), view(Diplomacy, later)
    names = power_names(after)
    yield from of_orders(later)
    for event in written_since(before, after, after.log):
        if verb := PROMISES.get(Kind(event.kind)):
            actor, target = names[event.actor], names[event.target]
            words = f"{actor} {verb} its promise to {target} to {Cause(event.cause).label}."
            yield Remark(words, (int(event.actor), int(event.target)))
    for name, then, now in zip(names, before.powers, after.powers, strict=False):
        if taken := sorted(PLACE_NAMES[centre] for centre in members(now.centres & ~then.centres)):
            yield Remark(f"{name} takes {listing(taken)}.")
    if after.status == Status.TERMINATED:
        yield Remark(_ending(after))
    elif after.status == Status.TRUNCATED:
        yield Remark("The game was cut off at its turn limit.")


def _order(outcome: Outcome) -> str:
    faults = [outcome.result.replace("_", " ")] * (outcome.result != "succeeded")
    faults += ["dislodged"] * outcome.dislodged
    return f"{outcome.order} ({', '.join(faults)})" if faults else outcome.order


def _ending(game: Any) -> str:
    counts = [centres.bit_count() for centres in game.powers["centres"].tolist()]
    most = max(counts)
    leaders = listing(name for seat, name in enumerate(power_names(game)) if counts[seat] == most)
    if most >= VICTORY:
        return f"{leaders} has won, with {most} centres."
    return f"The game ends with {leaders} ahead, at {most} centres."
