"""Draw the manual's pictures of the games: `python docs/pictures.py`."""

from pathlib import Path

from matplotlib.image import imsave

from catan_diplo_env import catan_v0, diplomacy_v0, realm_v0, skirmish_v0

IMAGES = Path(__file__).with_name("images")


def is_lively(position):
    """Say whether a late offer has been countered."""
    answers = {player["answer"] for player in position["players"]}
    return position["turn"] > 45 and position["phase"] == "choose" and "counter" in answers


if __name__ == "__main__":
    catan = catan_v0.game(seed=1, embargoes=1, embargo_at_vp=6)
    while not is_lively(catan.position()):
        catan.apply(catan.expert_action("planner+embargo"))
    imsave(IMAGES / "catan.png", catan.pixels())

    diplomacy = diplomacy_v0.game(seed=1)
    while diplomacy.phase != "F1902M":
        diplomacy.apply(diplomacy.expert_action("caeneus"))
    imsave(IMAGES / "diplomacy.png", diplomacy.pixels())

    mixed = "obedient+dett(irritable_share=0.5)"
    batch = skirmish_v0.batch(1, 2, opponents=mixed, comrades=mixed)
    batch.reset()
    while batch.turns[0] < 14:
        batch.step(batch.expert_actions("obedient"))
    imsave(IMAGES / "skirmish.png", batch.pixels())

    realm = realm_v0.batch(1, 3, opponents="steward")
    realm.reset()
    while realm.turns[0] < 10 or realm.position(0)["lands"][0]["matter"] != "territory":
        realm.step(realm.expert_actions("steward"))
    imsave(IMAGES / "realm.png", realm_v0.game(position=realm.position(0)).pixels(0))
