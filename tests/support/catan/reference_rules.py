"""The rule book, slowly and obviously, on a position's plain data.

It has no chance of its own: rolls, drawn cards and stolen cards are read from the position that
the engine reached. It leaves out card counting, and logs the events and the rare cases it meets.
"""

import copy
from itertools import combinations_with_replacement

from support.catan import reference_board as board
from support.catan import reference_persuasion as persuasion
from support.catan import reference_trade as trade
from support.catan.moves import (
    KNIGHT,
    MONOPOLY,
    NUMBER,
    RESOURCES,
    ROAD_BUILDING,
    VICTORY_POINT,
    YEAR_OF_PLENTY,
    cards,
)
from support.catan.reference_deeds import Log, holds, opponents, tally, transfer

PRICES = {
    "road": cards(wood=1, brick=1),
    "settlement": cards(wood=1, brick=1, sheep=1, wheat=1),
    "city": cards(wheat=2, ore=3),
    "buy_card": cards(sheep=1, wheat=1, ore=1),
}


def without_counting(position):
    """Return a position less what each seat knows of the others' hands."""
    players = [
        {name: fact for name, fact in player.items() if not name.startswith("known_to")}
        for player in position["players"]
    ]
    return {**position, "players": players}


def only(resource, count=1):
    return [count if kind == resource else 0 for kind in RESOURCES]


def one_more(before, after):
    """Return the kind of the one card by which two lists of counts differ."""
    (kind,) = (kind for kind in RESOURCES if after[kind] != before[kind])
    return kind


