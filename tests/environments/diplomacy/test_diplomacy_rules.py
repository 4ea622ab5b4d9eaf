"""Scenes for the rules, which need no outside data."""

import pytest

from catan_diplo_env import diplomacy_v0
from catan_diplo_env.diplomacy.map.tables import BORDERS, CENTRE_COUNT, PROVINCES
from support.diplomacy.outside import tidy
from support.diplomacy.scenes import fought


def failures(game):
    return {each.order: each.reason for each in game.outcomes() if each.reason}


def test_the_map_is_whole():
    assert (PROVINCES, CENTRE_COUNT) == (75, 34)
    assert (BORDERS.transpose(0, 2, 1) == BORDERS).all()
    assert sum(map(len, diplomacy_v0.game().legal_orders().values())) == 238


def test_equals_bounce_and_support_decides():
    assert failures(fought("FRANCE: A PAR - BUR", "GERMANY: A MUN - BUR")) == {
        "A PAR - BUR": "stopped by A MUN",
        "A MUN - BUR": "stopped by A PAR",
    }
    game = fought("FRANCE: A PAR - BUR, A MAR S A PAR - BUR", "GERMANY: A BUR H")
    assert failures(game) == {"A BUR H": "dislodged by A PAR"}
    assert game.board()["retreats"]["GERMANY"] == {"A BUR": ["BEL", "GAS", "MUN", "PIC", "RUH"]}


def test_support_is_cut_but_not_from_where_it_aims():
    attack = "FRANCE: A PAR - BUR, A MAR S A PAR - BUR"
    cut = fought(attack, "GERMANY: A BUR H", "ITALY: A PIE - MAR")
    assert failures(cut)["A MAR S A PAR - BUR"] == "attacked by A PIE"
    assert "A MAR S A PAR - BUR" not in failures(fought(attack, "GERMANY: A BUR - MAR"))


def test_no_power_dislodges_its_own_unit_or_helps_to():
    own = fought("FRANCE: A PAR - BUR, A MAR S A PAR - BUR, A BUR H")
    helped = fought("GERMANY: A MUN - BUR", "FRANCE: A MAR S A MUN - BUR, A BUR H")
    assert own.phase == helped.phase == "F1901M"


def test_a_ring_turns_and_two_units_swap_only_by_convoy():
    assert not failures(fought("FRANCE: A PAR - BUR, A BUR - PIC, A PIC - PAR"))
    assert len(failures(fought("ITALY: A ROM - NAP, A NAP - ROM"))) == 2
    assert not failures(fought("ITALY: A ROM - NAP, A NAP - ROM, F TYS C A ROM - NAP"))


def test_a_convoy_goes_on_while_one_route_is_left():
    attack, army = "FRANCE: F BRE - ENG, F MAO S F BRE - ENG", "ENGLAND: A LON - BEL VIA"
    broken = fought(attack, f"{army}, F ENG C A LON - BEL")
    assert failures(broken)["A LON - BEL VIA"] == "no chain of fleets carried it"
    spare = fought(attack, f"{army}, F ENG C A LON - BEL, F NTH C A LON - BEL")
    assert "A BEL" in spare.board()["units"]["ENGLAND"]


def test_a_convoy_that_would_save_itself_fails():
    game = fought(
        "FRANCE: A BRE - LON VIA, F ENG C A BRE - LON", "ENGLAND: F WAL - ENG, F LON S F WAL - ENG"
    )
    assert tidy(game.board()["units"]) == {"ENGLAND": ["F ENG", "F LON"], "FRANCE": ["A BRE"]}


@pytest.mark.slow
def test_units_that_retreat_to_one_province_are_both_lost():
    retreats = {"FRANCE": {"A BUR": ["PIC"]}, "ENGLAND": {"F ENG": ["PIC", "WAL"]}}
    game = diplomacy_v0.game(position={"phase": "S1901R", "units": {}, "retreats": retreats})
    assert game.legal_orders("england") == {"ENG": ["F ENG R PIC", "F ENG R WAL", "F ENG D"]}
    game.play_orders({"FRANCE": ["A BUR R PIC"], "ENGLAND": ["F ENG - PIC"]})
    assert not tidy(game.board()["units"])


