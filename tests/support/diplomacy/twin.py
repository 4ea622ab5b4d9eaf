"""The `diplomacy` package, playing the same orders beside our game.

Where it departs from the DATC, the cause is taken out of its orders in a way that by the rules
changes nothing, and it plays the phase again. It then has to reach our board exactly. Causes are
found from the orders, the map and the package's own results, never from ours.
"""

import random
import re
import warnings
from collections import Counter
from functools import partial

from catan_diplo_env import diplomacy_v0
from support.diplomacy.outside import tidy
from support.diplomacy.scenes import unit_of

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # it uses parts of Python and of Tornado that are deprecated
    import diplomacy
    from diplomacy.utils import export

__all__ = ["diplomacy", "export"]

MAP = diplomacy.Map()
SEAS = [place for place in diplomacy_v0.PLACES if MAP.area_type(place) == "WATER"]
FALLBACK = "an army without its convoy falls back on the land route"
OWN_SUPPORT = "a power's support helps to dislodge its own unit, or to stop its convoy"
OWN_DEFENCE = "a support against its power's own unit does not count for the defence, head-on"
FALSE_PARADOX = "a convoy that attacks a support fails without a paradox"
LATE_DISRUPTION = "an army whose convoy is broken still cuts a support"
ANY_RETREAT = "a unit dislodged from a convoy may retreat to any neighbour"


def uniform_orders(game, chance):
    """Each unit takes any of its orders, and each power builds or removes all that it may."""
    orders, board = {}, game.board()
    for power in game.powers:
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


def their_game(board):
    return export.from_saved_game_format(diplomacy_v0.saved_game([], position=board))


class Trial:
    """One phase as the package plays it, with some units made to hold."""

    def __init__(self, board, orders, holding=frozenset(), theirs=None):
        self.board, self.given, self.holding = board, orders, holding
        self.theirs, self.orders, self.power = theirs or their_game(board), {}, {}
        for power, own in orders.items():
            own = [f"{unit_of(order)} H" if order[2:5] in holding else order for order in own]
            self.theirs.set_orders(power, own, expand=False)
            self.orders |= {order[2:5]: order for order in own}
            self.power |= {order[2:5]: power for order in own}
        results = self.theirs.process().results
        self.results = {unit[2:5]: set(map(str, words)) for unit, words in results.items()}
        self.moves = {
            start: order.split()[3][:3]
            for start, order in self.orders.items()
            if order.split()[2] == "-"
        }

    @property
    def after(self):
        return board_of(self.theirs.get_state())

    def without(self, provinces):
        return Trial(self.board, self.given, self.holding | provinces)

    def helpers(self, word, province, target=""):
        """Return who supports (S) or convoys (C) a unit: into a target, or in anything."""
        wanted = re.compile(rf" {word} . {province}" + (rf"\S* - {target}" if target else ""))
        return {helper for helper, order in self.orders.items() if wanted.search(order)}

    def fleets(self, army):
        return self.helpers("C", army, self.moves[army])

    def supports(self, mover):
        return sum(not self.results[each] for each in self.helpers("S", mover, self.moves[mover]))

    def is_attacked(self, province):
        attackers = (start for start, end in self.moves.items() if end == province)
        return any(self.power[start] != self.power[province] for start in attackers)

    def by_sea(self, army):
        own_fleet = any(self.power[fleet] == self.power[army] for fleet in self.fleets(army))
        return self.orders[army].endswith("VIA") or own_fleet

    def ashore(self, army):
        """Play again as if an army had no convoy: it stays, and nobody can support it."""
        return self.without({army} | self.helpers("S", army))

    def links(self, start, end, fleets):
        """Say whether those of some fleets that are not dislodged make a chain."""
        afloat = {fleet for fleet in fleets if "dislodged" not in self.results[fleet]}
        chain = afloat & neighbours(start)
        for _ in afloat:
            chain |= {fleet for fleet in afloat if chain & neighbours(fleet)}
        return bool(chain & neighbours(end))


def neighbours(province):
    places = MAP.find_coasts(province)
    return {name[:3].upper() for place in places for name in MAP.abut_list(place)}


def without_lost_convoy(trial, next_door):
    """An army that goes by sea, and has no chain of fleets if it stays, does stay."""
    for army, end in trial.moves.items():
        if trial.by_sea(army) and bool(MAP.abuts("A", army, "-", end)) == next_door:
            ashore = trial.ashore(army)
            if not ashore.links(army, end, trial.fleets(army)):
                yield ashore


def without_own_support(trial):
    """Against a unit that stays, its own power's support can only hold off a stronger move."""
    for start, end in trial.moves.items():
        stays = end in trial.orders and (end not in trial.moves or trial.results[end])
        helpers = trial.helpers("S", start, end) if stays else ()
        if own := {each for each in helpers if trial.power[each] == trial.power[end]}:
            less = trial.without(own)
            foes = [
                unit
                for unit, aim in less.moves.items()
                if end == aim or (unit, aim) == (end, start)
            ]
            if less.supports(start) == max(map(less.supports, foes)):
                yield less


