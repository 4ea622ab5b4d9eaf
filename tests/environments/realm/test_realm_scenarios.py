"""Scenarios from CSV files and from the generator, and positions."""

import csv
import io
import re
from pathlib import Path

import numpy as np
import pytest

from catan_diplo_env import realm_v0
from support.realm.worlds import DICE, SLICE, Trial

FILES = "lands.csv", "territories.csv"


@pytest.fixture
def folder(tmp_path):
    realm_v0.write_scenario(tmp_path)
    return tmp_path


def world_in(folder):
    return realm_v0.game(0, scenario=folder).position()


def rewrite(path, change=lambda rows: rows, encoding="utf-8", **dialect):
    rows, text = list(csv.reader(path.read_text().splitlines())), io.StringIO()
    csv.writer(text, **dialect).writerows(change(rows))
    path.write_bytes(text.getvalue().encode(encoding))


def each_cell(change):
    return lambda rows: [rows[0], *([change(cell) for cell in row] for row in rows[1:])]


def in_column(rows, name, value):
    column = rows[0].index(name)
    return [rows[0], *([*row[:column], value, *row[column + 1 :]] for row in rows[1:])]


def european(cell):
    return f"{int(cell):,}".replace(",", ".") if cell.isdigit() else cell.replace(".", ",")


def numbered_from(first):
    return lambda rows: [["", *rows[0]], *([n, *row] for n, row in enumerate(rows[1:], first))]