def test_centres_change_hands_in_the_fall_and_winter_follows_them():
    game = diplomacy_v0.game()
    game.play_orders({"AUSTRIA": ["A BUD - SER"], "ITALY": ["A VEN - TYR"]})
    assert "SER" not in game.board()["centers"]["AUSTRIA"]
    game.play_orders({"AUSTRIA": ["F TRI - ALB"], "ITALY": ["A TYR - TRI"]})
    assert game.board()["centers"]["AUSTRIA"] == ["BUD", "SER", "VIE"]
    assert (game.phase, game.legal_orders()) == ("W1901A", {"VEN": ["A VEN B", "F VEN B"]})


def test_civil_disorder_removes_the_farthest_from_an_owned_centre_and_then_fleets():
    units = {"FRANCE": ["A BUR", "F PIC", "A MOS"]}
    position = {"phase": "W1901A", "units": units, "centers": {"FRANCE": ["PAR", "MOS"]}}
    game = diplomacy_v0.game(position=position)
    game.play_orders({})
    assert [(each.order, each.result) for each in game.outcomes()] == [("F PIC D", "disorder")]


@pytest.mark.parametrize(
    ("scoring", "shares"),
    [("sum_of_squares", [0.1, 0.9]), ("centers", [0.25, 0.75]), ("draw_size", [0.5, 0.5])],
)
def test_the_last_year_is_scored(scoring, shares):
    centres = {"AUSTRIA": ["VIE"], "ENGLAND": ["EDI", "LON", "LVP"]}
    position = {"phase": "F1903M", "units": {"AUSTRIA": ["A VIE"]}, "centers": centres}
    game = diplomacy_v0.game(position=position, last_year=1903, scoring=scoring)
    game.play_orders({})
    assert game.returns.tolist() == pytest.approx([*shares, 0, 0, 0, 0, 0])
    assert (game.phase, game.truncated) == ("COMPLETED", False)


def test_eighteen_centres_win_alone():
    seventeen = "BRE MAR PAR EDI LON LVP BER KIE MUN BEL HOL DEN NWY SWE SPA POR TUN"
    centres = {"FRANCE": seventeen.split(), "ITALY": ["ROM", "VEN"]}
    position = {"phase": "F1905M", "units": {"FRANCE": ["A PIE"]}, "centers": centres}
    game = diplomacy_v0.game(position=position)
    game.play_orders({"FRANCE": ["A PIE - VEN"]})
    assert game.returns.tolist() == [0, 0, 1, 0, 0, 0, 0]


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("A par-bur", "A PAR - BUR"),
        ("  a  PAR ->bur ", "A PAR - BUR"),
        ("Army Paris to Burgundy", "A PAR - BUR"),
        ("par \N{EN DASH} bur", "A PAR - BUR"),
        ("A mar supports A par-bur", "A MAR S A PAR - BUR"),
        ("Apar moves to Burgundy.", "A PAR - BUR"),
        ("A MAR S French A PAR - BUR", "A MAR S A PAR - BUR"),
        ("F STP SC - BOT", "F STP/SC - BOT"),
        ("A. Par > Bur;", "A PAR - BUR"),
        ("A (Marseille) (S) army in Paris \N{MINUS SIGN} Bur,", "A MAR S A PAR - BUR"),
        ("F Saint Petersburg south coast to the Gulf of Bothnia", "F STP/SC - BOT"),
        ("F St.Petersburg (south coast) - Fin", "F STP/SC - FIN"),
        ("F Brest - Mid-Atlantic", "F BRE - MAO"),
        ("f bre hold", "F BRE H"),
        ("F stp(sc)-bot", "F STP/SC - BOT"),
        ("F STP (SC) - GoB", "F STP/SC - BOT"),
        ("F stp - fin", "F STP/SC - FIN"),
        ("F Brest - Mid-Atlantic Ocean", "F BRE - MAO"),
    ],
)
def test_an_order_as_people_type_it_means_the_clean_one(typed, clean):
    game = diplomacy_v0.game()
    game.play_orders({" russia " if "STP" in clean else "France": [typed]})
    assert clean in [each.order for each in game.outcomes()]


