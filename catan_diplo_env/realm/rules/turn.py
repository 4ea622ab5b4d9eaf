"""The course of a turn, as in the thesis's section 6.3.2."""

from catan_diplo_env.core.compiler import clear, compiled, compiled_apart
from catan_diplo_env.core.state import NOBODY
from catan_diplo_env.core.validation import BrokenGameError
from catan_diplo_env.realm.agents.manager import empty, proclaim
from catan_diplo_env.realm.agents.post import on_day
from catan_diplo_env.realm.agents.records import Delivery, Topic
from catan_diplo_env.realm.catalogue import DAYS
from catan_diplo_env.realm.rulers import decrees, tour
from catan_diplo_env.realm.rules.standings import spread_rumours, take_stock
from catan_diplo_env.realm.state.records import Kind
from catan_diplo_env.realm.state.world import World, land_at, numbers_of, territory_at

_AFTER_THE_DAYS = (
    Topic.PRODUCTION,
    Topic.MARKET,
    Topic.REPRODUCTION,
    Topic.ECONOMY,
    Topic.END_OF_TURN,
)


@compiled
def apply(world: World, seat: int, action: int) -> None:
    """Note a ruler's decree in secret. Once the last has ended its turn, play the turn."""
    if world.playing:
        raise BrokenGameError("An error broke off this game's turn: reset it")
    tour.decide(world, land_at(world, seat), action)
    undecided = tour.acting(world, 0)
    if undecided == NOBODY:
        _play(world)
    else:
        world.first_undecided = undecided


@compiled_apart
def _play(world: World) -> None:
    _wake(world)
    decrees.carry_out(world)
    proclaim(world, Topic.START_OF_TURN)
    for day in range(1, DAYS + 1):
        world.day = day
        proclaim(world, Topic.START_OF_DAY)
        empty(world, on_day(day))
    for topic in _AFTER_THE_DAYS:
        proclaim(world, topic)
    empty(world, Delivery.DELAYED)
    world.playing, world.day, world.turn = False, 0, world.turn + 1
    spread_rumours(world)
    tour.begin(world)
    take_stock(world)


@compiled
def _wake(world: World) -> None:
    """Forget the last turn's news."""
    world.playing, world.behaviours_run, world.behaviours_blocked = True, 0, 0
    clear(world.post)
    for number in range(world.lands):
        clear(land_at(world, number).bought)
    for number in numbers_of(world, Kind.TERRITORY):
        territory = territory_at(world, number)
        territory.emigrants = territory.rebels = 0.0
        territory.quelled = territory.fought = territory.taken = False
