"""Pictures: through every interface, true to the game, and with no secret in them."""

import copy
import itertools
import pickle

import gymnasium
import numpy as np
import pytest
import shapely

from catan_diplo_env import catan_v0, diplomacy_v0
from catan_diplo_env.catan.display.island import CORNERS
from catan_diplo_env.core.display.picture import Disc, Line, Text, channels
from catan_diplo_env.diplomacy.display.europe import europe
from catan_diplo_env.diplomacy.map import tables
from support.playing import moments, run_python

PERSUASION = {"embargoes": 3, "blocks": 9, "force_accepts": 3, "compliance": "choice"}
# From linear red, green and blue to the same as seen without red, green or blue cones
# (Machado, Oliveira and Fernandes, 2009).
EYES = {
    "all": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def shapes_of(game, viewer=None):
    picture = game.rules.presenter.picture(game.memory, viewer)
    return [shape for layer in picture.layers for shape in layer]


def texts_of(game, viewer=None):
    return [shape.text for shape in shapes_of(game, viewer) if isinstance(shape, Text)]


def test_every_interface_gives_the_same_pixels(shown):
    game = shown.game(seed=1)
    everything, own = game.pixels(), game.pixels(0)
    assert everything.dtype == np.uint8
    assert everything.flags.c_contiguous
    assert everything.shape[2] == 3
    assert not np.any(np.array(everything.shape[:2]) % 16)
    envs = [
        make(render_mode="rgb_array") for make in (shown.env, shown.parallel_env, shown.gym_env)
    ]
    vector = shown.vector_env(2, render_mode="rgb_array")
    sb3, batch = shown.sb3_vec_env(2, 1, render_mode="rgb_array"), shown.batch(2, 1)
    for env in (*envs, vector, batch):
        env.reset(seed=1)
    sb3.reset()
    assert all(
        np.array_equal(each, everything)
        for each in (envs[0].render(), envs[1].render(), batch.pixels())
    )
    assert all(
        np.array_equal(each, own)
        for each in (envs[2].render(), vector.render()[0], sb3.get_images()[0])
    )
    assert sb3.render().size == 2 * own.size
    everything[:] = 0
    assert game.pixels().any()


@pytest.mark.slow
def test_record_video_writes_a_film_of_the_game(shown, tmp_path):
    from moviepy import VideoFileClip

    name = f"catan_diplo_env:{shown.rules.name.title()}-v0"
    env = gymnasium.make(name, render_mode="rgb_array", max_episode_steps=5)
    env = gymnasium.wrappers.RecordVideo(env, tmp_path / "films", lambda episode: True)
    observation, _ = env.reset(seed=0)
    for _ in range(5):
        observation, *_ = env.step(observation["action_mask"].argmax())
    last = env.unwrapped.render()
    env.close()
    with VideoFileClip(next((tmp_path / "films").glob("*.mp4"))) as film:
        frames = list(film.iter_frames())
    assert len(frames) == 6
    assert np.abs(frames[-1].astype(int) - last).mean() < 6


def test_without_a_display_a_person_gets_text_and_the_environment_still_copies(shown, capsys):
    env = shown.gym_env(render_mode="human")
    env.reset(seed=0)
    assert capsys.readouterr().out.strip() == shown.game(seed=0).render(0).strip()
    for twin in (copy.deepcopy(env), pickle.loads(pickle.dumps(env)), env):
        assert twin.render() is None
        twin.close()


@pytest.mark.slow
def test_nothing_for_drawing_is_loaded_until_something_is_drawn():
    script = (
        "import sys; from catan_diplo_env import diplomacy_v0;"
        "from catan_diplo_env.diplomacy.display.presenter import europe;"
        "diplomacy_v0.gym_env(render_mode='rgb_array').reset();"
        "print({'matplotlib', 'flask'} & set(sys.modules), europe.cache_info().currsize)"
    )
    assert run_python("-c", script) == "set() 0"


@pytest.mark.slow
def test_a_seats_picture_and_choices_do_not_change_with_the_secrets(shown):
    presenter, differing = shown.rules.presenter, 0
    options = PERSUASION if shown.rules.name == "catan" else {}
    for number, game in enumerate(moments(shown, 0, every=6, turn_limit=60, **options)):
        for seat in range(min(4, game.seats)):
            other = game.resample_hidden(seat, seed=number)
            assert presenter.picture(other.memory, seat) == presenter.picture(game.memory, seat)
            differing += shapes_of(other) != shapes_of(game)
            if legal := game.legal_actions(seat):
                asked = presenter.prompt(game.memory, seat, legal)
                assert asked == presenter.prompt(other.memory, seat, legal)
                assert asked.text
                assert all(choice.label for choice in asked.choices)
                assert {choice.action for choice in asked.choices} <= set(legal)
    assert differing > 50


@pytest.mark.parametrize("eyes", EYES)
def test_the_seats_colours_are_far_apart_for_the_colour_blind(shown, eyes):
    linear = (np.array([list(channels(c)) for c in shown.rules.presenter.colours]) / 255) ** 2.2
    seen = 255 * np.clip(linear @ np.transpose(EYES[eyes]), 0, 1) ** (1 / 2.2)
    assert min(np.linalg.norm(a - b) for a, b in itertools.combinations(seen, 2)) > 35


def test_catans_buildings_are_drawn_where_they_stand():
    *_, game = moments(catan_v0, 0, turn_limit=40)
    pixels, colours = game.pixels(), game.rules.presenter.colours
    for player, colour in zip(game.position()["players"], colours, strict=True):
        for x, y in (CORNERS[corner] for corner in player["settlements"] + player["cities"]):
            assert bytes(pixels[round(y) + 6, round(x) - 8]) == channels(colour)


@pytest.mark.slow
def test_catans_picture_has_the_offer_and_the_bonds():
    seen = set()
    for game in moments(catan_v0, 1, turn_limit=60, **PERSUASION):
        texts, position = " ".join(texts_of(game)), game.position()
        bonds = [bond for player in position["players"] for bond in player["bound"]]
        facts = {
            "Embargo by": any(bond["embargo"] for bond in bonds),
            " from ": any(any(bond["blocks"]) for bond in bonds),
            "Offer to": position["phase"] in ("answer", "choose", "join_block"),
        }
        assert {words: words in texts for words in facts} == facts
        seen |= {words for words in facts if facts[words]}
    assert len(seen) == 3


def test_only_the_orders_that_failed_are_crossed():
    def crosses(orders):
        game = diplomacy_v0.game()
        game.play_orders(orders)
        shapes = shapes_of(game)
        arrows = sum(isinstance(shape, Line) and shape.width == 3 for shape in shapes)
        return arrows, sum(isinstance(shape, Disc) and shape.radius == 6.5 for shape in shapes) - 1

    assert crosses({}) == (0, 0)
    assert crosses({"FRANCE": ["A PAR - BUR", "F BRE - MAO"]}) == (2, 0)
    assert crosses({"FRANCE": ["A PAR - BUR", "F BRE - MAO"], "GERMANY": ["A MUN - BUR"]}) == (3, 2)


def test_provinces_touch_in_the_drawing_just_where_they_do_in_the_rules():
    drawn = np.array([shapely.Polygon(outline) for outline in europe().outlines])
    shared = shapely.length(shapely.intersection(*np.ix_(*[shapely.boundary(drawn)] * 2)))
    gaps, touching = shapely.distance(*np.ix_(drawn, drawn)), tables.TOUCHES.astype(bool)
    assert shapely.is_valid(drawn).all()
    assert shared[touching].min() >= 7  # pixels, so that both can be seen
    assert gaps[~touching & ~np.eye(len(drawn), dtype=bool)].min() >= 5
    assert shapely.union_all(drawn).area == pytest.approx(shapely.area(drawn).sum())


def test_each_unit_stands_in_its_province_and_beside_its_own_coast():
    drawn = [shapely.Polygon(outline) for outline in europe().outlines]
    for place, stand in enumerate(map(shapely.Point, europe().stands)):
        assert drawn[tables.PROVINCE[place]].contains(stand)
        if place >= tables.PROVINCES:
            sea = min(range(tables.FIRST_SEA, len(drawn)), key=lambda s: stand.distance(drawn[s]))
            assert tables.BORDERS[tables.Arm.FLEET, place, sea]
