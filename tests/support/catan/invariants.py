"""What holds in every state of Catan, checked for many games at once on all seats' observations."""

import functools

import numpy as np

from catan_diplo_env.catan_v0 import EDGE_CORNERS, FIELDS
from support.catan.reference_view import PHASES

DECK = np.array([14, 2, 2, 2, 5])
HIGH = np.zeros(sum(field.index.size for field in FIELDS.values()), np.uint8)
for _field in FIELDS.values():
    HIGH[_field.index] = _field.high


def views_of(game):
    """Return one game's observations in the shape that `broken_invariants` takes."""
    return np.array([[game.observe(seat) for seat in range(game.seats)]])


def _rightly_held(holds, feats, least):
    """A holder leads or ties with enough, and a sole leader with enough is the holder."""
    leads = (feats == feats.max(axis=1, keepdims=True)) & (feats >= least)
    sole = leads.sum(axis=1, keepdims=True) == 1
    return (holds <= leads) & (holds >= (leads & sole)) & (holds.sum(axis=1, keepdims=True) <= 1)


@functools.cache
def _places(seats):
    """Return where the social fields lie in all seats' views, by observer and then true seat."""

    def each(name, by_pair=False):
        rows = []
        for observer in range(seats):
            order = [(seat - observer) % seats for seat in range(seats)]
            index = FIELDS[f"players.{name}"].index[order] + observer * len(HIGH)
            index = index[:, [*order, *range(seats, 4)]] if by_pair else index
            rows.append(index.reshape(*index.shape[: 1 + by_pair], -1))
        return np.array(rows)

    def joined(*names, by_pair=False):
        return np.concatenate([each(name, by_pair) for name in names], axis=-1)

    return (
        joined("bound.embargo", "bound.blocks", "bound.pledge", by_pair=True),
        joined("powers.left", "powers.turns", "powers.at_vp", "declined"),
        joined("terms.give", "terms.get"),
        *(each(name)[..., 0] for name in ("terms.forced", "current", "addressed", "persuading")),
    )


def _of_persuasion(views):
    seats, flat = views.shape[1], views.reshape(len(views), -1)
    bonds, public, terms, forced, *flags = (flat[:, places] for places in _places(seats))
    current, addressed, persuading = (flag.any(axis=1) for flag in flags)
    phase = dict(zip(PHASES, views[:, 0, FIELDS["phase"].index].T, strict=True))
    embargoes = bonds[:, 0, :, :seats, 0] > 0
    offered = current[:, :, None] & addressed[:, None]
    joining = phase["join_embargo"] | phase["join_block"]
    return {
        "bonds are public": bonds == bonds[:, :1],
        "powers and declined offers are public": public == public[:, :1],
        "no bond toward oneself": np.diagonal(bonds, axis1=2, axis2=3) == 0,
        "no bond toward an empty seat": bonds[:, :, :, seats:] == 0,
        "one embargo at a time": embargoes.any(axis=1).sum(axis=1) + phase["embargo"] <= 1,
        "no offer crosses an embargo": ~(offered & (embargoes | embargoes.swapaxes(1, 2))),
        "an appeal has one persuader": persuading.sum(axis=1) == joining,
        "nobody appeals against itself": ~(persuading & current),
        "listeners choose only if they may": joining <= views[:, 0, FIELDS["free_choice"].index],
        "only common offers are forced": terms.sum(axis=3) * forced <= 3,
    }


def broken_invariants(views, points_to_win=10):
    """Return the first game that breaks each invariant. `views` is (games, seats, size)."""
    seats = views.shape[1]

    def own(name):
        return views[:, :, FIELDS[name].index].astype(np.int16)

    def shared(name):
        return views[:, 0, FIELDS[name].index].astype(np.int16)

    def public(name):
        return views[:, 0, FIELDS[f"players.{name}"].index[:seats]].astype(np.int16)

    # A seat's count of its own hand is the hand, with any cards that it has chosen to discard.
    known, cards, played = own("players.known")[:, :, :seats], own("cards"), public("played")
    hands = known[:, :, 0]
    in_order_of_play = (np.arange(seats)[:, None] + np.arange(seats)) % seats
    settlements, cities, roads = public("settlements"), public("cities"), public("roads")
    built = (settlements + cities).sum(axis=1)
    awards = public("longest_road") + public("largest_army")
    points = settlements.sum(axis=2) + 2 * cities.sum(axis=2) + 2 * awards
    discarding = shared("phase")[:, 3, None, None] == 1
    invariants = {
        "observations within bounds": views <= HIGH,
        "19 of each resource": hands.sum(axis=1) + shared("bank") == 19,
        "hand sizes": hands.sum(axis=2) == public("hand_size"),
        "own hands": np.where(discarding, own("hand") <= hands, own("hand") == hands),
        "counted cards within the hand": known <= hands[:, in_order_of_play],
        "25 development cards": (cards + played).sum(axis=(1, 2)) + shared("deck") == 25,
        "development cards by kind": (cards + played).sum(axis=1) <= DECK,
        "15 roads": roads.sum(axis=2) + public("roads_left") == 15,
        "5 settlements": settlements.sum(axis=2) + public("settlements_left") == 5,
        "4 cities": cities.sum(axis=2) + public("cities_left") == 4,
        "one road to an edge": roads.sum(axis=1) <= 1,
        "the distance rule": built[:, EDGE_CORNERS].sum(axis=2) <= 1,
        "one robber": shared("board.robber").sum(axis=1) == 1,
        "one current player": public("current").sum(axis=1) == 1,
        "points on the table": points == public("points"),
        "points needed": own("points_needed") == (points_to_win - points - cards[..., 4]).clip(0),
        "road lengths": public("road_length") <= roads.sum(axis=2),
        "Longest Road": _rightly_held(public("longest_road"), public("road_length"), 5),
        "Largest Army": _rightly_held(public("largest_army"), played[..., 0], 3),
        **_of_persuasion(views),
    }
    return {
        name: int(np.argwhere(~holds)[0, 0])
        for name, holds in invariants.items()
        if not holds.all()
    }
