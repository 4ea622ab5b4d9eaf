"""What a person is asked about the matter under the cursor."""

from collections.abc import Sequence

from catan_diplo_env.core.compiler import Bytes, Kernel, view
from catan_diplo_env.core.compiler.memory import BYTES
from catan_diplo_env.core.display.picture import Polygon
from catan_diplo_env.core.display.presenter import Choice, Prompt
from catan_diplo_env.core.engine.kernels import INT
from catan_diplo_env.core.outlook import PERCENT, Stance
from catan_diplo_env.realm.behaviours.treasury import value_of, value_of_next_level
from catan_diplo_env.realm.catalogue import MUSTERS, Order
from catan_diplo_env.realm.display import describe
from catan_diplo_env.realm.display.scene import frame_of
from catan_diplo_env.realm.rulers.actions import ACTION_NAMES, KINDS, Action, Matter
from catan_diplo_env.realm.state.measures import status_of
from catan_diplo_env.realm.state.reading import Realm
from catan_diplo_env.realm.state.records import Kind
from catan_diplo_env.realm.state.world import World, unit_at

# By kind of action: the heading of its buttons, and the words that then go without saying.
_GROUPS = {
    Action.TAX: ("Tax", "set the tax to "),
    Action.BUILD: ("Build", "build "),
    Action.RECRUIT: ("Recruit", "recruit "),
    Action.MARCH: ("March", ""),
    Action.DECLARE: ("Declare", ""),
}


def prompt(memory: Bytes, seat: int, legal: Sequence[int]) -> Prompt:
    """Offer a button for each action, and the next hexes for a march."""
    realm = Realm(memory)
    return Prompt(_question(realm, seat), [_choice(realm, seat, action) for action in legal])


def _question(realm: Realm, seat: int) -> str:
    land, matter = realm.lands[seat], describe.matter_of(realm, seat)
    if land.matter == Matter.RIVAL:
        mine = Stance(realm.stances[seat, land.cursor]).label
        theirs = Stance(realm.stances[land.cursor, seat]).label
        return f"You stand for {mine} with {matter}, and it for {theirs}."
    if land.matter == Matter.ARMY:
        order = Order(realm.shelf(Kind.UNIT)[land.cursor].order).label
        status = _status_in_percent.run(realm.memory, int(land.cursor))
        return f"Orders for {matter}? It is {status}% fresh, and is to {order}."
    if land.matter == Matter.TERRITORY:
        territory = realm.territories[land.cursor]
        return (
            f"A decree for {matter}? Its stability is {territory.stability:.0%}, and it has "
            f"{territory.recruits:,.0f} men-at-arms. Costs are in gold's worth."
        )
    accounts = f"Last turn brought {land.income:,.0f} gold, and upkeep took {land.upkeep:,.0f}. "
    return accounts * bool(realm.world.turn) + "A new tax for all your territories?"


@Kernel.taking(BYTES, INT)
def _status_in_percent(memory: Bytes, unit: int) -> int:
    world = view(World, memory)
    return round(PERCENT * status_of(world, unit_at(world, unit)))


def _choice(realm: Realm, seat: int, action: int) -> Choice:
    kind, territory = Action(KINDS[action]), realm.territories[describe.cursor_place(realm, seat)]
    group, implied = _GROUPS.get(kind, ("" if action <= Action.NEXT else "Order", ""))
    label = ACTION_NAMES[action].removeprefix(implied)
    if kind == Action.MARCH:
        goal = realm.territories[territory.neighbours[action - kind]]
        spot = Polygon(frame_of(realm).outline(int(goal.x), int(goal.y), 0.9), "")
        return Choice(action, f"march to {realm.place_name(goal.number)}", group, spot)
    if kind == Action.BUILD:
        label += f" {value_of_next_level(realm.world, territory, action - kind):,.0f}"
    elif kind == Action.RECRUIT:
        label += f" {value_of(realm.world, MUSTERS[action - kind].cost):,.0f}"
    return Choice(action, label, group)
