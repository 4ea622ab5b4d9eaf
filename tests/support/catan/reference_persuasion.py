"""Persuasion in the slow reference: budgets, appeals, the bonds that they leave, and pledges."""

import math

from support.catan.moves import RESOURCES, VICTORY_POINT
from support.catan.reference_deeds import opponents, tally


def amount(value):
    """Return a budget or a duration as a number."""
    return math.inf if value in ("unlimited", "permanent") else value


def left(player, move):
    return max(0, amount(player[move]["moves"]) - player[move]["made"])


def leading_points(position):
    return max(p["points"] - p["cards"][VICTORY_POINT] for p in position["players"])


def trade_is_on(position):
    return position["options"]["trading"] and position["options"]["offers_per_turn"] > 0


def may(position, seat, move):
    player = position["players"][seat]
    unlocked = leading_points(position) >= player[move]["at_vp"]
    return trade_is_on(position) and left(player, move) > 0 and unlocked


def always_works(position):
    return position["options"]["compliance"] == "always"


def bonds(position):
    """Yield each seat, each other seat, and how the first is bound toward the second."""
    for seat, player in enumerate(position["players"]):
        for other, bond in enumerate(player["bound"]):
            yield seat, other, bond


def embargo_in_force(position):
    return any(bond["embargo"] for *_, bond in bonds(position))


def parted(position, a, b):
    players = position["players"]
    return bool(players[a]["bound"][b]["embargo"] or players[b]["bound"][a]["embargo"])


def can_pass(position, giver, receiver, resource):
    blocked = position["players"][giver]["bound"][receiver]["blocks"][resource]
    return not blocked and not parted(position, giver, receiver)


def can_swap(position, seat, other, give, get):
    """Say whether neither an embargo nor a block keeps `seat` from this trade with `other`."""
    return all(
        (not give[r] or can_pass(position, seat, other, r))
        and (not get[r] or can_pass(position, other, seat, r))
        for r in RESOURCES
    )


def undecided(position):
    """Return the opponents who have yet to say whether they make, or follow, an appeal."""
    silent = [s for s in opponents(position) if position["players"][s]["vote"] == "none"]
    match position["phase"]:
        case "embargo":
            return [seat for seat in silent if may(position, seat, "embargo")]
        case "answer":
            bystanders = [seat for seat in silent if seat not in position["audience"]]
            return [seat for seat in bystanders if may(position, seat, "block")]
    return [seat for seat in silent if seat != position["persuader"]]


def begin_turn(position, log):
    armed = any(may(position, seat, "embargo") for seat in opponents(position))
    log.cases["embargo waits for another to end"] += armed and embargo_in_force(position)
    position["phase"] = "embargo" if armed and not embargo_in_force(position) else "roll"


def appeal(position, move, log):
    """Let the first of those who want to make the appeal. Say whether listeners must now choose."""
    willing = _collect_votes(position)
    if not willing:
        return False
    persuader, player = willing[0], position["players"][willing[0]]
    listeners = [seat for seat in opponents(position) if seat != persuader]
    player[move]["made"] += 1
    log.cases[f"several want the {move}"] += len(willing) > 1
    log.cases[f"{move} without listeners"] += not listeners
    log.cases[f"last {move} of a budget"] += not left(player, move)
    log.cases[f"unlimited {move}"] += player[move]["moves"] == "unlimited"
    log.cases[f"{move} at its threshold"] += player[move]["at_vp"] == leading_points(position)
    log.cases[f"permanent {move}"] += player[move]["turns"] == "permanent"
    _turn_against(position, move, persuader, log)
    _bind(position, move, persuader, persuader, log)
    if listeners and not always_works(position):
        position.update(phase=f"join_{move}", persuader=persuader)
        return True
    for listener in listeners:
        _bind(position, move, listener, persuader, log)
    return False


def hear_listeners(position, log):
    """Bind those who chose to comply, once all have chosen."""
    move, persuader = position["phase"].removeprefix("join_"), position["persuader"]
    listeners = [seat for seat in opponents(position) if seat != persuader]
    followers = _collect_votes(position)
    log.cases[f"all defy the {move}"] += not followers
    log.cases[f"some defy the {move}"] += 0 < len(followers) < len(listeners)
    for listener in listeners:
        if listener in followers:
            _turn_against(position, move, listener, log)
            log.tell("help", move, listener, persuader)
            _bind(position, move, listener, persuader, log)
        else:
            log.tell("cooperate", move, listener, position["current"])
    position["persuader"] = None


def _collect_votes(position):
    ayes = [seat for seat in opponents(position) if position["players"][seat]["vote"] == "yes"]
    for player in position["players"]:
        player["vote"] = "none"
    return ayes


def _turn_against(position, move, seat, log):
    log.attack(move, seat, position["current"])
    log.tell("defect", move, seat, position["current"])


def _bind(position, move, seat, persuader, log):
    players, target = position["players"], position["current"]
    bond, turns = players[seat]["bound"][target], players[persuader][move]["turns"]
    players[seat]["followed"] += seat != persuader
    if move == "embargo":
        bond["embargo"] = turns
        return
    for resource in RESOURCES:
        if players[target]["get"][resource]:
            old = bond["blocks"][resource]
            log.cases["a longer block stays"] += amount(old) > amount(turns)
            bond["blocks"][resource] = max(old, turns, key=amount)


def start_pledge(position, seat, partner, log):
    player = position["players"][seat]
    if player["pledge"]:
        bond, turns = player["bound"][partner], 1 + player["pledge"] * len(position["players"])
        log.cases["pledge by counter-offer"] += seat != position["current"]
        log.cases["a later pledge stays"] += bond["pledge"] > turns
        log.cases["a pledge is extended"] += 0 < bond["pledge"] < turns
        bond["pledge"] = max(bond["pledge"], turns)


def rob(position, victim, log):
    mover = position["players"][position["current"]]
    if mover["bound"][victim]["pledge"]:
        mover["bound"][victim]["pledge"] = 0
        tally(mover, victim, "broken")
        log.tell("promise_broken", "pledge", position["current"], victim)
        log.cases["pledge broken"] += 1


def let_a_turn_pass(position, log):
    for seat, other, bond in bonds(position):
        log.cases["embargo ends"] += bond["embargo"] == 1
        log.cases["block ends"] += 1 in bond["blocks"]
        if bond["pledge"] == 1:
            tally(position["players"][seat], other, "kept")
            log.tell("promise_kept", "pledge", seat, other)
            log.cases["pledge kept"] += 1
        bond.update(
            embargo=_one_less(bond["embargo"]),
            blocks=list(map(_one_less, bond["blocks"])),
            pledge=_one_less(bond["pledge"]),
        )
    for player in position["players"]:
        player["declined"] = [0] * 5


def _one_less(turns):
    return turns if turns == "permanent" else max(0, turns - 1)
