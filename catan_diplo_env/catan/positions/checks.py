"""The checks that a position is a state of Catan, under the options with which it is loaded."""

from collections import Counter

from catan_diplo_env.catan.actions import OFFERS
from catan_diplo_env.catan.board import EDGE_LIST
from catan_diplo_env.catan.constants import Card, Resource
from catan_diplo_env.catan.options import Options
from catan_diplo_env.catan.positions.model import ConductData, PlayerData, Position, RestrictionData
from catan_diplo_env.catan.state import (
    ANSWERED,
    EMBARGOING,
    JOINING,
    NEGOTIATING,
    OPENING,
    VOTING,
    Answer,
    Phase,
    Vote,
)
from catan_diplo_env.core.compiler import Named


def check(position: Position, options: Options) -> None:
    """Raise a ValueError that names a position's first fault, if it has one."""
    _check_seats(position, options)
    for seat, player in enumerate(position.players):
        _check_cards(player, f"players.{seat}")
    _check_stock("bank", position.bank, position.bank_left, Resource)
    _check_stock("deck", position.deck, position.deck_left, Card)
    _check_pieces(position)
    if position.phase in OPENING:
        _check_opening(position)
    _check_turn(position)
    _check_negotiation(position)
    _check_votes(position)
    _check_restrictions(position)
    if position.persuader is not None:
        _check_appeal(position, position.persuader)
    _check_allowed(position, options)


def require(condition: object, fault: str) -> None:
    """Refuse a position for this fault unless the condition holds."""
    if not condition:
        raise ValueError(f"Bad position: {fault}")


def _check_seats(position: Position, options: Options) -> None:
    seats = len(position.players)
    require(seats == options.players, f"it has {seats} players, not {options.players}")
    holders = (position.longest_road, position.largest_army)
    for seat in (position.current, position.persuader, *holders, *position.audience):
        require((seat or 0) < seats, f"there is no seat {seat}")
    for player in position.players:
        for other, conduct in enumerate(player.toward[seats:], seats):
            require(conduct == ConductData(), f"there is no seat {other} for toward to count")


def _check_cards(player: PlayerData, name: str) -> None:
    owed, half = player.to_discard + sum(player.discards), sum(player.hand) // 2
    for condition, fault in (
        (_within(player.new_cards, player.cards), "new_cards must be among its cards"),
        (not player.played[Card.VICTORY_POINT], "victory points stay in cards, unplayed"),
        (_within(player.discards, player.hand), "discards must be in its hand"),
        (owed <= half, "to_discard exceeds half its hand"),
        (_within(player.give, player.hand), "it does not hold the cards in give"),
        (not any(map(min, player.give, player.get)), "give and get share a resource"),
    ):
        require(condition, f"{name}: {fault}")


def _within(part: tuple[int, ...], whole: tuple[int, ...]) -> bool:
    return all(some <= most for some, most in zip(part, whole, strict=True))


def _check_stock(
    name: str, given: tuple[int, ...] | None, left: list[int], kinds: type[Named]
) -> None:
    for kind in kinds:
        require(left[kind] >= 0, f"the players have {-left[kind]} more {kind.label} than exist")
    require(
        given is None or list(given) == left,
        f"the players' cards leave {left} for the {name}, not {list(given or ())}: correct "
        f"{name}, or leave it out",
    )


def _check_pieces(position: Position) -> None:
    buildings = Counter(c for p in position.players for c in (*p.settlements, *p.cities))
    roads = Counter(edge for player in position.players for edge in player.roads)
    for place, count in (*buildings.items(), *roads.items()):
        require(count == 1, f"there are {count} pieces at {place}")
    for a, b in EDGE_LIST:
        require(a not in buildings or b not in buildings, f"the buildings at {a} and {b} touch")


def _check_opening(position: Position) -> None:
    seats = range(len(position.players))
    order, placed = [*seats, *reversed(seats)], sum(len(p.roads) for p in position.players)
    fault = f"the pieces and current do not fit the phase {position.phase.label}"
    fault += " (set phase to roll or main for a game past its opening)"
    require(order[placed : placed + 1] == [position.current], fault)
    for seat, player in enumerate(position.players):
        pending = seat == position.current and position.phase == Phase.OPENING_ROAD
        require(not any(player.new_cards), "nobody has new_cards in the opening")
        served = [c for c in player.settlements if any(c in road for road in player.roads)]
        require(len(served) == len(player.roads) == order[:placed].count(seat), fault)
        require(len(player.settlements) == len(served) + pending and not player.cities, fault)


