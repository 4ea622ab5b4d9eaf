"""Finding the scenario that some options name."""

from pathlib import Path

from catan_diplo_env.realm.files import path_of
from catan_diplo_env.realm.options import Options
from catan_diplo_env.realm.scenarios.generator import SIZES, generated, like_qi
from catan_diplo_env.realm.scenarios.scenario import (
    LANDS_FILE,
    TERRITORIES_FILE,
    Scenario,
    read_scenario,
)

TWO_LANDS = "two_lands"
OURS = (TWO_LANDS, *SIZES)
_SIZES = {name.lower(): size for name, size in SIZES.items()}


def names_ours(options: Options) -> bool:
    """Say whether options name a scenario of ours, and refuse a name that a folder has too."""
    name = options.scenario
    if name is None:
        return not (options.lands or options.territories)
    ours = str(name).lower() in map(str.lower, OURS)
    if ours and Path(str(name), LANDS_FILE).exists():
        raise ValueError(
            f"Bad options: {name!r} is both a scenario of ours and a folder here. Write "
            f"'./{name}' for the folder, or rename that"
        )
    return ours


def scenario_for(options: Options) -> Scenario:
    """Return the scenario, read or generated."""
    name = TWO_LANDS if options.scenario is None else options.scenario
    if options.lands or options.territories:
        if options.scenario is not None:
            raise ValueError("Bad options: give a scenario, or lands and territories, but not both")
        return generated(like_qi(options.lands or 2, options.territories), options.map_seed)
    if isinstance(name, tuple):
        return read_scenario(Path(name[0]), Path(name[1]))
    if name.lower() in _SIZES:
        return generated(_SIZES[name.lower()], options.map_seed)
    shipped = name.lower() == TWO_LANDS
    folder = Path(__file__).with_name(TWO_LANDS) if shipped else path_of(name)
    if not folder.is_dir():
        raise ValueError(
            f"Bad options: the scenario {name!r} is not a folder with {LANDS_FILE} and "
            f"{TERRITORIES_FILE}, nor one of {', '.join(OURS)}"
        )
    files = {path.name.lower(): path for path in sorted(folder.iterdir())}
    return read_scenario(*(files.get(own, folder / own) for own in (LANDS_FILE, TERRITORIES_FILE)))