def without_own_defence(trial):
    """Head-on, the foe's own supports do not help a unit to win, but they do help it to hold."""
    for start, end in trial.moves.items():
        if trial.moves.get(end) != start or trial.by_sea(start) or trial.by_sea(end):
            continue
        friends, foes = trial.helpers("S", start, end), trial.helpers("S", end, start)
        own = {each for each in friends if trial.power[each] == trial.power[end]}
        others = trial.helpers("S", r"\w+", f"({start}|{end})") - friends - foes
        undisturbed = not others and not any(map(trial.is_attacked, friends | foes))
        if own and undisturbed and len(friends - own) <= len(foes) <= len(friends):
            yield trial.without(friends | foes)


def without_false_paradox(trial):
    """A convoy that keeps a chain whether or not it cuts a support is no paradox, and cuts it."""
    for army, end in trial.moves.items():
        attacks_support = (
            " S " in trial.orders.get(end, "") and trial.power[end] != trial.power[army]
        )
        if attacks_support and trial.results[army] and (fleets := trial.fleets(army)):
            cut = trial.without({end})
            if all(each.links(army, end, fleets) for each in (cut, trial.ashore(army))):
                yield cut


def narrow_retreats(trial):
    """Take occupied provinces and standoffs from the retreats after a convoy. Say if any were."""
    theirs, before = trial.theirs, trial.after
    bounces = Counter(end for start, end in trial.moves.items() if "bounce" in trial.results[start])
    barred = {end for end, count in bounces.items() if count > 1}
    barred |= {unit[2:5] for units in before[1].values() for unit in units}
    landings = {
        end for army, end in trial.moves.items() if trial.fleets(army) and not trial.results[army]
    }
    for power in theirs.powers.values():
        narrowed = {
            unit: [
                place for place in places if unit[2:5] not in landings or place[:3] not in barred
            ]
            for unit, places in power.retreats.items()
        }
        power.retreats = {unit: places for unit, places in narrowed.items() if places}
    if before[3] and not trial.after[3]:
        theirs.process()
    return trial.after != before


MENDS = {
    FALLBACK: partial(without_lost_convoy, next_door=True),
    OWN_SUPPORT: without_own_support,
    OWN_DEFENCE: without_own_defence,
    FALSE_PARADOX: without_false_paradox,
    LATE_DISRUPTION: partial(without_lost_convoy, next_door=False),
}


def departures(trial, game):
    """Name the departures without which the package reaches our board, or return None."""
    causes = []
    while True:
        before = trial.after
        narrowed = narrow_retreats(trial)
        if agree(game, trial.after):
            return causes + [ANY_RETREAT] * narrowed
        mends = ((cause, each) for cause, mend in MENDS.items() for each in mend(trial))
        cause, trial = next(mends, (None, None))
        if trial is None:
            return None
        causes += [cause] * (trial.after != before)


def agree(game, theirs):
    """The package plays on after our last year."""
    ours = board_of(game.board())
    return ours[1:] == theirs[1:] and (game.over or ours[0] == theirs[0])


def play_phase(game, theirs, orders, cases):
    """Play one phase in both engines, counting what is met in `cases`. Return their game."""
    legal = {province: sorted(orders) for province, orders in game.legal_orders().items()}
    board = game.board()
    assert legal == their_legal_orders(theirs), board
    game.play_orders(orders)
    outcomes, trial = game.outcomes(), Trial(board, orders, theirs=theirs)
    cases.update(["phases", *(each.result for each in outcomes)])
    cases["convoyed"] += sum(" C " in o.order and o.result == "succeeded" for o in outcomes)
    cases["dislodged"] += sum(each.dislodged for each in outcomes)
    if agree(game, trial.after):
        return theirs
    causes = departures(trial, game)
    assert causes, (board, orders, game.board(), trial.after)
    cases.update(set(causes))
    return their_game(game.board())


def play_beside(seed, choose, cases, variant="standard"):
    """Play one game to 1920 in both engines."""
    chance, game = random.Random(seed), diplomacy_v0.game(press=False, variant=variant)
    theirs = diplomacy.Game(map_name=variant if variant == "standard" else f"standard_{variant}")
    while not game.over:
        theirs = play_phase(game, theirs, choose(game, chance), cases)


def crowded_game(chance, **options):
    """Return a game in which a few powers fill some seas and their shores."""
    region = {chance.choice(SEAS)}
    for _ in range(chance.randint(8, 30)):
        shores = sorted(set().union(*map(neighbours, region.intersection(SEAS))) - region)
        region.update(chance.choices(shores or SEAS))
    powers = chance.sample(diplomacy_v0.POWERS, chance.randint(2, 4))
    units = {power: [] for power in powers}
    for province in sorted(region):
        places = [f"{arm} {place}" for arm in "AF" for place in MAP.find_coasts(province)]
        units[chance.choice(powers)].append(chance.choice(list(filter(MAP.is_valid_unit, places))))
    return diplomacy_v0.game(position={"units": units}, press=False, **options)
