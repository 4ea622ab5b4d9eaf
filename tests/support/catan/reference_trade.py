"""Trade between players in the slow reference: an offer, the answers, and a choice of partner."""

from support.catan import reference_persuasion as persuasion
from support.catan.moves import MOVES, RESOURCES
from support.catan.reference_deeds import holds, opponents, tally, transfer
from support.catan.reference_persuasion import always_works, can_pass, can_swap, may

PHASES = ("draft", "answer", "choose", "embargo", "join_embargo", "join_block")
VOTES = {"pass": "no", "embargo": "yes", "block": "yes", "comply": "yes", "defy": "no"}
KINDS = {
    *("offer", "draft_give", "draft_get", "leave_out", "send", "withdraw"),
    *("accept", "reject", "trade_with", "pledge", "force_accept", *VOTES),
}
COMMON_OFFERS = [terms for kind, terms in MOVES if kind == "offer"]


def acting(position):
    """Return the seats that have yet to choose in one of the phases of talk."""
    if position["phase"] in ("draft", "choose"):
        return [position["current"]]
    silent = [s for s in position["audience"] if position["players"][s]["answer"] == "none"]
    return sorted(silent + persuasion.undecided(position))


def _addressed(position):
    free = [
        s for s in opponents(position) if not persuasion.parted(position, position["current"], s)
    ]
    return position["audience"] or sorted(free)


def _nameable(position, seat, addressees):
    """Return the resources that `seat` could give, and get, with one or another of these seats."""
    return (
        {r for r in RESOURCES for other in addressees if can_pass(position, seat, other, r)},
        {r for r in RESOURCES for other in addressees if can_pass(position, other, seat, r)},
    )


def _named(counts):
    return {resource for resource in RESOURCES if counts[resource]}


def _proposals(position, seat, addressees, cases):
    player, others = position["players"][seat], position["players"][:]
    hand, give, get = others.pop(seat)["hand"], player["give"], player["get"]
    to_give, to_get = _nameable(position, seat, addressees)
    common = [
        terms
        for terms in COMMON_OFFERS
        if holds(player, terms[0]) and _named(terms[0]) <= to_give and _named(terms[1]) <= to_get
    ]
    if not common:
        cases["blocks leave no trade"] += any(hand) and bool(addressees)
        cases["an embargo leaves no partner"] += not addressees
        return
    if not any(give + get):
        yield from (("offer", terms) for terms in common)
    if player["pledge"] < position["options"]["pledge_rounds"]:
        yield "pledge", None
    if player["forced"]:
        return
    if not any(give + get) and may(position, seat, "force_accept"):
        yield "force_accept", None
    if any(give) and any(get) and _named(give) <= to_give and _named(get) <= to_get:
        yield "send", None
    yield from (("draft_give", r) for r in to_give if give[r] < hand[r] and not get[r])
    if any(sum(other["hand"]) > sum(get) for other in others):
        yield from (("draft_get", r) for r in to_get if get[r] < 19 and not give[r])


def _can_take(position, seat, other):
    """Say whether `seat` can trade on the terms of `other`."""
    terms = position["players"][other]
    passes = can_swap(position, other, seat, terms["give"], terms["get"])
    return passes and holds(position["players"][seat], terms["get"])


def _compelled(position, seat, other):
    forced = position["players"][other]["forced"] and always_works(position)
    return forced and _can_take(position, seat, other)


def _agreed(position):
    """Return those who accepted or countered, on terms that no block forbids."""
    return [
        seat
        for seat, player in enumerate(position["players"])
        if player["answer"] in ("accept", "counter")
        and can_swap(position, seat, position["current"], player["give"], player["get"])
    ]


def _offers(position, seat, cases):
    options, addressed = position["options"], _addressed(position)
    if not options["trading"] or position["offers_made"] == options["offers_per_turn"]:
        return
    if position["phase"] == "draft":
        yield "withdraw", None
    proposals = list(_proposals(position, seat, addressed, cases))
    yield from proposals
    if proposals and len(addressed) > 1:
        yield from (("leave_out", (other - seat) % len(position["players"])) for other in addressed)


def _answers(position, seat, cases):
    player, current = position["players"][seat], position["current"]
    if seat not in position["audience"]:
        yield from (("pass", None), ("block", None))
        return
    if _compelled(position, seat, current):
        cases["compelled to accept"] += 1
        yield "accept", None
        return
    yield "reject", None
    yield from _proposals(position, seat, [current], cases)
    if may(position, seat, "block"):
        yield "block", None
    drafting = any(player["give"] + player["get"]) or player["pledge"] or player["forced"]
    if not drafting and _can_take(position, seat, current):
        yield "accept", None


def _choices(position, seat, cases):
    partners = [other for other in _agreed(position) if _can_take(position, seat, other)]
    forcing = [other for other in partners if _compelled(position, seat, other)]
    cases["a forced counter-offer comes first"] += 0 < len(forcing) < len(partners)
    if not forcing:
        yield "withdraw", None
    for other in forcing or partners:
        yield "trade_with", (other - seat) % len(position["players"])


def moves(position, seat, cases):
    match position["phase"]:
        case "embargo":
            return [("pass", None), ("embargo", None)]
        case "join_embargo" | "join_block":
            return [("comply", None), ("defy", None)]
        case "answer":
            return _answers(position, seat, cases)
        case "choose":
            return _choices(position, seat, cases)
    return _offers(position, seat, cases)


