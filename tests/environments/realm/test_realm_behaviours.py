"""Each behaviour's effect, with the others switched off."""

import pytest
from pytest import approx  # noqa: PT013

from catan_diplo_env.realm.behaviours.repertoire import BEHAVIOURS
from support.realm.worlds import DICE, MARCHING, SLICE, USUAL, Trial, only

SIEGE = (
    "hostile_action_manager.process_day_sieges",
    "population.prepare_for_siege",
    "population.process_siege_day",
    "population.leave_fortress",
)
CONQUEST = "hostile_action_manager.process_day_conquers"


def gold(world, seat=SLICE):
    return world.land(seat)["wares"].get("gold", 0)


def broke(world):
    world.land(SLICE)["wares"] = {}
    return world


def test_every_behaviour_is_in_the_usual_minds_and_has_a_test():
    for kind, behaviours in BEHAVIOURS.items():
        assert {each.__name__ for each in behaviours} == set(USUAL[kind.label])
        for name in USUAL[kind.label]:
            assert any(test.startswith(f"test_{kind.label}_{name}") for test in globals()), name


def test_without_behaviours_only_the_clock_and_the_rumours_move():
    before = Trial(minds=only()).game().position()
    after = Trial(minds=only()).play().position
    assert {key for key in before if before[key] != after[key]} == {"turn", "lands"}


def test_territory_produce_by_level_richness_and_stability():
    world = broke(Trial("territory.produce"))
    world["F7"].update(stability=0.5, wild={"trees": 5000})
    farms = 120 * (2 * 0.9 + 0.8 + 0.9)
    expected = {"food": farms + 90, "wood": 45 * 0.5 * 0.75, "iron": 25}
    assert world.play().land(SLICE)["wares"] == approx(expected)


def test_territory_resource_reproduction_is_of_what_lives():
    world = Trial("territory.resource_reproduction")
    world["F6"]["wild"] = {"stone": 100, "trees": 100, "fish": 10_000}
    assert world.play()["F6"]["wild"] == approx({"stone": 100, "trees": 103, "fish": 10_000})


def test_territory_react_to_diplomatic_changes_in_both_lands():
    world = Trial("territory.react_to_diplomatic_changes").play(rival="declare war")
    assert [world[name]["stability"] for name in ("F6", "J7", "H5")] == [0.95, 0.95, 1]
    assert world.play(rival="declare peace")["J7"]["stability"] == 1


def test_territory_react_to_conquer():
    world = Trial(CONQUEST, "territory.react_to_conquer").put(SLICE, "H5", order="conquer").play()
    assert (world["H5"]["stability"], world["H5"]["recruits"]) == (0.6, 0)


def test_territory_update_stability_follows_loyalty():
    world = Trial("territory.update_stability")
    world.people("F6")["loyalty"] = 0.2
    assert world.play()["F6"]["stability"] == approx(1 - 0.45 * 0.8)


def test_territory_update_available_emergency_recruits_up_to_a_share_of_the_people():
    world = Trial("territory.update_available_emergency_recruits")
    world["E5"]["recruits"] = 0
    assert world.play()["E5"]["recruits"] == approx(200)
    assert world.play(5)["E5"]["recruits"] == approx(800)


def test_territory_update_whiteboard_with_its_neighbours_and_no_further():
    world = Trial("territory.update_whiteboard", "game.process_end_of_turn").put(DICE, "H6").play()
    expected = {"turn": 1, "people": 20_000, "men": 1500, "army": DICE}
    assert world.note(SLICE, "H6").items() >= expected.items()
    assert world.note(SLICE, "I6") is None


def test_territory_react_to_unit_arrival_by_reporting_it():
    world = Trial(*MARCHING, "territory.react_to_unit_arrival").at_war().put(DICE, "H6")
    assert world.note(SLICE, "G6")["men"] == 0
    assert world.march(DICE, "G6").play().note(SLICE, "G6")["men"] == 1500


