"""Rewrite the tables in the docs that come from the code: `python docs/tables.py`."""

import re
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType

from pydantic import BaseModel

from catan_diplo_baselines.characters.common import SocialMind
from catan_diplo_env import catan_v0, diplomacy_v0, realm_v0, skirmish_v0
from catan_diplo_env.agents import modifiers_for
from catan_diplo_env.core.bot import labels_of
from catan_diplo_env.core.engine.batch_config import Settings
from catan_diplo_env.realm import catalogue
from catan_diplo_env.realm.agents.minds import USUAL, Minds
from catan_diplo_env.realm.behaviours.repertoire import BEHAVIOURS, SENSORS
from catan_diplo_env.realm.positions import model as position
from catan_diplo_train.runs.config import settings_for
from catan_diplo_train.runs.settings import NOTED
from catan_diplo_train.runs.settings import Settings as TrainingSettings

PAGES = sorted(Path(__file__).parent.rglob("*.md"))
FACES = catan_v0, diplomacy_v0, skirmish_v0, realm_v0
MARKED = re.compile(r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(header: str, rows: Iterable[Iterable[object]]) -> str:
    """Return a Markdown table. The header's names are separated by commas."""
    names = header.split(", ")
    lines = [names, ["---"] * len(names), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def options(model: type[BaseModel]) -> str:
    """Return a table of options."""
    fields = model.model_fields.items()
    rows = [(f"`{name}`", f"`{field.default!r}`", field.description) for name, field in fields]
    return table("Option, Default, Meaning", rows)


def actions(face: ModuleType) -> str:
    """Return a table of a game's kinds of action."""
    firsts = [*face.Action, len(face.ACTIONS)]
    rows = [
        (f"`{kind.name}`", int(kind), after - kind, face.ACTIONS[kind])
        for kind, after in zip(face.Action, firsts[1:], strict=True)
    ]
    return table("Kind, First index, Count, First action", rows)


def fields(face: ModuleType) -> str:
    """Return a table of the fields of a game's observation."""
    rows = [
        (f"`{name}`", " x ".join(map(str, field.index.shape)) or 1, field.high, field.doc)
        for name, field in face.FIELDS.items()
    ]
    return table("Field, Shape, At most, Meaning", rows)


def labels(characters: bool) -> str:
    """Return a table of the labels of the characters, or of the published models."""
    shared = labels_of(SocialMind)
    rows = [
        (f"`{name}.{label}`", "yes" if about.shape else "", about.doc)
        for name, modifier in modifiers_for("diplomacy").items()
        for label, about in labels_of(modifier.mind).items()
        if issubclass(modifier.mind, SocialMind) == characters and about != shared.get(label)
    ]
    return table("Label, By other seat, Meaning", rows)


def training() -> str:
    """Return a table of the trainer's settings, with each game's defaults on a CPU."""
    defaults = [
        settings_for(face.RULES, {"device": "cpu"}).model_dump() | {"device": "auto"}
        for face in FACES
    ]
    rows = [
        (f"`{name}`", *(_plain(own[name]) for own in defaults), field.description)
        for name, field in TrainingSettings.model_fields.items()
        if name not in NOTED
    ]
    return table("Setting, Catan, Diplomacy, Skirmish, Realm, Meaning", rows)


def _plain(value: object) -> str:
    if isinstance(value, dict):
        value = [f"{key} {_plain(each)}" for key, each in value.items()]
    if isinstance(value, list):
        return ", ".join(value)
    return "" if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def _cost(cost: catalogue.Cost) -> str:
    return ", ".join(f"{cost.wares[w]:g} {w.label}" for w in catalogue.Ware if cost.wares[w])


def facilities() -> str:
    """Return a table of Realm's facilities."""
    rows = []
    for facility, plan in zip(catalogue.Facility, catalogue.BLUEPRINTS, strict=True):
        gives = [
            f"{plan.output:g} {catalogue.Ware(plan.ware).label}" if plan.output else "",
            f"{plan.commerce:.0%} more tax" if plan.commerce else "",
            f"walls {plan.walls}" if plan.walls else "",
        ]
        needs = "" if plan.needs < 0 else catalogue.Resource(plan.needs).label
        rows.append((f"`{facility.label}`", _cost(plan.cost), plan.days, "".join(gives), needs))
    return table("Facility, Cost, Days, Each level gives, Needs", rows)


def troops() -> str:
    """Return a table of Realm's troops."""
    rows = [
        (
            f"`{troop.label}`",
            _cost(own.cost),
            own.wage,
            own.strength,
            ", ".join(map(str, own.blows)),
        )
        for troop, own in zip(catalogue.Troop, catalogue.MUSTERS, strict=True)
    ]
    return table("Troop, Cost of a company, Wage per soldier, Strength, Share by phase", rows)


def behaviours() -> str:
    """Return a table of the behaviours of Realm's agents, with their usual events."""
    usual = Minds(None).entries[USUAL]
    rows = [
        (
            f"`{kind.label}.{each.__name__}`",
            f"`{usual[kind][each.__name__].event.label}`",
            each.__doc__,
        )
        for kind, own in BEHAVIOURS.items()
        for each in own
    ]
    return table("Behaviour, Usual event, Effect", rows)


def properties() -> str:
    """Return a table of the rows of a position of Realm."""
    lists = {"lands": position.LANDS} | {name: own for name, (_, own) in position.AGENTS.items()}
    rows = [
        (name, f"`{key}`", about.doc)
        for name, own in (lists | {"whiteboards": position.NOTES}).items()
        for key, about in own.properties.items()
    ]
    return table("List, Property, Meaning", rows)


def names() -> str:
    """Return a table of the names in the headers of Realm's files."""
    lists = {"races": catalogue.Race, "social states": catalogue.Estate}
    rows = (lists | {"resources": catalogue.Resource}).items()
    return table(
        "Group, Names", [(key, ", ".join(f"`{m.label}`" for m in own)) for key, own in rows]
    )


TABLES = {"settings": options(Settings), "training": training()}
TABLES |= {"labels": labels(characters=False), "character_labels": labels(characters=True)}
TABLES |= {
    f"realm_{make.__name__}": make() for make in (facilities, troops, behaviours, properties, names)
}
TABLES["realm_sensors"] = table("Sensor, Gives", [(f"`{s.__name__}`", s.__doc__) for s in SENSORS])
for _face in FACES:
    TABLES |= {
        f"{_face.RULES.name}_options": options(_face.Options),
        f"{_face.RULES.name}_actions": actions(_face),
        f"{_face.RULES.name}_fields": fields(_face),
    }


def refreshed(text: str) -> str:
    """Return a page with its marked tables written anew."""
    return MARKED.sub(lambda found: found[1] + TABLES[found[2]] + found[3], text)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(refreshed(page.read_text(encoding="utf-8")), encoding="utf-8")
