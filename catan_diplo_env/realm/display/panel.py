"""The whole picture: the map, and beside it the lands, the market and a key."""

from collections.abc import Iterator

from catan_diplo_env.core.compiler import Bytes
from catan_diplo_env.core.display.picture import (
    FAINT,
    INK,
    WHITE,
    Layer,
    Line,
    Picture,
    Point,
    Polygon,
    Shape,
    Text,
    box,
    layer,
    mixed,
    placed,
)
from catan_diplo_env.core.engine.engine import seat_name
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.realm.catalogue import NOTHING, Ware
from catan_diplo_env.realm.display import describe, scene
from catan_diplo_env.realm.display.knowledge import Army, Knowledge, Power
from catan_diplo_env.realm.display.scene import CORNERS, FOG, FREE, HEIGHT, STAR, Frame
from catan_diplo_env.realm.rulers.actions import KINDS, Action, Matter
from catan_diplo_env.realm.state.reading import Realm

SIZE = (1072, HEIGHT)
LEFT, LISTED, LETTERS = scene.WIDTH + 16, 6, 36  # the panel's text, its lands, and a line's length


def picture(memory: Bytes, viewer: int | None) -> Picture:
    """Draw the world as a ruler knows it."""
    realm = Realm(memory)
    known, frame = Knowledge(realm, viewer), scene.frame_of(realm)
    places, armies, powers = known.places(), known.armies(), known.powers()
    ranked = sorted(powers, key=lambda power: (power.seat != viewer, -power.territories))
    listed = tuple((power, "; ".join(describe.ties_of(realm, power))) for power in ranked[:LISTED])
    stocks = None if viewer is None else tuple(realm.lands[viewer].wares.round().tolist())
    layers = (
        scene.ground(frame, tuple((p.x, p.y, p.land, p.in_sight) for p in places)),
        scene.marks(frame, places),
        Layer(_cursor(realm, frame, viewer)),
        scene.troops(frame, armies, tuple(_route(realm, frame, army) for army in armies)),
        _key(),
        _lands(
            describe.ending(realm) or describe.caption(realm), listed, len(powers) - len(listed)
        ),
        _market(tuple(realm.world.prices.round(1).tolist()), stocks),  # type: ignore[attr-defined]
    )
    return Picture(SIZE, layers, describe.caption(realm), tuple(p.territories for p in powers))


def _route(realm: Realm, frame: Frame, army: Army) -> tuple[Point, Point | None]:
    home, goal = realm.territories[army.territory], army.destination
    if army.decree != NOTHING and KINDS[army.decree] == Action.MARCH:
        goal = home.neighbours[army.decree - Action.MARCH]
    there = None if goal == NOBODY else realm.territories[goal]
    start = frame.centre(int(home.x), int(home.y))
    return start, None if there is None else frame.centre(int(there.x), int(there.y))


def _cursor(realm: Realm, frame: Frame, viewer: int | None) -> Iterator[Shape]:
    if viewer is not None and realm.lands[viewer].matter in (Matter.ARMY, Matter.TERRITORY):
        territory = realm.territories[describe.cursor_place(realm, viewer)]
        outline = frame.outline(int(territory.x), int(territory.y))
        yield Polygon(outline, "", INK, max(2, round(frame.radius / 14, 1)))


def _cut(text: str, letters: int = LETTERS) -> str:
    return text if len(text) <= letters else f"{text[: letters - 1]}…"


@layer
def _lands(heading: str, listed: tuple[tuple[Power, str], ...], more: int) -> Iterator[Shape]:
    yield Text((LEFT, 28), _cut(heading, 26), 17, bold=True, anchor="start")
    for place, (power, ties) in enumerate(listed):
        top = 64 + 66 * place
        yield box((LEFT, top - 9), 8, 56, scene.colour_of(power.seat))
        title = f"{_cut(power.name, 12)} ({seat_name(power.seat)})"
        yield Text((LEFT + 16, top), title, 14, bold=True, anchor="start")
        yield Text((SIZE[0] - 14, top), str(power.territories), 17, bold=True, anchor="end")
        means = describe.means_of(power) if power.territories else "fallen"
        yield Text((LEFT + 16, top + 20), _cut(means), 13, anchor="start")
        yield Text((LEFT + 16, top + 38), _cut(ties), 13, FAINT, anchor="start")
    if more:
        yield Text((LEFT + 16, 460), f"and {more:,} more", 13, FAINT, anchor="start")


@layer
def _market(prices: tuple[float, ...], stocks: tuple[float, ...] | None) -> Iterator[Shape]:
    for row, name in enumerate(["price", *["stock"] * bool(stocks)], 1):
        yield Text((LEFT, 494 + 19 * row), name, 12, FAINT, anchor="start")
    for ware in list(Ware)[1:]:
        column = [
            ware.label,
            f"{prices[ware]:.1f}",
            *([scene.brief(int(stocks[ware]))] if stocks else []),
        ]
        for row, cell in enumerate(column):
            yield Text((LEFT + 16 + 44 * ware, 494 + 19 * row), cell, 12, INK if row else FAINT)


@layer
def _key() -> Iterator[Shape]:
    yield box((scene.WIDTH, 0), SIZE[0] - scene.WIDTH, HEIGHT, WHITE)
    names = ["capital", "walls", "invaded", "out of sight", "army", "last seen", "rebels", "free"]
    spots = [(LEFT + 12 + 130 * (n % 2), 574 + 30 * (n // 2)) for n in range(len(names))]
    for (x, y), name in zip(spots, names, strict=True):
        yield Text((x + 20, y), name, 13, anchor="start")
    star, walls, invaded, fog, army, remembered, rebels, free = spots
    yield Polygon(placed(STAR, star, 10), INK)
    yield Polygon(placed(CORNERS, walls, 11), "", FAINT, 2.5)
    yield Line(placed([*CORNERS, CORNERS[0]], invaded, 11), INK, 2, 4)
    yield Polygon(placed(CORNERS, fog, 12), mixed(FREE, FOG, 0.4))
    yield Polygon(placed(CORNERS, free, 12), FREE)
    yield from scene.banner(army, 10, Army(0, 0, 0, True))
    yield from scene.banner(remembered, 10, Army(0, 0, 0, False))
    yield from scene.banner(rebels, 10, Army(0, NOBODY, 0, True))
    yield Text((LEFT, 698), "A hex shows its people and its tax.", 13, FAINT, anchor="start")
