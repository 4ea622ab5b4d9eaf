"""The thesis's section 6.5.6: one of two lands taxes at 99%, and the other stays at 5%."""

from typing import Any, NamedTuple

import numpy as np

from catan_diplo_env import realm_v0
from catan_diplo_env.realm.state.reading import Realm
from catan_diplo_env.realm.state.records import Kind

TURNS, TYRANT, NEIGHBOUR = 3, 0, 1
CRUSHING = realm_v0.ACTIONS.index("set the tax to 99%")


class Census(NamedTuple):
    """One territory after a turn. The moods are its people's means."""

    x: int
    y: int
    land: int
    people: float
    loyalty: float
    lawful: float
    stability: float
    emigrants: float
    rebels: float
    quelled: bool


Course = list[dict[str, Census]]  # by turn from 0, and by a dry territory's name


def tax_experiment(**options: Any) -> Course:
    """Play three turns after one land sets its tax to 99%. Neither ruler does anything else.

    Args:
        **options: Any options of `realm_v0`, such as other `minds`.

    Returns:
        For the start and after each turn, the `Census` of each land territory by name.

    Raises:
        ValueError: If an option is unknown or has a bad value.

    Example:
        ```python
        from catan_diplo_baselines.studies.almansur.taxes import tax_experiment

        for name, census in tax_experiment()[-1].items():
            print(name, census.loyalty, census.rebels)
        ```
    """
    game = realm_v0.game(0, **options)
    course = [_census(Realm(game.memory))]
    game.apply(CRUSHING, TYRANT)
    while len(course) <= TURNS and not game.over:
        for seat in game.acting:
            game.apply(realm_v0.Action.END_TURN, seat)
        course.append(_census(Realm(game.memory)))
    return course


def _census(realm: Realm) -> dict[str, Census]:
    people, territories = realm.living(Kind.POPULATION), realm.territories
    heads = realm.heads(Kind.POPULATION, "territory", len(territories))
    moods = (
        np.bincount(people["territory"], people["quantity"] * people[name], len(heads))
        / heads.clip(min=1)
        for name in ("loyalty", "lawful")
    )
    columns = (
        *(territories[name] for name in ("x", "y", "land")),
        heads,
        *moods,
        *(territories[name] for name in ("stability", "emigrants", "rebels", "quelled")),
    )
    rows = enumerate(zip(*(column.tolist() for column in columns), strict=True))
    return {realm.place_name(n): Census(*row) for n, row in rows if not territories[n].sea}