SAVED_AS = {
    "a byte-order mark": {"encoding": "utf-8-sig"},
    "semicolons": {"delimiter": ";"},
    "tabs": {"delimiter": "\t"},
    "carriage returns": {"lineterminator": "\r"},
    "quotes": {"quoting": csv.QUOTE_ALL},
    "decimal commas": {"delimiter": ";", "change": each_cell(lambda c: c.replace(".", ","))},
    "quoted decimal commas": {"change": each_cell(lambda cell: cell.replace(".", ","))},
    "European thousands": {"delimiter": ";", "change": each_cell(european)},
    "English thousands": {"change": each_cell(lambda c: f"{int(c):,}" if c.isdigit() else c)},
    "narrow gaps": {"change": each_cell(lambda cell: re.sub(r"(?<=\d)000$", "\u202f000", cell))},
    "percent": {"change": each_cell(lambda c: f"{float(c):.0%}" if c.startswith("0.") else c)},
    "padding": {"change": lambda rows: [[f" {cell} " for cell in row] for row in rows]},
    "upper case": {"change": lambda rows: [[cell.upper() for cell in rows[0]], *rows[1:]]},
    "spaces": {"change": lambda rows: [[c.replace("_", " ") for c in rows[0]], *rows[1:]]},
    "empty rows": {"change": lambda rows: [[], rows[0], [""] * 9, *rows[1:], [], [""] * 40]},
    "empty columns": {"change": lambda rows: [["", *row, "", ""] for row in rows]},
    "a title": {"delimiter": ";", "change": lambda rows: [["Name, x and y of 2 lands"], [], *rows]},
    "remarks": {"change": lambda rows: [[*rows[0], "Remarks"], *([*r, "1,5"] for r in rows[1:])]},
    "pandas's index": {"change": numbered_from(0)},
    "R's row names": {"change": numbered_from(1), "quoting": csv.QUOTE_ALL},
    "other columns first": {"change": lambda rows: [row[::-1] for row in rows]},
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_spreadsheets_file_loads_as_the_clean_one_does(folder, form):
    for name in FILES:
        rewrite(folder / name, **SAVED_AS[form])
    assert world_in(folder) == realm_v0.game(0).position()


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def test_the_letter_case_of_names_and_files_does_not_matter(folder):
    rewrite(folder / FILES[1], each_cell(str.swapcase))
    edit(folder / FILES[0], "6X6,human", "6 x 6,HUMAN")
    paths = (folder / FILES[0]).rename(folder / "Lands.CSV"), folder / FILES[1]
    assert world_in(folder) == world_in(paths) == realm_v0.game(0).position()


def test_a_name_is_the_same_however_its_accents_are_typed(folder):
    for name, spelt in zip(FILES, ("Z\u00fcrich", "Zu\u0308rich"), strict=True):
        (folder / name).write_text((folder / name).read_text().replace("Dice", spelt), "utf-8")
    minds = {"minds": {"odd": {"lands": ["ZU\u0308RICH"]}}}
    world = Trial(position=realm_v0.game(0, scenario=folder, minds=minds).position())
    assert (world["I6"]["land"], world["I6"]["mind"]) == (DICE, "odd")


def test_a_first_column_that_has_lost_its_header_is_not_taken_for_the_rows_numbers(folder):
    rewrite(folder / FILES[1], lambda rows: [["", *rows[0]], *(["700", *r] for r in rows[1:])])
    with pytest.raises(ValueError, match="row 2, column 1: '700' has no header"):
        world_in(folder)


def test_every_kind_of_column_is_read(tmp_path):
    (tmp_path / FILES[0]).write_text(
        "name,name_male,type,capital,race,description\n"
        'Ærø,Jarl,Clan,0X0,Uruk_hai,"Two, or\nthree"\n<b>,,,1X0,,\n',
        encoding="utf-8",
    )
    (tmp_path / FILES[1]).write_text(
        "x,y,mov_class,altitude,relief,swampness,fertility,Salter Fish,terr_name,Uruk_hai_Slave,"
        "Elf_Noble,Fortress_name,Fortress,territory_resource_Salted Meat,pe_name\n"
        "0,0,L,10,50,0,0.125,7,Home,900,12,The Keep,2,33,Ærø\n1,0,L,9,200,0,1.000,,,,,,,,<b>\n",
        encoding="utf-8",
    )
    world = Trial(position=world_in(tmp_path))
    assert world.land(0).items() >= {"title": "Jarl", "description": "Two, or\nthree"}.items()
    expected = {
        "relief": 0.25,
        "fertility": 0.125,
        "wild": {"salted_fish": 7},
        "stored": {"salted_meat": 33},
        "facilities": {"fortress": 2},
        "facility_names": {"fortress": "The Keep"},
        "race": "uruk_hai",
    }
    assert world["Home"].items() >= expected.items()
    people = [(p["race"], p["social_state"], p["quantity"]) for p in world.populations("Home")]
    assert people == [("elf", "noble", 12), ("uruk_hai", "slave", 900)]
    assert (world["A0"]["land"], world["A0"]["fertility"], world.men(DICE)) == (DICE, 1, 1500)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (0, "capital", "seat", "row 1, column seat: there is no such column"),
        (0, "Dice", "slice", "row 3, column name: row 2 has 'slice' too"),
        (0, "9X6", "I6", "row 3, column capital: 'I6' is not a place such as 6X5"),
        (0, "9X6", "6X6", "row 3, column capital: .* gives Dice no territory there"),
        (0, "human", "hobbit", "row 2, column race: 'hobbit' is not one of human"),
        (1, "relief,", "", "row 1, column relief: this column is missing"),
        (
            1,
            "human_free",
            "Humna_Free",
            "column Humna_Free: there is no such column. Is it human_f",
        ),
        (1, "farm", "fish", "row 1, column fish: this column is there twice"),
        (1, "4,4,S", "4,3,S", r"row 3, column x: row 2 has \(4, 3\) too"),
        (1, "4,4,S", "4,4.5,S", "row 3, column y: 4.5 is not a whole number"),
        (1, "4,4,S", "4,4,W", "row 3, column mov_class: 'W' is neither L"),
        (1, "4,4,S,-200", "4,4,S,", "row 3, column altitude: it is empty"),
        (1, "4,4,S,-200", "4,4,S,#DIV/0!", "row 3, column altitude: '#DIV/0!' is not a number"),
        (1, "4,4,S,-200", "4,4,S,1e99", "column altitude: must be from -20,000 to 20,000"),
        (1, "Slice", "Spice", "row 11, column pe_name: 'Spice' is not a name in .*lands.csv"),
        (1, "5,5,L", "5,5,S", "row 11, column human_free: nobody can live in the sea"),
        (1, "0.7,Slice", '0.7,"Slice', "row 11: a quote is not closed"),
        (1, "0.7,Slice", "70,Slice", "row 11, column fertility: 70 is far above the others"),
        (1, "20000", "30%", "row 11, column human_free: '30%' is a percentage"),
        (1, "0.7,Slice", "0,7,Slice", "row 11, column .*"),
    ],
)
def test_a_fault_is_named_by_file_row_and_column(folder, file, old, new, message):
    edit(folder / FILES[file], old, new)
    with pytest.raises(ValueError, match=f"{FILES[file]}.*{message}"):
        world_in(folder)