@pytest.mark.parametrize(
    ("order", "reason"),
    [
        ("A PAR - XYZ", "there is no place called XYZ"),
        ("A PAR H, A MAR H", "it is not written like"),
        ("A PAR BUR", "it is not written like"),
        ("A PAR - Burgandy", "BURGANDY is not a place"),
        ("A PAR - BUR VIA", "no chain of fleets"),
        ("A MAR - LYO - TUS", "no chain of fleets"),
        ("A PAR - MUN", "A PAR cannot reach MUN"),
        ("A MAR - NAP", "no chain of fleets"),
        ("F PAR - BUR", "there is no fleet in PAR"),
        ("A MUN H", "belongs to GERMANY"),
        ("A PAR B", "no such order in the phase S1901M"),
        ("A PAR S A MAR", "A PAR cannot reach MAR"),
        ("A MAR C A PAR - LON", "only a fleet at sea"),
        ("F BRE - ENG", "has an order already"),
    ],
)
def test_a_bad_order_is_named_with_its_reason_or_voided(order, reason):
    game, orders = diplomacy_v0.game(), {"FRANCE": ["F BRE - MAO", order]}
    before = game.position()
    with pytest.raises(ValueError, match=f"FRANCE cannot order '{order}': .*{reason}"):
        game.play_orders(orders)
    assert game.position() == before
    assert [each.order for each in game.play_orders(orders, illegal="void")] == [order]
    assert game.board()["units"]["FRANCE"] == ["A MAR", "A PAR", "F MAO"]


def test_an_own_support_does_not_break_the_convoy_of_a_fleet_that_stays():
    game = fought(
        "ENGLAND: F NTH C A DEN - EDI, F HOL S F NWG - NTH",
        "FRANCE: A DEN - EDI",
        "RUSSIA: F NWG - NTH",
    )
    assert failures(game) == {"F NWG - NTH": "stopped by F NTH"}


def test_an_own_support_still_keeps_a_third_unit_out():
    game = fought(
        "FRANCE: A BUR H, A MAR S A MUN - BUR",
        "GERMANY: A MUN - BUR",
        "ENGLAND: A PIC - BUR, A BEL S A PIC - BUR",
    )
    assert failures(game) == {"A MUN - BUR": "stopped by A BUR", "A PIC - BUR": "stopped by A MUN"}


def test_each_paradox_fails_on_its_own_and_what_waits_for_it_follows():
    game = fought(
        "FRANCE: A BRE - LON, F ENG C A BRE - LON, A TUN - NAP, F TYS C A TUN - NAP",
        "ENGLAND: F WAL - ENG, F LON S F WAL - ENG, F ROM - TYS, F NAP S F ROM - TYS",
        "GERMANY: A PAR - BRE, A LVP - WAL",
    )
    stranded = [each.order for each in game.outcomes() if each.result == "no_convoy"]
    assert stranded == ["A BRE - LON VIA", "A TUN - NAP VIA"]
    assert game.board()["units"]["GERMANY"] == ["A PAR", "A WAL"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("place", "reason"),
    [
        ("MAR", "MAR is occupied"),
        ("PAR", "the attacker came from PAR"),
        ("RUH", "RUH was left empty by a standoff"),
        ("BRE", "A BUR does not border BRE"),
    ],
)
def test_a_refused_retreat_names_its_rule(place, reason):
    game = fought(
        "FRANCE: A PAR - BUR, A MAR S A PAR - BUR, A HOL - RUH", "GERMANY: A BUR H, A KIE - RUH"
    )
    for each in (game, diplomacy_v0.game(position=game.position())):
        with pytest.raises(ValueError, match=f": {reason}$"):
            each.play_orders({"GERMANY": [f"A BUR R {place}"]})
        with pytest.raises(ValueError, match=f": {reason}$"):
            each.apply(diplomacy_v0.Action.MOVE + diplomacy_v0.PLACES.index(place))