def test_territory_upgrade_facility_once_it_is_built():
    world = Trial("territory.upgrade_facility").play(F6="build city", G5="build farm")
    assert gold(world) == 1500 - 500 - 2 * 200
    assert (world["G5"]["facilities"], world["G5"]["works"]) == ({"farm": 2}, None)
    assert "city" not in world["F6"]["facilities"]
    assert world.play()["F6"]["facilities"]["city"] == 1


def test_territory_downgrade_facility_after_an_assault():
    world = Trial(*SIEGE, "territory.downgrade_facility").at_war().put(DICE, "J7")
    world.put(SLICE, "I6", 9000, order="assault").play()
    assert (world["I6"]["land"], world["I6"]["facilities"].get("fortress")) == (SLICE, None)
    assert world.men() < 9000


def test_population_reproduction_but_not_behind_walls_nor_past_what_the_soil_feeds():
    world = Trial("population.reproduction")
    world.people("F6")["in_fortress"], world.people("E6")["quantity"] = True, 220_000
    world.play()
    assert [world.heads(name) for name in ("E5", "F6", "E6")] == approx([20_520, 30_000, 220_000])


def test_population_resource_reproduction():
    world = Trial("population.resource_reproduction")
    world["E5"]["stored"] = {"pigs": 100, "iron": 5}
    assert world.play()["E5"]["stored"] == approx({"grain": 200, "pigs": 103, "iron": 5})


def test_population_pay_taxes_by_lawfulness_and_markets():
    world = broke(Trial("population.pay_taxes")).play()
    assert gold(world) == approx((6 * 20_000 + 1.2 * 30_000) * 0.95 * 0.05 * 0.05)


def test_population_update_mood():
    world = Trial("population.update_mood")
    world["E5"]["tax"] = 0.35
    people = world.play().people("E5")
    assert (people["happiness"], people["loyalty"]) == approx((0.8, 0.96))
    assert people["lawful"] == approx(0.9525)


def test_population_merge_only_with_its_like():
    world = Trial("population.migrate", "population.merge")
    world["G5"]["tax"] = world["G6"]["tax"] = 0.5
    world.people("G5").update(happiness=0.2, race="elf")
    world.people("G6").update(happiness=0.12, loyalty=0.45)
    world["F5"]["tax"] = world["F6"]["tax"] = world["F7"]["tax"] = 0.5
    humans, elves = world.play().populations("H6")
    assert (humans["quantity"], elves["quantity"], elves["race"]) == (22_000, 2000, "elf")
    assert (humans["happiness"], humans["loyalty"]) == approx((0.92, 0.95))


def test_population_migrate_as_a_clone_and_only_to_a_better_place():
    world = Trial("population.migrate").play(court="set the tax to 99%")
    for name in ("F6", "G5"):
        world.people(name).update(happiness=0.3, race="orc", lawful=0.4)
    world.play()
    assert (world.heads("F6"), world.heads("G5"), world["G5"]["emigrants"]) == (
        30_000,
        18_000,
        2000,
    )
    migrants = world.populations("H6")[-1]
    assert (migrants["race"], migrants["lawful"], migrants["quantity"]) == ("orc", 0.4, 2000)


@pytest.mark.parametrize(
    ("change", "rebels"),
    [({}, 10_000), ({"happiness": 0.21}, 0), ({"loyalty": 0.21}, 0), ({"in_fortress": True}, 0)],
)
def test_population_revolt(change, rebels):
    world = Trial("population.revolt")
    world["E5"]["stability"] = 0.45
    world.people("E5").update({"happiness": 0.2, "loyalty": 0.2} | change)
    assert (world.play().men(None), world.heads("E5")) == approx((rebels, 20_000 - rebels))
    assert (("loss", "revolt", None, SLICE) in world.events) == bool(rebels)


