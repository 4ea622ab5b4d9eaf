"""What a seat should be shown, field by field, worked out from a position."""

from support.catan import reference_board as board
from support.catan.moves import RESOURCE_NAMES, RESOURCES, VICTORY_POINT
from support.catan.reference_board import THROWS
from support.catan.reference_persuasion import amount, left

PHASES = (
    *("opening_settlement", "opening_road", "roll", "discard", "robber", "steal", "main"),
    *("road_building", "draft", "answer", "choose", "embargo", "join_embargo", "join_block"),
)
ANSWERS_SHOWN = ("choose", "join_block")
COUNTED_FIELDS = {"players.known", "players.unknown", "unplaced"}
DEEDS = ("attacks", "streak", "spared", "trades", "refusals", "kept", "broken")
POWERS = ("embargo", "block", "force_accept")
NOTHING = [0] * 5
NO_TERMS = {"answer": "none", "give": NOTHING, "get": NOTHING, "pledge": 0, "forced": False}


def flags(members, among):
    return [int(candidate in members) for candidate in among]


def expected_fields(position, seat):
    """Return all but the counted fields. Those by seat stop after the last player."""
    players = _by_seat([_player(position, other) for other in _order(position, seat)])
    return _island(position) | _turn(position, seat) | players | social_fields(position, seat)


def social_fields(position, seat):
    """Return the fields of negotiation, persuasion and conduct, which are quick to work out."""
    order, players = _order(position, seat), position["players"]
    rows = [_part_in_talk(position, seat, s) | _standing(players[s], order) for s in order]
    return _table_talk(position, seat) | _by_seat(rows)


def _order(position, seat):
    seats = len(position["players"])
    return [(seat + steps) % seats for steps in range(seats)]


def _by_seat(rows):
    return {f"players.{name}": [row[name] for row in rows] for name in rows[0]}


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
    options, own = position["options"], position["players"][seat]
    return {
        "hand": [own["hand"][r] - own["discards"][r] for r in RESOURCES],
        "cards": own["cards"],
        "new_cards": own["new_cards"],
        "points_needed": max(0, options["points_to_win"] - own["points"]),
        "to_discard": own["to_discard"],
        "bank": position["bank"],
        "deck": sum(position["deck"]),
        "roll": position["roll"] or 0,
        "card_played": position["card_played"],
        "free_roads": position["free_roads"],
        "seat": flags([seat], range(4)),
        "turn": min(255, position["turn"]),
        "turns_left": min(255, options["turn_limit"] - position["turn"]),
    }


def _player(position, seat):
    player = position["players"][seat]
    return {
        "settlements": flags(player["settlements"], board.CORNERS),
        "cities": flags(player["cities"], board.CORNERS),
        "roads": flags(set(map(tuple, player["roads"])), board.EDGES),
        "seated": 1,
        "current": seat == position["current"],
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
    }


def _table_talk(position, seat):
    options, phase, current = position["options"], position["phase"], position["current"]
    offer = position["players"][current] if phase in ("answer", *ANSWERS_SHOWN) else NO_TERMS
    return {
        "offer_gives": offer["give"],
        "offer_asks": offer["get"],
        "offer_pledge": offer["pledge"],
        "offer_forced": offer["forced"],
        "free_choice": options["compliance"] == "choice",
        "offers_left": options["trading"] * options["offers_per_turn"] - position["offers_made"],
        "phase": flags(["main" if phase == "draft" and seat != current else phase], PHASES),
    }


def _part_in_talk(position, observer, seat):
    player, phase, current = position["players"][seat], position["phase"], position["current"]
    shown = seat == observer or phase in ANSWERS_SHOWN or (phase == "answer" and seat == current)
    terms, audience_shown = player if shown else NO_TERMS, phase != "draft" or observer == current
    return {
        "addressed": audience_shown and seat in position["audience"],
        "answer": flags([terms["answer"]], ["reject", "accept", "counter"]),
        **{f"terms.{name}": terms[name] for name in ("give", "get", "pledge", "forced")},
        "persuading": seat == position["persuader"],
        "declined": player["declined"],
    }


def _byte(value):
    return min(127, amount(value))


def _standing(player, order):
    empty = 4 - len(order)
    toward, bound = ([player[name][other] for other in order] for name in ("toward", "bound"))
    return {
        **{f"toward.{deed}": [row[deed] for row in toward] + [0] * empty for deed in DEEDS},
        "powers.left": [_byte(left(player, move)) for move in POWERS],
        "powers.turns": [_byte(player[move].get("turns", 0)) for move in POWERS],
        "powers.at_vp": [player[move]["at_vp"] for move in POWERS],
        "bound.embargo": [_byte(bond["embargo"]) for bond in bound] + [0] * empty,
        "bound.blocks": [list(map(_byte, bond["blocks"])) for bond in bound] + [NOTHING] * empty,
        "bound.pledge": [bond["pledge"] for bond in bound] + [0] * empty,
    }