@pytest.mark.parametrize(
    ("order", "reason"),
    [
        ("F MAO R SPA", "it has to name a coast: SPA/NC or SPA/SC"),
        ("F MAO R -> IRI", "IRI is not among the retreats that the position gives it"),
    ],
)
def test_a_refused_retreat_in_a_written_position_blames_no_battle(order, reason):
    retreats = {"FRANCE": {"F MAO": ["SPA/NC", "SPA/SC"]}}
    game = diplomacy_v0.game(position={"phase": "S1901R", "units": {}, "retreats": retreats})
    assert [each.reason for each in game.play_orders({"FRANCE": [order]}, "void")] == [reason]


WINTER = {
    "phase": "W1901A",
    "units": {"FRANCE": "A PAR", "ITALY": "A ROM, A VEN, F NAP"},
    "centers": {"FRANCE": "PAR, BRE, MAR, SPA", "ITALY": "ROM"},
}


@pytest.mark.parametrize(
    ("power", "order", "action", "reason"),
    [
        ("FRANCE", "A PAR B", "build A PAR", "PAR is occupied"),
        ("FRANCE", "A MUN B", "build A MUN", "MUN is not a home centre that it owns"),
        ("FRANCE", "F BRE B", "build F BRE", "there is an order for BRE already"),
        ("FRANCE", "PAR D", "disband the unit in PAR", "it has no more units to remove"),
        ("ITALY", "PAR D", "disband the unit in PAR", "that unit belongs to FRANCE"),
        ("ITALY", "TUS D", "disband the unit in TUS", "there is no unit in TUS"),
        ("ITALY", "ROM D", "disband the unit in ROM", "that unit has an order already"),
        ("ITALY", "A ROM B", "build A ROM", "it has no more builds"),
    ],
)
def test_an_adjustment_has_one_reason_as_an_action_and_as_text(power, order, action, reason):
    pending = {"FRANCE": ["A BRE B"], "ITALY": ["A ROM D"]}
    game = diplomacy_v0.game(position=WINTER | {"orders": pending})
    with pytest.raises(ValueError, match=f": {reason}$"):
        game.apply(diplomacy_v0.ACTIONS.index(action), diplomacy_v0.POWERS.index(power))
    (voided,) = game.play_orders({power: [*pending[power], order]}, "void")
    assert voided.reason == reason


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        ("declare war to power 1", "that power is out of the game"),
        ("declare neutrality to power 2", "that is its stance already"),
    ],
)
def test_a_refused_declaration_names_its_rule(action, reason):
    game = diplomacy_v0.game(position=WINTER | {"phase": "S1902M"})
    with pytest.raises(ValueError, match=f": {reason}$"):
        game.apply(diplomacy_v0.ACTIONS.index(action))


@pytest.mark.parametrize("orders", [5, 0, b"A PAR H", {"PAR": "A PAR H"}])
def test_orders_that_are_no_list_get_a_message(orders):
    with pytest.raises(TypeError, match="FRANCE's orders are a list, such as"):
        diplomacy_v0.game().play_orders({"FRANCE": orders})


@pytest.mark.parametrize("phase", ["S1901M", "S1901R", "W1901A"])
def test_an_empty_written_phase_says_that_it_is_empty(phase):
    game = diplomacy_v0.game(position={"phase": phase, "units": {}, "centers": {}}, press=False)
    assert list(map(game.describe, game.legal_actions())) == ["go on: there is nothing to order"]
    with pytest.raises(ValueError, match="it has nothing to order"):
        game.apply(diplomacy_v0.Action.HOLD)