def test_population_revolt_is_put_down_by_a_stronger_army():
    world = Trial("population.revolt")
    world["F6"]["stability"] = 0.45
    world.people("F6").update(happiness=0, loyalty=0)
    assert (world.play().men(None), world.heads("F6")) == approx((0, 28_500))
    assert world["F6"]["quelled"]


def test_population_react_to_tax_change():
    world = Trial("population.react_to_tax_change").play(E5="set the tax to 50%")
    assert world.people("E5")["loyalty"] == world.people("E5")["happiness"] == approx(0.5 / 0.95)
    assert world.people("E6")["loyalty"] == 1
    people = world.play(E5="set the tax to 30%").people("E5")
    assert people["happiness"] == approx(people["loyalty"] + 0.1)


def test_population_react_to_diplomatic_changes():
    world = Trial("population.react_to_diplomatic_changes").play(rival="declare war")
    assert [world.people(name)["happiness"] for name in ("F6", "J7", "H5")] == [0.9, 0.9, 1]


def test_population_react_to_conquer():
    world = Trial(CONQUEST, "population.react_to_conquer").put(SLICE, "H5", order="conquer").play()
    assert (world.people("H5")["loyalty"], world.people("G7")["loyalty"]) == (0.6, 1)


def besieging():
    return Trial(*SIEGE).at_war().put(DICE, "J7").put(SLICE, "I6", order="conquer")


def test_population_prepare_for_siege():
    world = besieging().play()
    assert (world.people("I6")["in_fortress"], world.people("I5")["in_fortress"]) == (True, False)


def test_population_process_siege_day_eats_the_stores():
    assert besieging().play()["I6"]["stored"]["grain"] == approx(1800 - 30 * 30)


def test_population_leave_fortress_when_the_siege_is_lifted():
    world = besieging().play().play(army="rest")
    assert (world["I6"]["plight"], world.people("I6")["in_fortress"]) == ("peace", False)


def test_unit_process_day_counts_a_march_down():
    world = Trial("unit.process_day").march(SLICE, "G5")
    world.army()["days"] = 45
    assert world.play().army()["days"] == 15


def test_unit_arrival_moves_it_and_joins_armies():
    world = Trial(*MARCHING).raise_army(SLICE, "G5", 500).play(army="march north east")
    assert (world.army()["territory"], world.army()["order"]) == (world.number("G5"), "defend")
    assert (len(world.contingents()), world.men()) == (6, 2000)
    assert world.play(army="march north").army()["order"] == "conquer"


def test_unit_arrival_is_barred_by_a_peace():
    world = Trial(*MARCHING).put(SLICE, "G5").march(SLICE, "H6").play()
    assert (world.army()["territory"], world.army()["order"]) == (world.number("G5"), "defend")


def test_unit_identify_scouts_by_chance():
    def stays_hidden(seed):
        world = Trial(*MARCHING, "unit.identify_scouts").at_war().march(SLICE, "G5")
        return (
            world.put(DICE, "G5", order="scout", hidden=True).play(seed=seed).army(DICE)["hidden"]
        )

    assert 8 <= sum(map(stays_hidden, range(40))) <= 24


@pytest.mark.parametrize(("status", "order"), [(0.19, "rest"), (0.3, "conquer")])
def test_unit_force_rest(status, order):
    world = Trial(*MARCHING, "unit.force_rest").put(SLICE, "G5").march(SLICE, "H5")
    for contingent in world.contingents():
        contingent["status"] = status
    assert world.play().army()["order"] == order
    assert (world.army()["next_order"] == "conquer") == (order == "rest")


@pytest.mark.parametrize(
    ("status", "daring", "order"), [(0.5, 0.0, "rest"), (0.5, 0.5, "train"), (0.25, 1.0, "rest")]
)
def test_unit_resume_sooner_under_an_aggressive_general(status, daring, order):
    world = Trial("unit.resume").put(SLICE, "F6", order="rest", next_order="train")
    for contingent in world.contingents():
        contingent["status"] = status
    assert world.employ("general", 0, aggressiveness=daring).play().army()["order"] == order


