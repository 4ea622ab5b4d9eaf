"""The seam between a bot's candidates and its modifiers, with a bot that knows no game."""

import pytest

from catan_diplo_env.agents import Bot, Mind, Modifier, register
from catan_diplo_env.core.action_set import nth
from catan_diplo_env.core.candidates import add, best, listed, prefer
from catan_diplo_env.core.compiler import Int64, compiled
from catan_diplo_env.core.validation import Model
from support.playing import moments


class Rank(Model):
    rank: int = 0


class Ranking(Mind):
    rank: Int64


@compiled
def propose(game, seat, legal, candidates, mind):
    for rank in range(legal.count):
        add(candidates, nth(legal, rank), 1 / (1 + rank))


@compiled
def choose(game, seat, legal, candidates, mind):
    return best(candidates).action


@compiled
def veto(game, seat, legal, candidates, mind):
    for candidate in listed(candidates)[: mind.rank + 1]:
        candidate.vetoed = True


@compiled
def boost(game, seat, legal, candidates, mind):
    candidates.entries[mind.rank].weight *= 100


@compiled
def insist(game, seat, legal, candidates, mind):
    prefer(candidates, nth(legal, mind.rank))


@pytest.fixture(autouse=True)
def _registered():
    register(Bot("lowest", 1, "", choose, propose=propose))
    for reweigh in (veto, boost, insist):
        register(Modifier(reweigh.__name__, 2, "", reweigh, Ranking, Rank))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("spec", "rank"),
    [
        ("lowest", 0),
        ("lowest+boost(2)", 2),
        ("lowest+insist(1)", 1),
        ("lowest+insist(1)+boost(2)", 2),
        ("lowest+veto(0)", 1),
        ("lowest+boost(1)+veto(1)", 2),  # a veto beats any weight
        ("lowest+veto(1)+insist(1)", 2),
        ("lowest+boost(1)+veto(600)", 1),  # one candidate always remains
    ],
)
def test_weights_and_vetoes_stack(face, spec, rank):
    game = next(game for game in moments(face, 0) if len(game.legal_actions()) > 2)
    assert game.expert_action(spec) == game.legal_actions()[rank]