def test_a_number_that_could_be_two_is_not_guessed(folder):
    rewrite(folder / FILES[1], each_cell(lambda c: "1" if "." in c else european(c)), delimiter=";")
    with pytest.raises(ValueError, match=r"row 11, column fish: 10\.000 may have thousands or dec"):
        world_in(folder)


@pytest.mark.parametrize(
    ("fertility", "people", "expected"),
    [
        ("1", "10.000", None),
        ("1", "2.500", None),
        ("0.5", "10.000", None),
        ("0,5", "10,000", None),
        ("0.5", "10,000", 10_000),
        ("0,5", "10.000", 10_000),
        ("0.500", "10.000", 10),
        ("0.5", "1.250", 1.25),
    ],
)
def test_thousands_are_never_taken_for_needless_decimals(tmp_path, fertility, people, expected):
    (tmp_path / FILES[0]).write_text("name,capital\nA,0X0\nB,1X0\n")
    (tmp_path / FILES[1]).write_text(
        "x,y,mov_class,altitude,relief,swampness,fertility,pe_name,human_free\n"
        f'0,0,L,10,0,0,"{fertility}",A,"{people}"\n1,0,L,9,0,0,1,B,\n'
    )
    if expected is None:
        with pytest.raises(ValueError, match=f"human_free: {people} may have thousands"):
            world_in(tmp_path)
    else:
        assert world_in(tmp_path)["populations"][0]["quantity"] == expected


def test_other_files_get_a_message(folder):
    for content, message in [
        (b"", "row 1, column name: no header names any of name, capital"),
        (b"name,capital\nA,6X6\n", "a world has 2 to 2,000 lands, not 1"),
        ("name\nSüd".encode("cp1252"), "not UTF-8 text, from line 2 on"),
        (b'name,capital\n"' + b"x" * 200_000, "row 2: .*field larger"),
        (b"name,capital\n" + b"A\n" * 10**6, "row 2002, column name: .* at most 2,000 rows"),
        (b"name,capital" + b"," * 20_000, "row 1: .* over 2,000,000 rows or 20,000 columns"),
        (b"name,capital" + b"\n" * 2_000_001, "row 2000001: .* over 2,000,000 rows"),
    ]:
        (folder / FILES[0]).write_bytes(content)
        with pytest.raises(ValueError, match=message):
            world_in(folder)
    with pytest.raises(FileExistsError):
        realm_v0.write_scenario(folder)
    for options, message in [
        ({"scenario": "QJ"}, "not a folder with lands.csv and territories.csv, nor one of two_l"),
        ({"scenario": "~nobody_here/map"}, "not a folder"),
        ({"minds": ""}, "minds: the file's name is empty"),
        ({"scenario": "QI", "lands": 3}, "not both"),
        ({"lands": 9, "territories": 8}, "9 lands need as many territories"),
        ({"position": Trial().position, "lands": 3}, "a position is a whole world"),
    ]:
        with pytest.raises(ValueError, match=message):
            realm_v0.game(**options)


@pytest.mark.slow
@pytest.mark.parametrize("name", realm_v0.SIZES)
def test_each_of_the_thesiss_sizes_is_generated_exactly_and_the_same_from_its_files(name, tmp_path):
    position, size = realm_v0.game(0, scenario=name, map_seed=3).position(), realm_v0.SIZES[name]
    assert tuple(len(position[key]) for key in size._fields) == size
    assert len(position["personalities"]) == 11 * size.lands
    assert len({land["name"] for land in position["lands"]}) == size.lands
    assert len({land["first_extent"] for land in position["lands"]}) == 1
    realm_v0.write_scenario(tmp_path, scenario=name, map_seed=3)
    assert world_in(tmp_path) == position


