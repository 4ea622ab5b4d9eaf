"""Sharing a seat between its holder, who talks, and an autopilot, which moves on the board.

Where both could act, the holder goes first, and may hand over for one move. A holder that is shown
every legal move hands over by choosing a board move.
"""

from catan_diplo_env.core.action_set import ActionSet, allow, allows, drop, keep
from catan_diplo_env.core.compiler import Named, compiled, copy, local
from catan_diplo_env.core.engine.layout import BatchConfig, GameHeader, agents_of


class Control(Named):
    """Who has the pending decision of a seat."""

    UNDIVIDED = 0
    SHARED = 1  # the holder, who may hand over
    HANDED_OVER = 2


@compiled
def keep_talk(config: BatchConfig, legal: ActionSet) -> bool:
    """Cut a seat's legal actions down to its holder's. Return whether it may hand over."""
    before = legal.count
    if allows(legal, config.handover):  # the rules offer it only where all is talk
        return False
    keep(legal, config.talk)
    shared = 0 < legal.count < before
    if shared:
        allow(legal, config.handover)
    return shared


@compiled
def hush(config: BatchConfig, legal: ActionSet) -> None:
    """Take the talk out of some legal actions, unless they are all talk."""
    moves = local(ActionSet)
    copy(moves, legal)
    drop(moves, config.talk)
    if moves.count:
        copy(legal, moves)


@compiled
def divide(config: BatchConfig, header: GameHeader) -> None:
    """Give the pending decision to the holder or its autopilot, with that one's actions."""
    if header.control == Control.SHARED:  # which may have been said of another seat
        header.control = Control.UNDIVIDED
    holder = agents_of(config)[header.agent]
    if holder.pilot == header.agent:
        return
    talk = local(ActionSet)
    copy(talk, header.legal)
    shared = keep_talk(config, talk)
    if talk.count and header.control != Control.HANDED_OVER:
        if not holder.shown_all:
            copy(header.legal, talk)
        header.control = Control.SHARED if shared else Control.UNDIVIDED
    else:
        drop(header.legal, config.talk)
        header.agent = holder.pilot


@compiled
def hands_over(config: BatchConfig, header: GameHeader, action: int) -> bool:
    """Say whether an action, chosen for the pending decision, leaves the move to an autopilot."""
    return header.control == Control.SHARED and (
        action == config.handover or not allows(config.talk, action)
    )