def apply(position, seat, move, log):
    (kind, detail), players = move, position["players"]
    player, proposer = players[seat], players[position["current"]]
    if position["phase"] == "main":
        position.update(phase="draft", audience=_addressed(position))
    if kind == "offer":
        player["give"], player["get"] = map(list, detail)
    if kind in VOTES:
        player["vote"] = VOTES[kind]
    match kind:
        case "draft_give" | "draft_get":
            player[kind.removeprefix("draft_")][detail] += 1
        case "pledge":
            player["pledge"] += 1
        case "force_accept":
            player["forced"] = True
        case "leave_out":
            position["audience"].remove((seat + detail) % len(players))
        case "offer" | "send" if player is proposer:
            _publish(position, seat, position["audience"], log)
            position["phase"] = "answer"
        case "offer" | "send":
            player["answer"] = "counter"
        case "accept":
            _drop_terms(player, "accept")
            player.update(give=proposer["get"][:], get=proposer["give"][:])
        case "reject" | "block" if seat in position["audience"]:
            _drop_terms(player, "reject")
        case "trade_with":
            _answer_counters(position, (seat + detail) % len(players), log)
            _swap(position, seat, (seat + detail) % len(players), log)
            _close(position)
        case "withdraw":
            _answer_counters(position, None, log)
            _close(position)
    if position["phase"] in PHASES and not acting(position):
        _resolve(position, log)


def _profit(player):
    return sum(player["get"]) - sum(player["give"])


def _answer_counters(position, chosen, log):
    for seat in position["audience"]:
        if (player := position["players"][seat])["answer"] == "counter":
            kind = "accept" if seat == chosen else "refuse"
            log.tell(kind, "trade", position["current"], seat, _profit(player))


def _publish(position, seat, addressees, log):
    player = position["players"][seat]
    for other in addressees:
        log.tell("offer", "trade", seat, other, _profit(player))
    player["offers"] += 1
    terms = player["give"], player["get"]
    barred = [other for other in addressees if not can_swap(position, seat, other, *terms)]
    log.cases["a block bars some addressees"] += 0 < len(barred) < len(addressees)
    log.cases["trade beside an embargo"] += persuasion.embargo_in_force(position)
    if player["forced"]:
        player["force_accept"]["made"] += 1
        able = [other for other in addressees if _can_take(position, other, seat)]
        log.cases["force-accept wasted"] += not able
        log.cases["force-accept meets a block"] += bool(barred)
        for other in addressees:
            log.attack("force_accept", seat, other)


def _resolve(position, log):
    """Go on from a simultaneous phase in which everyone has chosen."""
    match position["phase"]:
        case "embargo":
            if not persuasion.appeal(position, "embargo", log):
                position["phase"] = "roll"
        case "join_embargo":
            persuasion.hear_listeners(position, log)
            position["phase"] = "roll"
        case "answer":
            _show_answers(position, log)
            blocked = any(player["vote"] == "yes" for player in position["players"])
            if not persuasion.appeal(position, "block", log):
                _let_choose(position, blocked, log)
        case "join_block":
            persuasion.hear_listeners(position, log)
            _let_choose(position, True, log)


def _show_answers(position, log):
    current, players = position["current"], position["players"]
    for seat in set(opponents(position)) - set(position["audience"]):
        log.cases["a bystander blocks"] += players[seat]["vote"] == "yes"
    for seat in position["audience"]:
        player, forced = players[seat], players[current]["forced"]
        if player["answer"] == "accept":
            player["followed"] += forced
            log.tell("accept", "trade", seat, current, _profit(players[current]))
            continue
        log.cases["forced offer defied"] += forced and _can_take(position, seat, current)
        for resource in _named(players[current]["get"]):
            player["declined"][resource] += 1
        if player["answer"] == "counter":
            _publish(position, seat, [current], log)
        else:
            tally(player, current, "refusals")
            log.tell("refuse", "trade", seat, current, _profit(players[current]))


def _let_choose(position, blocked, log):
    position["phase"], agreed = "choose", _agreed(position)
    answers = {seat: position["players"][seat]["answer"] for seat in position["audience"]}
    lost = [seat for seat in answers if answers[seat] != "reject" and seat not in agreed]
    log.cases["a block ends the offer"] += bool(lost) and not agreed
    log.cases.update(f"{answers[seat]} survives a block" for seat in agreed if blocked)
    if not agreed:
        _close(position)


def _swap(position, seat, other, log):
    player, partner = position["players"][seat], position["players"][other]
    log.cases[f"trade after {partner['answer']}"] += 1
    player["followed"] += partner["forced"]
    if partner["answer"] == "accept":
        persuasion.start_pledge(position, seat, other, log)
    else:
        persuasion.start_pledge(position, other, seat, log)
    for giver, receiver, counts in ((seat, other, partner["get"]), (other, seat, partner["give"])):
        giving, receiving = position["players"][giver], position["players"][receiver]
        transfer(giving["hand"], receiving["hand"], counts)
        giving["trades"] += 1
        receiving["received"] += sum(counts)
        tally(giving, receiver, "trades")
        log.tell("help", "trade", giver, receiver, sum(counts))


def _drop_terms(player, answer):
    player.update(answer=answer, give=[0] * 5, get=[0] * 5, pledge=0, forced=False)


def _close(position):
    for player in position["players"]:
        _drop_terms(player, "none")
    position.update(phase="main", audience=[], offers_made=position["offers_made"] + 1)
