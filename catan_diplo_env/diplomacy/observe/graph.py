"""The map as a graph of provinces, for graph networks. Each step of an order points at one."""

import numpy as np

from catan_diplo_env.core.fields import fields_of
from catan_diplo_env.core.graph import Graph, Index, Others, by_action, by_other
from catan_diplo_env.core.outlook import Stance
from catan_diplo_env.diplomacy.actions import ACTION_NAMES, Action
from catan_diplo_env.diplomacy.map.tables import (
    BUILDS,
    FIRST_COASTAL,
    FIRST_SEA,
    POWERS,
    PROVINCE,
    PROVINCES,
    TOUCHES,
    Arm,
)
from catan_diplo_env.diplomacy.observe.observation import Observation

_MARKS = ("at_hand", "subject")
_HOLDINGS = ("unit.power", "owner", "own_moves")  # the observer is the first power
_OF_A_PROVINCE = (
    *_MARKS,
    *("aim", "center", "home", "dilemma", "owner", "unit.arm", "unit.power", "dislodged.arm"),
    *("order.verb", "own_moves", "own_supports", "promised", "last_failed"),
)
_PRIVATE = ("stance", "kept", "broken", "refusals")
_OF_A_POWER = ("centers", "units", "to_me.stance", "to_me.kept", "to_me.broken", "from_me.stance")


def graph() -> Graph:
    """Describe the map."""
    index = {name: field.index for name, field in fields_of(Observation).items()}
    provinces, coastal = np.arange(PROVINCES), np.arange(FIRST_COASTAL, FIRST_SEA)
    aims = {
        Action.MOVE: PROVINCE,
        Action.VIA: coastal,
        Action.SUPPORT: provinces,
        Action.CONVOY: coastal,
        Action.TO: PROVINCE,
        Action.DISBAND: provinces,
        Action.BUILD: PROVINCE[BUILDS[:, 1]],
    }
    others = np.column_stack([index[f"powers.{name}"][1:] for name in _OF_A_POWER])
    each = np.eye(len(others))
    addressees = {Action.ASK: each, Action.DECLARE: np.tile(each, (len(Stance), 1))}
    alike = np.eye(len(Arm) + len(Stance), dtype=np.int64)
    traits = {
        Action.BUILD: alike[BUILDS[:, 0]],
        Action.DECLARE: alike[len(Arm) :].repeat(POWERS - 1, axis=0),
    }
    return Graph(
        links=TOUCHES > 0,
        features=np.hstack(
            [index[f"provinces.{name}"].reshape(PROVINCES, -1) for name in _OF_A_PROVINCE]
        ),
        focus=np.column_stack([index[f"provinces.{name}"] for name in _MARKS]),
        holdings=np.column_stack(
            [index[f"provinces.{name}"].reshape(PROVINCES, -1)[:, 0] for name in _HOLDINGS]
        ),
        overall=np.concatenate(
            [
                own.ravel()
                for name, own in index.items()
                if not name.startswith("provinces.") and ".requests." not in name
            ]
        ),
        aims=by_action(len(ACTION_NAMES), aims),
        details=by_action(len(ACTION_NAMES), {}),
        parties=others,
        addressees=by_action(len(ACTION_NAMES), addressees, blank=0) > 0,
        traits=by_action(len(ACTION_NAMES), traits, blank=0),
        fixed=True,
        others=_others(index),
    )


def _others(index: dict[str, Index]) -> Others:
    tables = [own for name, own in index.items() if name.startswith("powers.toward.")]
    private = [
        index[f"powers.{way}.{name}"][1:] for way in ("to_me", "from_me") for name in _PRIVATE
    ]
    centres = index["powers.centers"]
    common = np.tile(np.r_[centres[0], index["year"].ravel()], (POWERS - 1, 1))
    pieces = index["provinces.unit.power"], index["provinces.owner"]
    return Others(
        dealings=np.c_[*map(by_other, tables), *private, centres[1:], common],
        marks=np.c_[centres[1:], index["powers.asking"][1:]],
        presence=np.stack([own[:, 1:] for own in pieces], axis=-1),
    )