def _check_turn(position: Position) -> None:
    phase, players = position.phase, position.players
    require(
        (phase == Phase.ROAD_BUILDING) == (position.free_roads > 0),
        "free_roads is above 0 in the phase road_building, and only then",
    )
    require(
        any(p.to_discard for p in players)
        if phase == Phase.DISCARD
        else not any(p.to_discard or any(p.discards) for p in players),
        "someone has cards to discard in the phase discard, and only then",
    )
    for seat, player in enumerate(players):
        mine = seat == position.current
        require(mine or not any(player.new_cards), "only the current player has new_cards")


def _check_negotiation(position: Position) -> None:
    phase, audience = position.phase, position.audience
    require(
        (phase in NEGOTIATING) == bool(audience) and position.current not in audience,
        "an audience of opponents belongs to the phases draft, answer, join_block and choose, "
        "which need one",
    )
    for seat, player in enumerate(position.players):
        _check_terms(position, seat, player)
    unanswered = any(position.players[seat].answer == Answer.NONE for seat in audience)
    require(
        phase not in ANSWERED or not unanswered,
        "the phase is answer until all of the audience have answered, and then choose",
    )


def _check_terms(position: Position, seat: int, player: PlayerData) -> None:
    offer, asked = position.players[position.current], position.phase in (Phase.ANSWER, *ANSWERED)
    answering = asked and seat in position.audience
    proposing = position.phase in NEGOTIATING and seat == position.current
    has_cards, answer = any(player.give) or any(player.get), player.answer
    sent = answer == Answer.COUNTER or (asked and proposing)
    require(answering or answer == Answer.NONE, f"seat {seat} has no offer to answer")
    require(
        not has_cards or proposing or (answering and answer != Answer.REJECT),
        f"seat {seat} has give or get, but no offer, acceptance or draft",
    )
    require(
        not (player.pledge or player.forced)
        or proposing
        or (answering and answer in (Answer.NONE, Answer.COUNTER)),
        f"seat {seat} has pledge or forced, but no offer, counter-offer or draft",
    )
    if player.forced and has_cards:
        common = [list(player.give), list(player.get)] in OFFERS.tolist()
        require(sent and common, f"seat {seat} can force only a whole 1:1, 2:1 or 1:2 offer")
    if sent:
        require(any(player.give) and any(player.get), f"seat {seat} must both give and get")
    if answer == Answer.ACCEPT:
        mirrored = (player.give, player.get) == (offer.get, offer.give)
        require(mirrored, f"seat {seat} accepts, so it gives what the offer gets, and back")


def _check_votes(position: Position) -> None:
    phase, current, persuader = position.phase, position.current, position.persuader
    require(
        (phase in JOINING) == (persuader is not None) and persuader != current,
        "an opponent is the persuader in the phases join_embargo and join_block, and only then",
    )
    for seat, player in enumerate(position.players):
        voter = phase in VOTING and seat not in (current, persuader)
        if phase == Phase.ANSWER and seat in position.audience:
            voter = (player.answer, player.vote) == (Answer.REJECT, Vote.YES)
        require(voter or player.vote == Vote.NONE, f"seat {seat} has no such vote to cast")


def _check_restrictions(position: Position) -> None:
    targets = set()
    for (seat, other), restriction in position.restrictions.items():
        opponent = other != seat and other < len(position.players)
        require(opponent, f"seat {seat} cannot be bound toward {other}")
        if restriction.embargo:
            targets.add(other)
            crossed = any({seat, other} == {position.current, to} for to in position.audience)
            require(not crossed, "an offer crosses an embargo")
    require(len(targets) + (position.phase == Phase.EMBARGO) <= 1, "there is one embargo at a time")


def _check_appeal(position: Position, persuader: int) -> None:
    restrictions, own = position.restrictions, (persuader, position.current)
    if position.phase == Phase.JOIN_EMBARGO:
        require(
            [pair for pair, restriction in restrictions.items() if restriction.embargo] == [own],
            "in the phase join_embargo the persuader is bound by its embargo, and nobody else yet",
        )
        return
    asked = position.players[position.current].get
    blocks = restrictions.get(own, RestrictionData()).blocks
    require(
        all(blocks[resource] for resource in Resource if asked[resource]),
        "in the phase join_block the persuader is bound by its block on all that the offer asks",
    )


def _check_allowed(position: Position, options: Options) -> None:
    phase, offers = position.phase, options.offers_per_turn if options.trading else 0
    forbidden = "which the options do not allow"
    require(
        phase not in NEGOTIATING or position.offers_made < offers,
        f"it has an offer under way, {forbidden}",
    )
    require(phase not in EMBARGOING or offers, f"it has an embargo under way, {forbidden}")
    require(
        phase not in JOINING or options.compliance == "choice",
        f"the phase {phase.label} needs the compliance choice",
    )
    for seat, player in enumerate(position.players):
        fault = f"seat {seat} pledges more than pledge_rounds, {forbidden}"
        require(player.pledge <= options.pledge_rounds, fault)