def test_a_generated_world_follows_its_own_seed_and_has_the_same_spaces():
    one, two, other = (realm_v0.game(s, lands=5, map_seed=m) for s, m in [(0, 0), (1, 0), (0, 1)])
    assert one.position()["territories"] == two.position()["territories"]
    assert one.position()["territories"] != other.position()["territories"]
    small, large = realm_v0.gym_env(lands=3, territories=3), realm_v0.gym_env(scenario="QI")
    assert small.observation_space == large.observation_space
    assert small.action_space == large.action_space


def test_a_position_needs_only_lands_and_territories():
    territories = [{"x": 1, "y": 1, "land": 0}, {"x": 1, "y": 2, "land": 1}]
    game = realm_v0.game(
        position={"lands": [{"capital": 0}, {"capital": 1}], "territories": territories}
    )
    while not game.over:
        game.apply(game.expert_action("steward"))
    assert np.array_equal(game.returns, [0.5, 0.5])


FAULTS = {
    "units.0.territory: none of the territories has the number 99": lambda w: w.army().update(
        territory=99
    ),
    "units.0 is in the sea": lambda world: world.put(SLICE, "D3"),
    "units.0 has no men": lambda world: world.position.update(contingents=[]),
    "units.0 is not marching to dry land beside it": lambda world: world.march(SLICE, "H6"),
    "units.0 has to have a destination": lambda world: world.put(SLICE, "F6", order="march"),
    "units.0.mind: 'odd' is not one of usual": lambda world: world.put(SLICE, "F6", mind="odd"),
    "two units have the number 1": lambda world: world.army().update(number=1),
    r"two territories are at \(6, 5\)": lambda world: world["F6"].update(y=5),
    "populations.0.loyalty: input should be less": lambda w: w.people("E5").update(loyalty=2),
    "lands.0 does not own its capital": lambda world: world["F6"].update(land=DICE),
    "lands.0 has a stance": lambda world: world.land(SLICE).update(stances={"0": "war"}),
    "lands.0 has a stance, a declaration": lambda w: w.land(SLICE).update(
        declaration="declare war"
    ),
    "lands.0 has its cursor on no army": lambda w: w.land(SLICE).update(matter="army", cursor=1),
    "lands.0 has a decree pending that is not": lambda w: w["F6"].update(decree="build stables"),
    "has a decree and no ruler": lambda world: world["H5"].update(decree="recruit riders"),
    "has a post that is not its land's": lambda world: world.employ("general", 1),
    "territory 9 has 30,001 units, and may have 30,000": lambda world: world.position.update(
        units=[{"territory": 9}] * 30_001
    ),
    "units: it may have at most 2,000,000 rows": lambda world: world.position.update(
        units=[world.army()] * 2_000_001
    ),
    "every ruler is done": lambda w: [land.update(matter="done") for land in w.position["lands"]],
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_bad_position_is_named(message):
    world = Trial()
    FAULTS[message](world)
    with pytest.raises(ValueError, match=f"Bad position: .*{message}"):
        world.game()


def test_a_number_that_outgrows_its_bound_is_saved_as_the_bound():
    world = Trial()
    world.land(SLICE).update(wares={"gold": 1e15, "food": 1e15}, wars_declared=2**30)
    land = world.play(rival="declare war").game().position()["lands"][SLICE]
    assert (land["wares"]["gold"], land["wars_declared"]) == (1e15, 2**30)


def test_each_game_reads_the_files_as_they_are_then(folder):
    for each in (2, 5):
        rewrite(folder / "lands.csv", lambda rows, new=each: in_column(rows, "contingents", new))
        assert len(world_in(folder)["contingents"]) == 2 * each


def test_a_folder_is_never_taken_for_the_size_of_the_same_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert realm_v0.game(scenario="final").seats == 60
    realm_v0.write_scenario("final", lands=3)
    assert [realm_v0.game(scenario=own).seats for own in (Path("final"), "./final")] == [3, 3]
    with pytest.raises(ValueError, match="both a scenario of ours and a folder here"):
        realm_v0.game(scenario="final")
    with pytest.raises(ValueError, match="both a scenario of ours and a folder here"):
        realm_v0.write_scenario("copy", scenario="final")