def test_unit_upkeep():
    assert gold(Trial("unit.upkeep").play()) == 1490
    assert broke(Trial("unit.upkeep")).play().army()["loyalty"] == 0.75


def test_unit_eat():
    assert Trial("unit.eat").play().land(SLICE)["wares"]["food"] == 295
    assert broke(Trial("unit.eat")).play().contingents()[0]["status"] == 0.9


def test_unit_send_to_land():
    world = Trial("unit.send_to_land").put(SLICE, "F6", loot=70).put(DICE, "I6", loot=70, ai=False)
    assert (gold(world.play()), world.army()["loot"], gold(world, DICE)) == (1570, 0, 1500)


def test_unit_revolt_and_its_general_is_out_of_a_job():
    world = Trial("unit.revolt").put(SLICE, "F6", loyalty=0.2).employ("general", 0).play()
    assert (world.men(), world.men(None), world.army(None)["order"]) == (0, 1500, "conquer")
    assert world.position["personalities"][0]["job"] is None


def test_unit_update_whiteboard_further_as_scouts():
    def noted(**properties):
        world = Trial("unit.update_whiteboard", "game.process_end_of_turn")
        return world.put(SLICE, "G6", **properties).play().note(SLICE, "I6")

    assert noted() is None
    assert noted(order="scout", hidden=True).items() >= {"men": 1500, "walls": 4}.items()


@pytest.mark.parametrize(
    ("order", "status", "experience"),
    [("defend", 0.65, 0), ("rest", 1, 0), ("train", 0.38, 1 - 0.996**30)],
)
def test_contingent_process_day(order, status, experience):
    world = Trial("contingent.process_day").put(SLICE, "F6", order=order)
    world.contingents()[0]["status"] = 0.5
    contingent = world.play().contingents()[0]
    assert (contingent["status"], contingent["experience"]) == approx((status, experience))


def test_contingent_process_day_kills_the_exhausted_abroad():
    world = Trial("contingent.process_day").put(SLICE, "H5", order="conquer")
    world.contingents()[0]["status"] = 0.1
    assert world.play().men() == approx(1250 + 250 * 0.995**30)


def test_contingent_upkeep_is_whole_or_nothing_and_the_first_claim_wins():
    world = Trial("contingent.upkeep")
    world.land(SLICE)["wares"] = {"gold": 105}
    assert [each["loyalty"] for each in world.play().contingents()] == [1, 1, 0.7, 1, 0.7, 0.7]
    assert gold(world) == approx(105 - 25 - 37.5 - 37.5)


def test_contingent_eat_buys_what_is_missing_or_starves():
    world = Trial("contingent.eat")
    world.land(SLICE)["wares"] = {"gold": 30, "food": 100}
    assert (world.play().land(SLICE)["wares"], world.men()) == ({"gold": 5}, 1500 - 12.5)


def test_contingent_disband_into_settlers_and_the_last_takes_its_army_along():
    world = Trial("contingent.disband", "population.merge")
    world.contingents()[0]["loyalty"] = 0.2
    assert (world.play().men(), world.people("F6")["quantity"]) == (1250, 30_250)
    for contingent in world.contingents():
        contingent["loyalty"] = 0
    assert (world.play().armies(SLICE), world.people("F6")["quantity"]) == ([], 31_500)


def test_personality_upkeep_and_unpaid_it_resigns():
    world = Trial("personality.upkeep").employ("general", 0, salary=40).play()
    assert gold(world) == 1460
    assert broke(world).play(2).position["personalities"][0]["land"] == SLICE
    person = world.play().position["personalities"][0]
    assert (person["land"], person["market"]) == (None, SLICE)


