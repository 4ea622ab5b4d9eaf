"""The `diplomacy` package, playing the same orders beside our game."""

import random
import warnings
from collections import defaultdict
from itertools import combinations

from catan_diplo_env import diplomacy_v0
from dip.outside import tidy

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # it uses parts of Python and of Tornado that are deprecated
    import diplomacy
    from diplomacy.utils import export

__all__ = ["diplomacy", "export"]


def uniform_orders(game, chance):
    """Each unit takes any of its orders, and each power builds or removes all that it may."""
    orders, board = {}, game.board()
    for power in diplomacy_v0.POWERS:
        own = [chance.choice(choices) for choices in game.legal_orders(power).values()]
        due = abs(len(board["centers"][power]) - len(board["units"][power]))
        orders[power] = chance.sample(own, min(due, len(own))) if game.phase[-1] == "A" else own
    return orders


def concerted_orders(game, chance):
    """Fleets make for the sea, armies take ship, and many help what others were ordered to do."""
    orders = uniform_orders(game, chance)
    if game.phase[-1] != "M":
        return orders
    legal = game.legal_orders()
    chosen, helpers = {}, set()
    for province, choices in legal.items():
        by_sea = [order for order in choices if order.endswith("VIA")]
        moves = [order for order in choices if " S " not in order and " C " not in order]
        chosen[province] = chance.choice(by_sea if by_sea and chance.random() < 0.6 else moves)
    for province in chance.sample(sorted(legal), len(legal)):
        aims = {
            order.removesuffix(" VIA").removesuffix(" H")
            for other, order in chosen.items()
            if other not in helpers
        }
        for word, odds in ((" C ", 0.8), (" S ", 0.45)):
            fitting = [order for order in legal[province] if order.partition(word)[2] in aims]
            if fitting and province not in helpers and chance.random() < odds:
                chosen[province] = chance.choice(fitting)
                helpers.add(province)
    return {power: [chosen[order[2:5]] for order in own] for power, own in orders.items()}


def their_legal_orders(theirs):
    possible = theirs.get_all_possible_orders()
    return {
        province: sorted(orders)
        for provinces in theirs.get_orderable_locations().values()
        for province in provinces
        if (orders := set(possible[province]) - {"WAIVE"})
    }


def board_of(state):
    units = {power: [u for u in own if u[0] != "*"] for power, own in state["units"].items()}
    retreats = {u: sorted(to) for own in state["retreats"].values() for u, to in own.items()}
    return state.get("phase") or state["name"], tidy(units), tidy(state["centers"]), retreats


def departure(before, game, theirs):
    """Name the package's departure from the DATC that explains a difference, if one does."""
    outcomes, ours = game.outcomes(), board_of(game.board())
    stranded = [each.order.removesuffix(" VIA") for each in outcomes if each.result == "no_convoy"]
    near = list(filter(is_next_door, stranded))
    for marches in (some for size in range(len(near), 0, -1) for some in combinations(near, size)):
        # With some of those armies ordered over land, the difference has to go or be another.
        again, orders = before.clone(), defaultdict(list)
        for each in outcomes:
            move = each.order.removesuffix(" VIA")
            if move.partition(" C ")[2] not in marches:
                orders[each.power].append(move if move in marches else each.order)
        again.play_orders(orders)
        if agree(again, theirs) or departure(before, again, theirs):
            return "an army without its convoy falls back on the land route"
    shipped = {each.order.partition(" C ")[2] for each in outcomes}
    power_at = {each.order[2:5]: each.power for each in outcomes}
    bounced = {each.order.removesuffix(" VIA") for each in outcomes if each.result == "bounced"}
    for each in outcomes:
        move = each.order.partition(" S ")[2]
        against_own = power_at.get(move.partition(" - ")[2][:3]) == each.power
        if each.result == "succeeded" and against_own and any(b.startswith(move) for b in bounced):
            return "a power's support helps to dislodge its own unit, head-on or with a convoy"
    winners = [
        each.order.removesuffix(" VIA")
        for each in outcomes
        if each.result == "succeeded" and each.order.removesuffix(" VIA") in shipped
    ]
    for move in winners:
        fleets = tuple(each.order[2:5] for each in outcomes if each.order.endswith(f" C {move}"))
        landing = [each.order for each in outcomes if each.order[2:5] == move[-3:]]
        at_home = any(move[:5] in units for units in theirs[1].values())
        if at_home and any(" S " in order and order.endswith(fleets) for order in landing):
            return "a convoy that attacks a support against its fleet fails without a paradox"
    landings = {move[-3:] for move in winners if move[0] == "A"}
    differing = {unit for unit in ours[3] | theirs[3] if ours[3].get(unit) != theirs[3].get(unit)}
    if ours[1] == theirs[1] and differing and all(unit[2:5] in landings for unit in differing):
        return "a unit dislodged from a convoy may retreat to any neighbour"
    return None


def agree(game, theirs):
    """The package plays on after our last year."""
    ours = board_of(game.board())
    return ours[1:] == theirs[1:] and (game.over or ours[0] == theirs[0])


def is_next_door(move):
    start, end = (diplomacy_v0.PLACES.index(name) for name in (move[2:5], move[-3:]))
    return diplomacy_v0.ADJACENCY[0, start, end]


def play_beside(seed, choose, cases):
    """Play one game to 1920 in both engines, counting what is met in `cases`."""
    chance, game, theirs = random.Random(seed), diplomacy_v0.game(press=False), diplomacy.Game()
    while True:
        where = f"seed {seed}, {game.phase}"
        legal = {province: sorted(orders) for province, orders in game.legal_orders().items()}
        assert legal == their_legal_orders(theirs), where
        before, orders = game.clone(), choose(game, chance)
        game.play_orders(orders)
        for power, own in orders.items():
            theirs.set_orders(power, own, expand=False)
        theirs.process()
        outcomes = game.outcomes()
        cases.update(["phases", *(each.result for each in outcomes)])
        cases["convoyed"] += sum(" C " in o.order and o.result == "succeeded" for o in outcomes)
        cases["dislodged"] += sum(each.dislodged for each in outcomes)
        other = board_of(theirs.get_state())
        if not agree(game, other):
            cause = departure(before, game, other)
            assert cause, (where, orders, game.board(), other)
            cases[cause] += 1
            if not game.over:
                saved = diplomacy_v0.saved_game([], position=game.board())
                theirs = export.from_saved_game_format(saved)
        if game.over:
            return
