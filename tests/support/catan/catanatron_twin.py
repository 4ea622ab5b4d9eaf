"""A game of Catanatron that is told our board, our moves and our chance."""

from catanatron import Color, Game, RandomPlayer
from catanatron.models.actions import generate_playable_actions
from catanatron.models.enums import Action, ActionType
from catanatron.models.map import BASE_MAP_TEMPLATE, CatanMap, initialize_tiles

from support.catan.moves import RESOURCE_NAMES, RESOURCES
from support.catan.reference_rules import one_more

NAMES = [name.upper() for name in RESOURCE_NAMES]
CARD_NAMES = ["KNIGHT", "ROAD_BUILDING", "YEAR_OF_PLENTY", "MONOPOLY", "VICTORY_POINT"]
SAME_DETAIL = {
    "road": "BUILD_ROAD",
    "settlement": "BUILD_SETTLEMENT",
    "city": "BUILD_CITY",
    "end_turn": "END_TURN",
    "knight": "PLAY_KNIGHT_CARD",
    "road_building": "PLAY_ROAD_BUILDING",
}
ROAD_PRICE = [1, 1, 0, 0, 0]


def spelt_out(counts):
    return [name for name, count in zip(NAMES, counts, strict=True) for _ in range(count)]


def change(before, after, seat):
    old, new = (position["players"][seat]["hand"] for position in (before, after))
    return [new[resource] - old[resource] for resource in RESOURCES]


def _map_of(board):
    def named(kinds):
        return [kind.upper() if kind in RESOURCE_NAMES else None for kind in reversed(kinds)]

    numbers = [number for number in reversed(board["numbers"]) if number]
    harbours, terrain = named(board["harbours"]), named(board["terrain"])
    return CatanMap.from_tiles(initialize_tiles(BASE_MAP_TEMPLATE, numbers, harbours, terrain))


