"""Trade between players in the slow reference: an offer, the answers, and a choice of partner."""

from catan.moves import MOVES, RESOURCES

KINDS = {
    *("offer", "draft_give", "draft_get", "leave_out", "send", "withdraw"),
    *("accept", "reject", "trade_with"),
}
COMMON_OFFERS = [terms for kind, terms in MOVES if kind == "offer"]


def holds(player, counts):
    return all(held >= count for held, count in zip(player["hand"], counts, strict=True))


def transfer(source, target, counts):
    for kind, count in enumerate(counts):
        assert source[kind] >= count, f"{source} lacks {counts}"
        source[kind] -= count
        target[kind] += count


def tally(player, other, deed):
    player["toward"][other][deed] = min(127, player["toward"][other][deed] + 1)


def unanswered(position):
    return [seat for seat in position["audience"] if position["players"][seat]["answer"] == "none"]


def _addressed(position):
    everyone = range(len(position["players"]))
    return position["audience"] or [seat for seat in everyone if seat != position["current"]]


def _proposals(player, others):
    hand, give, get = player["hand"], player["give"], player["get"]
    if not any(hand):
        return
    if not any(give + get):
        yield from (("offer", terms) for terms in COMMON_OFFERS if holds(player, terms[0]))
    if any(give) and any(get):
        yield "send", None
    yield from (("draft_give", r) for r in RESOURCES if give[r] < hand[r] and not get[r])
    if any(sum(other["hand"]) > sum(get) for other in others):
        yield from (("draft_get", r) for r in RESOURCES if get[r] < 19 and not give[r])


def moves(position, seat):
    players, phase, options = position["players"], position["phase"], position["options"]
    player = players[seat]
    if not options["trading"] or position["offers_made"] == options["offers_per_turn"]:
        return
    if phase in ("draft", "choose"):
        yield "withdraw", None
    if phase == "choose":
        for other, partner in enumerate(players):
            if partner["answer"] in ("accept", "counter") and holds(player, partner["get"]):
                yield "trade_with", (other - seat) % len(players)
        return
    yield from _proposals(player, players[:seat] + players[seat + 1 :])
    if phase == "answer":
        yield "reject", None
        drafting = any(player["give"] + player["get"])
        if not drafting and holds(player, players[position["current"]]["get"]):
            yield "accept", None
    elif any(player["hand"]) and len(_addressed(position)) > 1:
        yield from (("leave_out", (other - seat) % len(players)) for other in _addressed(position))


def apply(position, seat, move, cases):
    (kind, detail), players = move, position["players"]
    player, proposer = players[seat], players[position["current"]]
    if position["phase"] == "main":
        position.update(phase="draft", audience=_addressed(position))
    if kind == "offer":
        player["give"], player["get"] = map(list, detail)
    match kind:
        case "draft_give" | "draft_get":
            player[kind.removeprefix("draft_")][detail] += 1
        case "leave_out":
            position["audience"].remove((seat + detail) % len(players))
        case "offer" | "send" if player is proposer:
            player["offers"] += 1
            position["phase"] = "answer"
        case "offer" | "send":
            player["answer"] = "counter"
        case "accept":
            player.update(answer="accept", give=proposer["get"][:], get=proposer["give"][:])
        case "reject":
            player.update(answer="reject", give=[0] * 5, get=[0] * 5)
        case "trade_with":
            _swap(position, seat, (seat + detail) % len(players), cases)
            _close(position)
        case "withdraw":
            _close(position)
    if position["phase"] == "answer" and not unanswered(position):
        refusers = [other for other in players if other["answer"] == "reject"]
        for refuser in refusers:
            tally(refuser, position["current"], "refusals")
        position["phase"] = "choose"
        if len(refusers) == len(position["audience"]):
            _close(position)


def _swap(position, seat, other, cases):
    player, partner = position["players"][seat], position["players"][other]
    cases[f"trade after {partner['answer']}"] += 1
    transfer(partner["hand"], player["hand"], partner["give"])
    transfer(player["hand"], partner["hand"], partner["get"])
    for trader, counterpart in ((player, other), (partner, seat)):
        trader["trades"] += 1
        tally(trader, counterpart, "trades")


def _close(position):
    for player in position["players"]:
        player.update(answer="none", give=[0] * 5, get=[0] * 5)
    position.update(phase="main", audience=[], offers_made=position["offers_made"] + 1)