class Reference:
    def __init__(self, position, cases=None):
        self.position = copy.deepcopy(without_counting(position))
        self.players, self.bank = self.position["players"], self.position["bank"]
        self.log = Log(self.players, cases)
        self.cases = self.log.cases
        self._recount()

    @property
    def mover(self):
        return self.players[self.position["current"]]

    @property
    def won(self):
        return self.mover["points"] >= self.position["options"]["points_to_win"]

    @property
    def over(self):
        return self.won or self.position["turn"] >= self.position["options"]["turn_limit"]

    def acting(self):
        position = self.position
        if self.over:
            return []
        if position["phase"] == "discard":
            return [seat for seat, player in enumerate(self.players) if player["to_discard"]]
        if position["phase"] in trade.PHASES:
            return trade.acting(position)
        return [position["current"]]

    def legal_actions(self, seat):
        return sorted(NUMBER[move] for move in self._moves(seat)) if seat in self.acting() else []

    def _moves(self, seat):
        position, player = self.position, self.players[seat]
        match position["phase"]:
            case "opening_settlement":
                return [("settlement", corner) for corner in board.open_corners(position)]
            case "opening_road":
                (new,) = set(player["settlements"]) - board.road_ends(player)
                return [("road", edge) for edge in board.empty_edges(position) if new in edge]
            case "roll":
                return [("roll", None), *self._card_plays()]
            case "discard":
                left = [r for r in RESOURCES if player["hand"][r] > player["discards"][r]]
                return [("discard", resource) for resource in left]
            case "robber":
                return [("robber", hex_) for hex_ in range(19) if hex_ != position["robber"]]
            case "steal":
                return [("steal", (other - seat) % len(self.players)) for other in self._victims()]
            case "road_building":
                return [("road", edge) for edge in board.road_sites(position, player)]
            case "main":
                own = [*self._purchases(), *self._card_plays(), *self._exchanges()]
                return [("end_turn", None), *own, *trade.moves(position, seat, self.cases)]
        return trade.moves(position, seat, self.cases)

    def _purchases(self):
        position, player = self.position, self.mover
        can_pay = {item: holds(player, price) for item, price in PRICES.items()}
        if can_pay["road"]:
            self.cases["no road left"] += len(player["roads"]) == 15
            yield from (("road", edge) for edge in board.road_sites(position, player))
        if can_pay["settlement"]:
            self.cases["no settlement left"] += len(player["settlements"]) == 5
            yield from (("settlement", c) for c in board.settlement_sites(position, player))
        if can_pay["city"]:
            self.cases["no city left"] += len(player["cities"]) == 4
            if len(player["cities"]) < 4:
                yield from (("city", corner) for corner in player["settlements"])
        if can_pay["buy_card"]:
            self.cases["empty deck"] += not any(position["deck"])
            if any(position["deck"]):
                yield "buy_card", None

    def _card_plays(self):
        if self.position["card_played"]:
            return
        player = self.mover
        old = [held > new for held, new in zip(player["cards"], player["new_cards"], strict=True)]
        if old[KNIGHT]:
            yield "knight", None
        if old[ROAD_BUILDING] and board.road_sites(self.position, player):
            yield "road_building", None
        if old[MONOPOLY]:
            yield from (("monopoly", resource) for resource in RESOURCES)
        if old[YEAR_OF_PLENTY]:
            self.cases["Year of Plenty on a short bank"] += min(self.bank) < 2
            for pair in combinations_with_replacement(RESOURCES, 2):
                wanted = tuple(map(pair.count, RESOURCES))
                last_card = self.bank == only(pair[0]) and pair[0] == pair[1]
                if last_card or all(self.bank[r] >= wanted[r] for r in RESOURCES):
                    yield "year_of_plenty", wanted

    def _exchanges(self):
        for give, rate in enumerate(board.rates(self.position, self.mover)):
            if self.mover["hand"][give] >= rate:
                yield from (("bank", (give, r)) for r in RESOURCES if r != give and self.bank[r])

    def _opponents(self):
        return opponents(self.position)

    def _tell(self, kind, cause, target, amount=1):
        self.log.tell(kind, cause, self.position["current"], target, amount)

    def _attack(self, cause, target, amount):
        self.log.attack(cause, self.position["current"], target, amount)

    def _victims(self):
        robber, players = self.position["robber"], self.players
        beside = [seat for seat in self._opponents() if board.income(players[seat], robber)]
        return [seat for seat in beside if any(players[seat]["hand"])]

    def apply(self, seat, move, outcome):
        """Play a legal move. `outcome` is the engine's next position, read only for chance."""
        kind, detail = move
        self.cases[kind] += 1
        self.log.events.clear()
        if kind in trade.KINDS:
            trade.apply(self.position, seat, move, self.log)
            return
        if kind in PRICES and self.position["phase"] == "main":
            transfer(self.mover["hand"], self.bank, PRICES[kind])
        if kind == "roll":
            self.position["rolled"] = True
            self._roll(outcome["roll"])
        elif kind == "buy_card":
            self._draw(one_more(self.mover["cards"], outcome["players"][seat]["cards"]))
        elif kind == "steal":
            stolen = one_more(self.mover["hand"], outcome["players"][seat]["hand"])
            self._steal((seat + detail) % len(self.players), stolen)
        elif kind == "discard":
            self._discard(self.players[seat], detail)
        else:
            getattr(self, f"_{kind}")(*([] if detail is None else [detail]))
        self._recount()

    def _resume(self):
        self.position["phase"] = "main" if self.position["rolled"] else "roll"

    def _steal(self, victim, resource):
        transfer(self.players[victim]["hand"], self.mover["hand"], only(resource))
        self._tell("attack", "theft", victim)
        self._tell("loss", "theft", victim)
        self._resume()

    def _end_turn(self):
        persuasion.let_a_turn_pass(self.position, self.log)
        self.mover["new_cards"] = [0] * 5
        self.position["turn"] += 1
        self.position["current"] = (self.position["current"] + 1) % len(self.players)
        self.position.update(roll=None, rolled=False, card_played=False, offers_made=0)
        persuasion.begin_turn(self.position, self.log)

    def _roll(self, number):
        assert 2 <= number <= 12
        self.position.update(roll=number, phase="main")
        if number == 7:
            for player in self.players:
                size = sum(player["hand"])
                player["to_discard"] = size // 2 if size > 7 else 0
            discarding = sum(player["to_discard"] > 0 for player in self.players)
            self.cases["several discard"] += discarding > 1
            self.position["phase"] = "discard" if discarding else "robber"
            return
        numbers, robber = self.position["board"]["numbers"], self.position["robber"]
        hexes = [hex_ for hex_ in range(19) if numbers[hex_] == number and hex_ != robber]
        for resource in RESOURCES:
            alike = [hex_ for hex_ in hexes if board.resource_of(self.position, hex_) == resource]
            claims = [sum(board.income(player, hex_) for hex_ in alike) for player in self.players]
            if sum(claims) > self.bank[resource]:
                sole = sum(claim > 0 for claim in claims) == 1
                case = "sole claimant" if sole else "several claimants"
                self.cases[f"{case} on a short bank"] += self.bank[resource] > 0
                claims = [self.bank[resource] if sole and claim else 0 for claim in claims]
            for player, claim in zip(self.players, claims, strict=True):
                transfer(self.bank, player["hand"], only(resource, claim))

    def _discard(self, player, resource):
        player["discards"][resource] += 1
        player["to_discard"] -= 1
        if not any(other["to_discard"] for other in self.players):
            for other in self.players:
                transfer(other["hand"], self.bank, other["discards"])
                other["discards"] = [0] * 5
            self.position["phase"] = "robber"

    def _robber(self, hex_):
        others = set(range(19)) - {self.position["robber"]}
        needless = any(not any(board.income(p, other) for p in self.players) for other in others)
        self.position["robber"] = hex_
        pips = board.THROWS.count(self.position["board"]["numbers"][hex_])
        hit = [seat for seat in self._opponents() if board.income(self.players[seat], hex_)]
        for seat in self._opponents():
            if seat in hit:
                self._attack("robber", seat, pips * board.income(self.players[seat], hex_))
                persuasion.rob(self.position, seat, self.log)
                if needless:
                    self._tell("defect", "robber", seat)
                continue
            tally(self.mover, seat, "spared")
            if not hit:
                self._tell("cooperate", "robber", seat)
        self.cases["choice of victims"] += len(self._victims()) > 1
        if self._victims():
            self.position["phase"] = "steal"
        else:
            self._resume()

    def _road(self, edge):
        position = self.position
        self.mover["roads"] = sorted([*self.mover["roads"], list(edge)])
        if position["phase"] == "opening_road":
            seats = list(range(len(self.players)))
            to_come = (seats + seats[::-1])[sum(len(p["roads"]) for p in self.players) :]
            position["current"] = to_come[0] if to_come else 0
            position["phase"] = "opening_settlement"
            if not to_come:
                persuasion.begin_turn(position, self.log)
        elif position["phase"] == "road_building":
            position["free_roads"] -= 1
            if not position["free_roads"] or not board.road_sites(position, self.mover):
                self.cases["Road Building cut short"] += position["free_roads"]
                position["free_roads"] = 0
                self._resume()

    def _settlement(self, corner):
        position, player = self.position, self.mover
        player["settlements"] = sorted([*player["settlements"], corner])
        self._tell("gain", "building", position["current"])
        for seat in self._opponents():
            other = self.players[seat]
            if lost := other["road_length"] - board.road_length(position, other):
                self.cases["road cut"] += 1
                self.cases["Longest Road cut"] += seat == position["longest_road"]
                self._attack("road_cut", seat, lost)
        if position["phase"] == "opening_settlement":
            position["phase"] = "opening_road"
            for hex_, rim in enumerate(board.HEXES):
                if corner in rim and len(player["settlements"]) == 2:
                    transfer(self.bank, player["hand"], only(board.resource_of(position, hex_)))

    def _city(self, corner):
        self.mover["settlements"].remove(corner)
        self.mover["cities"] = sorted([*self.mover["cities"], corner])
        self._tell("gain", "building", self.position["current"])

    def _bank(self, exchange):
        give, get = exchange
        rate = board.rates(self.position, self.mover)[give]
        self.cases[f"exchange at {rate}:1"] += 1
        transfer(self.mover["hand"], self.bank, only(give, rate))
        transfer(self.bank, self.mover["hand"], only(get))

    def _draw(self, card):
        transfer(self.position["deck"], self.mover["cards"], only(card))
        self.mover["new_cards"][card] += 1
        if card == VICTORY_POINT:
            self._tell("gain", "victory_card", self.position["current"])

    def _reveal(self, card):
        transfer(self.mover["cards"], self.mover["played"], only(card))
        self.position["card_played"] = True
        self.cases["card before the roll"] += not self.position["roll"]

    def _knight(self):
        self._reveal(KNIGHT)
        self.position["phase"] = "robber"

    def _road_building(self):
        self._reveal(ROAD_BUILDING)
        self.position.update(phase="road_building", free_roads=2)

    def _year_of_plenty(self, wanted):
        self._reveal(YEAR_OF_PLENTY)
        transfer(self.bank, self.mover["hand"], list(map(min, wanted, self.bank)))

    def _monopoly(self, resource):
        self._reveal(MONOPOLY)
        for seat in self._opponents():
            hand = self.players[seat]["hand"]
            if hand[resource]:
                self._attack("monopoly", seat, hand[resource])
                self._tell("loss", "monopoly", seat, hand[resource])
                transfer(hand, self.mover["hand"], only(resource, hand[resource]))

    def _recount(self):
        position = self.position
        for player in self.players:
            player["road_length"] = board.road_length(position, player)
        self._award("longest_road", [player["road_length"] for player in self.players], 5)
        self._award("largest_army", [player["played"][KNIGHT] for player in self.players], 3)
        for seat, player in enumerate(self.players):
            awards = [position["longest_road"], position["largest_army"]].count(seat)
            built = len(player["settlements"]) + 2 * len(player["cities"])
            player["points"] = built + 2 * awards + player["cards"][VICTORY_POINT]

    def _award(self, award, feats, least):
        holder = self.position[award]
        leaders = [seat for seat, feat in enumerate(feats) if feat == max(*feats, least)]
        if holder in leaders:
            self.cases[f"{award} kept in a tie"] += len(leaders) > 1
            return
        self.position[award] = leaders[0] if len(leaders) == 1 else None
        if len(leaders) == 1:
            self._tell("gain", award, leaders[0], 2)
        if holder is not None:
            self._tell("loss", award, holder, 2)
            self.cases[f"{award} {'changes hands' if len(leaders) == 1 else 'set aside'}"] += 1