@pytest.mark.parametrize(
    ("militarism", "offer", "jobs"), [(1, "", 1), (0, "", 0), (0, " at double pay", 1)]
)
def test_personality_accept_job_if_the_pay_meets_its_demand(militarism, offer, jobs):
    world = Trial("personality.accept_job")
    world.position["personalities"][4].update(
        skills={"attack": 1, "siege": 1}, militarism=militarism
    )
    people = world.play(army=f"hire the candidate{offer}").position["personalities"]
    hired = [(number, each["salary"]) for number, each in enumerate(people) if each["job"]]
    assert hired == [(4, 100 if offer else 50)] * jobs


def test_personality_accept_job_of_the_highest_bidder():
    world = Trial("personality.accept_job").put(SLICE, "F6", decree="hire the candidate")
    world.put(DICE, "I6", decree="hire the candidate at double pay")
    world.position["personalities"][4].update(skills={"attack": 1, "siege": 1}, market=None)
    assert world.play().position["personalities"][4]["land"] == DICE


def test_personality_look_for_work():
    people = Trial("personality.look_for_work").employ("general", 0).play(2).position
    assert [each["turns_unemployed"] for each in people["personalities"][:2]] == [0, 2]


def test_personality_change_market():
    world = Trial("personality.change_market")
    for person, turns in zip(world.position["personalities"], (6, 5), strict=False):
        person["turns_unemployed"] = turns
    assert [each["market"] for each in world.play().position["personalities"][:2]] == [None, DICE]


def test_a_skill_helps_and_grows_with_use_and_five_are_the_most():
    world = broke(Trial("population.pay_taxes", "territory.produce", "game.process_market"))
    plain = Trial(position=world.position).play()
    skills = {"tax_collect": 0.5, "march": 0.9, "siege": 0.9, "rest": 0.9}
    world.employ("governor", world.number("F6"), skills=skills).play()
    assert gold(world) - gold(plain) == approx(0.25 * 1.2 * 30_000 * 0.95 * 0.05**2)
    learned = skills | {"tax_collect": 0.52, "produce": 0.1}
    assert world.position["personalities"][0]["skills"] == approx(learned)


def test_battle_manager_process_day_battles_and_the_weaker_retreats():
    world = Trial("battle_manager.process_day_battles").put(SLICE, "H6", 4000).put(DICE, "H6")
    assert world.play().men(DICE) == 1500
    world.at_war().play()
    assert 3400 < world.men() < 3950
    assert 400 < world.men(DICE) < 900
    assert world.army(DICE)["territory"] in map(world.number, ("I5", "I6", "H7"))
    assert world.army()["loot"] > 100
    assert ("attack", "battle", SLICE, DICE) in world.events


def test_battle_manager_process_day_battles_end_an_army_with_nowhere_to_go():
    world = Trial("battle_manager.process_day_battles").at_war().put(SLICE, "I6", 500).play()
    assert (world.armies(SLICE), world.heads("I6") > 30_000) == ([], True)


def test_hostile_action_manager_process_day_conquers():
    world = Trial(CONQUEST).at_war().put(SLICE, "H6", 400, order="conquer").play()
    assert (world["H6"]["plight"], world["H6"]["subdued"]) == ("peace", 0)
    world.put(SLICE, "H6", 500).play()
    assert (world["H6"]["plight"], world["H6"]["subdued"]) == ("conquest", approx(0.9))
    assert (world.play()["H6"]["land"], world.land(SLICE)["conquests"]) == (SLICE, 1)
    assert world.events == [
        ("gain", "conquest", None, SLICE),
        ("loss", "conquest", SLICE, DICE),
        ("attack", "conquest", SLICE, DICE),
    ]


def test_hostile_action_manager_process_day_sieges_until_the_food_is_gone():
    world = besieging().play(2)
    assert (world["I6"]["land"], world["I6"]["plight"]) == (DICE, "siege")
    assert (world.play()["I6"]["land"], world.land(DICE)["capital"]) == (SLICE, world.number("J7"))


def test_hostile_action_manager_process_day_sieges_throw_a_weak_assault_back():
    world = besieging().play(army="assault")
    assert (world["I6"]["land"], world.army()["order"]) == (DICE, "conquer")
    assert world.men() == approx(1275)


