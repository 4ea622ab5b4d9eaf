"""Sharing a seat between its holder, who talks, and an autopilot, which moves on the board.

Where both could act, the holder goes first, and may hand over for one move.
"""

from catan_diplo_env.core.action_set import ActionSet, allow, allows, drop, keep
from catan_diplo_env.core.compiler import Named, compiled, copy, local
from catan_diplo_env.core.engine.layout import Slot, Table, agents_of


class Control(Named):
    """Who has the pending decision of a seat."""

    UNDIVIDED = 0
    SHARED = 1  # the holder, who may hand over
    HANDED_OVER = 2


@compiled
def keep_talk(table: Table, legal: ActionSet) -> bool:
    """Cut a seat's legal actions down to its holder's. Return whether it may hand over."""
    before = legal.count
    if allows(legal, table.handover):  # the rules offer it only where all is talk
        return False
    keep(legal, table.talk)
    shared = 0 < legal.count < before
    if shared:
        allow(legal, table.handover)
    return shared


@compiled
def hush(table: Table, legal: ActionSet) -> None:
    """Take the talk out of some legal actions, unless they are all talk."""
    moves = local(ActionSet)
    copy(moves, legal)
    drop(moves, table.talk)
    if moves.count:
        copy(legal, moves)


@compiled
def divide(table: Table, slot: Slot) -> None:
    """Give the pending decision to the holder or its autopilot, with that one's actions."""
    pilot = agents_of(table)[slot.agent].pilot
    if pilot == slot.agent:
        return
    talk = local(ActionSet)
    copy(talk, slot.legal)
    shared = keep_talk(table, talk)
    if talk.count and slot.control != Control.HANDED_OVER:
        copy(slot.legal, talk)
        slot.control = Control.SHARED if shared else Control.UNDIVIDED
    else:
        drop(slot.legal, table.talk)
        slot.agent = pilot