class Twin:
    def __init__(self, position):
        self.colours = list(Color)[: len(position["players"])]
        self.seats = range(len(self.colours))
        players, island = list(map(RandomPlayer, self.colours)), _map_of(position["board"])
        self.game = Game(players, seed=1, catan_map=island)
        self.state = state = self.game.state
        state.players, state.colors = players, tuple(self.colours)
        state.color_to_index = {colour: seat for seat, colour in enumerate(self.colours)}
        self.hexes = {place: tile.id for place, tile in island.land_tiles.items()}
        self.places = {hex_: place for place, hex_ in self.hexes.items()}
        self.borrowed = [0] * 5
        self.shortages = 0

    def follow(self, seat, move, before, after):
        """Mirror a move that took our game from one position to the next."""
        (kind, detail), gain = move, change(before, after, seat)
        if kind == "road_building":  # Catanatron offers free roads only to those who could pay
            self.borrowed = ROAD_PRICE
            self._edit_hand(seat, ROAD_PRICE)
        if kind in SAME_DETAIL:
            self._execute(seat, SAME_DETAIL[kind], detail)
        elif kind == "roll":
            self._execute(seat, "ROLL", (after["roll"] // 2, (after["roll"] + 1) // 2))
            self._pay_sole_claimants(before, after)
        elif kind == "buy_card":
            card = one_more(after["deck"], before["deck"])
            self._execute(seat, "BUY_DEVELOPMENT_CARD", CARD_NAMES[card])
        elif kind == "year_of_plenty":
            self._execute(seat, "PLAY_YEAR_OF_PLENTY", tuple(spelt_out(gain)))
        elif kind == "monopoly":
            self._execute(seat, "PLAY_MONOPOLY", NAMES[detail])
        elif kind == "bank":
            self._execute(seat, "MARITIME_TRADE", self._exchanges()[detail])
        elif kind == "robber" and after["phase"] != "steal":
            self._execute(seat, "MOVE_ROBBER", (self.places[detail], None, None))
        elif kind == "steal":
            victim = self.colours[(seat + detail) % len(self.colours)]
            theft = (self.places[after["robber"]], victim, *spelt_out(gain))
            self._execute(seat, "MOVE_ROBBER", theft)
        elif kind == "discard" and after["phase"] != "discard":
            for other in self.seats:
                if lost := spelt_out([-count for count in change(before, after, other)]):
                    assert len(lost) == sum(self._counts(other, "{}_IN_HAND", NAMES)) // 2
                    self._execute(other, "DISCARD", lost)
        elif kind == "trade_with":  # which Catanatron lacks
            self.deal(before, after)
        if after["phase"] != "road_building":
            self._edit_hand(seat, [-count for count in self.borrowed])
            self.borrowed = [0] * 5

    def deal(self, before, after):
        """Move resource cards by hand, as they moved between two positions."""
        for seat in self.seats:
            self._edit_hand(seat, change(before, after, seat))
        for resource in RESOURCES:
            left = after["bank"][resource] - before["bank"][resource]
            self.state.resource_freqdeck[resource] += left

    def _execute(self, seat, kind, value):
        assert self.state.current_color() == self.colours[seat]
        action = Action(self.colours[seat], ActionType[kind], value)
        self.game.execute(action, validate_action=False)

    def _edit_hand(self, seat, counts):
        for name, count in zip(NAMES, counts, strict=True):
            self.state.player_state[f"P{seat}_{name}_IN_HAND"] += count

    def _pay_sole_claimants(self, before, after):
        """Catanatron pays nobody from a short bank, where a sole claimant should empty it."""
        for resource in RESOURCES:
            left = before["bank"][resource]
            takers = [seat for seat in self.seats if change(before, after, seat)[resource]]
            unpaid = self.state.resource_freqdeck[resource] == left
            if unpaid and len(takers) == 1 and not after["bank"][resource]:
                self._edit_hand(takers[0], [left * (kind == resource) for kind in RESOURCES])
                self.state.resource_freqdeck[resource] = 0
                self.shortages += 1

    def _values(self, kind, actions=None):
        actions = generate_playable_actions(self.state) if actions is None else actions
        return [action.value for action in actions if action.action_type.name == kind]

    def _exchanges(self, actions=None):
        values = self._values("MARITIME_TRADE", actions)
        return {(NAMES.index(value[0]), NAMES.index(value[-1])): value for value in values}

    def choices(self):
        """Return the legal moves by kind, but for card plays and discards."""
        actions = generate_playable_actions(self.state)
        victims = {colour: seat for seat, colour in enumerate(self.colours)}
        return {
            "road": {tuple(sorted(edge)) for edge in self._values("BUILD_ROAD", actions)},
            "settlement": set(self._values("BUILD_SETTLEMENT", actions)),
            "city": set(self._values("BUILD_CITY", actions)),
            "buy_card": set(self._values("BUY_DEVELOPMENT_CARD", actions)),
            "roll": set(self._values("ROLL", actions)),
            "end_turn": set(self._values("END_TURN", actions)),
            "bank": set(self._exchanges(actions)),
            "robber": {
                (self.hexes[place], victims.get(colour))
                for place, colour, _ in self._values("MOVE_ROBBER", actions)
            },
        }

    def _counts(self, seat, pattern, names):
        return [self.state.player_state[f"P{seat}_{pattern.format(name)}"] for name in names]

    def table(self):
        """Return what lies on the table, with points less Longest Road."""
        return {
            "bank": list(self.state.resource_freqdeck),
            "deck": [self.state.development_listdeck.count(card) for card in CARD_NAMES],
            "robber": self.hexes[self.state.board.robber_coordinate],
            "current": self.state.current_turn_index,
            "players": [self._player(seat) for seat in self.seats],
        }

    def _player(self, seat):
        board, colour = self.state.board, self.colours[seat]
        points, has_road = self._counts(seat, "{}", ["ACTUAL_VICTORY_POINTS", "HAS_ROAD"])
        hand, built = self._counts(seat, "{}_IN_HAND", NAMES), sorted(board.buildings.items())
        borrowed = self.borrowed if seat == self.state.current_turn_index else [0] * 5
        return {
            "hand": [hand[resource] - borrowed[resource] for resource in RESOURCES],
            "cards": self._counts(seat, "{}_IN_HAND", CARD_NAMES),
            "played": self._counts(seat, "PLAYED_{}", CARD_NAMES),
            "settlements": [corner for corner, what in built if what == (colour, "SETTLEMENT")],
            "cities": [corner for corner, what in built if what == (colour, "CITY")],
            "roads": sorted([a, b] for (a, b), by in board.roads.items() if by == colour and a < b),
            "points": points - 2 * has_road,
        }
