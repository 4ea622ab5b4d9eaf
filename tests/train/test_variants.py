"""Training and policy files in Diplomacy's games for two."""

import json

import pytest

from catan_diplo_baselines import arena
from catan_diplo_env import diplomacy_v0
from catan_diplo_env.diplomacy_v0 import FIELDS, RULES
from catan_diplo_train import checkpoint, run
from catan_diplo_train.exploit import exploit
from catan_diplo_train.networks import Shape, network_for
from catan_diplo_train.ppo.recorded import Recordings
from catan_diplo_train.runs.config import settings_for
from support.learners import SMALL

DUEL = {"variant": "france_austria", "last_year": 1902}


@pytest.mark.parametrize(
    ("trained", "played"),
    [
        ("standard", "france_austria"),
        ("france_austria", "standard"),
        ("france_austria", "germany_italy"),
    ],
)
def test_a_policy_file_plays_only_its_own_variant(tmp_path, trained, played):
    path, network = tmp_path / "p.safetensors", network_for(RULES, Shape(width=4, depth=1))
    checkpoint.save_policy(network, path, RULES, options={"variant": trained})
    assert diplomacy_v0.gym_env(opponents=path, variant=trained)
    with pytest.raises(ValueError, match=f"trained with variant={trained}, not {played}"):
        diplomacy_v0.gym_env(opponents=path, variant=played)


@pytest.mark.slow
def test_a_run_and_a_best_response_to_it_have_two_seats(tmp_path):
    settings = {"options": DUEL, "steps": 256, "evaluation_games": 4}
    run.train("diplomacy", SMALL, settings, out=tmp_path / "run")
    evaluation = json.loads((tmp_path / "run" / "evaluation.json").read_text())
    assert list(evaluation["dumbbot"]["agents"][0]["roles"]) == ["AUSTRIA", "FRANCE"]
    policy = tmp_path / "run" / "policy.safetensors"
    found = exploit("diplomacy", policy, SMALL, settings, out=tmp_path / "response")
    assert arena.play("diplomacy", [found.policy, "learned"], 2, 0, DUEL).agents[0].seats == 1


def test_records_are_read_as_the_runs_variant(tmp_path):
    def recordings(variant):
        changes = {"records": [str(tmp_path)], "options": {"variant": variant} if variant else {}}
        return Recordings(RULES, settings_for(RULES, changes), 0)

    saved = diplomacy_v0.saved_game([{"FRANCE": ["A PAR - BUR"]}], **DUEL)
    (tmp_path / "game.json").write_text(json.dumps(saved))
    for variant, france in (("france_austria", 1), (None, 2)):
        observation, *_ = next(recordings(variant)._stream())
        assert observation[FIELDS["powers.units"].index].nonzero()[0].tolist() == [0, france]
    with pytest.raises(ValueError, match="has AUSTRIA, which does not play in germany_italy"):
        recordings("germany_italy")
