"""What a seat should be shown, field by field, worked out from a position."""

from itertools import product

from catan import reference_board as board
from catan.moves import RESOURCE_NAMES, RESOURCES, VICTORY_POINT

PHASES = (
    *("opening_settlement", "opening_road", "roll", "discard", "robber", "steal", "main"),
    *("road_building", "draft", "answer", "choose"),
)
COUNTED_FIELDS = {"players.known", "players.unknown", "unplaced"}
DEEDS = ("attacks", "streak", "spared", "trades", "refusals")
THROWS = [a + b for a, b in product(range(1, 7), repeat=2)]
NOTHING = [0] * 5


def flags(members, among):
    return [int(candidate in members) for candidate in among]


def expected_fields(position, seat):
    """Return all but the counted fields. Those by seat stop after the last player."""
    seats = len(position["players"])
    order = [(seat + steps) % seats for steps in range(seats)]
    shown = [_player(position, seat, other, order) for other in order]
    by_seat = {f"players.{name}": [player[name] for player in shown] for name in shown[0]}
    return _island(position) | _turn(position, seat) | by_seat


def _production(position, cards_from):
    pips = [0] * 5
    for hex_, number in enumerate(position["board"]["numbers"]):
        if number and hex_ != position["robber"] and (count := cards_from(hex_)):
            pips[board.resource_of(position, hex_)] += count * THROWS.count(number)
    return pips


def _island(position):
    tiles = position["board"]
    return {
        "board.terrain": [flags([name], RESOURCE_NAMES) for name in tiles["terrain"]],
        "board.number": tiles["numbers"],
        "board.pips": [THROWS.count(number) for number in tiles["numbers"]],
        "board.robber": flags([position["robber"]], range(19)),
        "board.harbour": [flags([name], [*RESOURCE_NAMES, "any"]) for name in tiles["harbours"]],
        "board.production": [
            _production(position, lambda hex_, corner=corner: corner in board.HEXES[hex_])
            for corner in board.CORNERS
        ],
        "open_corners": flags(board.open_corners(position), board.CORNERS),
    }


def _turn(position, seat):
    options, phase, own = position["options"], position["phase"], position["players"][seat]
    proposer, on_table = position["players"][position["current"]], phase in ("answer", "choose")
    return {
        "hand": [own["hand"][r] - own["discards"][r] for r in RESOURCES],
        "cards": own["cards"],
        "new_cards": own["new_cards"],
        "points_needed": max(0, options["points_to_win"] - own["points"]),
        "to_discard": own["to_discard"],
        "bank": position["bank"],
        "deck": sum(position["deck"]),
        "offer_gives": proposer["give"] if on_table else NOTHING,
        "offer_asks": proposer["get"] if on_table else NOTHING,
        "offers_left": options["trading"] * options["offers_per_turn"] - position["offers_made"],
        "phase": flags(["main" if phase == "draft" and own is not proposer else phase], PHASES),
        "roll": position["roll"] or 0,
        "card_played": position["card_played"],
        "free_roads": position["free_roads"],
        "seat": flags([seat], range(4)),
        "turn": min(255, position["turn"]),
        "turns_left": min(255, options["turn_limit"] - position["turn"]),
    }


def _player(position, observer, seat, order):
    player, phase, current = position["players"][seat], position["phase"], position["current"]
    terms_shown = seat == observer or phase == "choose" or (phase == "answer" and seat == current)
    audience_shown = phase != "draft" or observer == current
    empty_seats = [0] * (4 - len(order))
    return {
        "settlements": flags(player["settlements"], board.CORNERS),
        "cities": flags(player["cities"], board.CORNERS),
        "roads": flags(set(map(tuple, player["roads"])), board.EDGES),
        "seated": 1,
        "current": seat == current,
        "points": player["points"] - player["cards"][VICTORY_POINT],
        "road_length": player["road_length"],
        "longest_road": seat == position["longest_road"],
        "largest_army": seat == position["largest_army"],
        "roads_left": 15 - len(player["roads"]),
        "settlements_left": 5 - len(player["settlements"]),
        "cities_left": 4 - len(player["cities"]),
        "production": _production(position, lambda hex_: board.income(player, hex_)),
        "rates": board.rates(position, player),
        "hand_size": sum(player["hand"]),
        "development_cards": sum(player["cards"]),
        "played": player["played"],
        "addressed": audience_shown and seat in position["audience"],
        "answer": flags([player["answer"]] * terms_shown, ["reject", "accept", "counter"]),
        "terms.give": player["give"] if terms_shown else NOTHING,
        "terms.get": player["get"] if terms_shown else NOTHING,
        **{
            f"toward.{deed}": [player["toward"][other][deed] for other in order] + empty_seats
            for deed in DEEDS
        },
    }