def test_game_process_start_turn_opens_the_accounts():
    world = Trial("game.process_start_turn")
    world.land(SLICE).update(income=5, upkeep=7)
    assert (world.play().land(SLICE)["income"], world.land(SLICE)["upkeep"]) == (0, 0)


def test_game_process_market_sells_surplus():
    world = Trial("game.process_market")
    world.land(SLICE)["wares"] = {"iron": 350, "wood": 300}
    assert world.play().land(SLICE)["wares"] == approx({"gold": 240, "iron": 250, "wood": 300})


def test_game_process_end_of_turn_sets_prices_and_ends_fallen_lands():
    world = Trial("game.process_market", "game.process_end_of_turn")
    world.land(DICE)["wares"], world.land(SLICE)["wares"] = {"iron": 2150}, {"gold": 900}
    prices = world.play(F6="recruit riders").position["prices"]
    assert (prices["iron"], prices["wood"]) == (3.5, 2)
    assert prices["mounts"] == approx(5 * (1 + 0.25 * 125 / 4000))

    world = Trial(CONQUEST, "game.process_end_of_turn").at_war().put(SLICE, "H6", order="conquer")
    for name in ("H7", "I5", "I6", "I7", "J6", "J7"):
        world[name]["land"] = None
    world.land(DICE)["capital"] = world.number("H6")
    assert (world.play().men(DICE), world.men(None)) == (0, 1500)
    assert world.game().returns.tolist() == [1, 0]


def test_enemies_who_march_at_each_other_fight_in_either_hex():
    fields = set()
    for seed in range(8):
        world = Trial(*MARCHING, "battle_manager.process_day_battles").at_war()
        world.put(SLICE, "G6", 3000).march(SLICE, "H6").put(DICE, "H6").march(DICE, "G6")
        world.play(seed=seed)
        fields.add(tuple(name for name in ("G6", "H6") if world[name]["fought"]))
        assert world.men(DICE) < 1200
    assert {field[0] for field in fields} == {"G6", "H6"}


def test_a_free_hex_goes_to_the_stronger_and_between_equals_by_luck():
    def owner(men, seed):
        world = Trial(CONQUEST).put(SLICE, "H5", order="conquer")
        return world.put(DICE, "H5", men, order="conquer").play(seed=seed)["H5"]["land"]

    assert [{owner(men, seed) for seed in range(8)} for men in (1400, 1500, 1600)] == [
        {SLICE},
        {SLICE, DICE},
        {DICE},
    ]


def test_a_beaten_army_joins_the_one_to_which_it_flees():
    world = Trial("battle_manager.process_day_battles").at_war().put(DICE, "H6", 500)
    for name in ("H7", "I5", "I6"):
        world.raise_army(DICE, name, 100)
    assert len(world.put(SLICE, "H6", 900).play().armies(DICE)) == 3


def test_conquests_go_on_side_by_side_anywhere_on_a_large_map():
    hexes = [{"x": 0, "y": y, "land": {0: 0, 1: 1}.get(y)} for y in range(200)]
    invaded = [2, 63, 64, 127, 128, 199]
    position = {
        "minds": only("hostile_action_manager.process_day_conquers"),
        "lands": [{"capital": 0}, {"capital": 1}],
        "territories": hexes,
        "populations": [{"territory": y, "quantity": 4000} for y in invaded],
        "units": [{"territory": y, "land": 0, "order": "conquer"} for y in invaded],
        "contingents": [{"unit": n, "troop": "spearmen", "quantity": 100} for n in range(6)],
    }
    world = Trial(position=position).play()
    subdued = {y: own["subdued"] for y, own in enumerate(world.position["territories"])}
    assert subdued == approx({y: 30 / 40 * (y in invaded) for y in range(200)})
    owned = [y for y, own in enumerate(world.play().position["territories"]) if own["land"] == 0]
    assert owned == [0, *invaded]
