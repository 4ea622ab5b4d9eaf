"""The command gives a user's mistake one line, and a bug its traceback."""

import pickle
import traceback
from pathlib import Path

import numpy as np
import pytest

from catan_diplo_baselines import arena
from catan_diplo_baselines.arena.running import worker
from catan_diplo_env import catan_v0, diplomacy_v0
from catan_diplo_env.core.engine import engine
from catan_diplo_env.core.refusals import is_refusal
from catan_diplo_env.core.validation import IllegalActionError
from catan_diplo_env.diplomacy.orders_text import parse
from catan_diplo_env.diplomacy.positions import loading
from catan_diplo_env.realm.agents import tables
from catan_diplo_train.cli.errors import message_for

ARENA = "arena catan greedy random --games 4"


def raised_elsewhere(*_, **__):
    raise ValueError("a bug")


def failing_in_numpy(*_, **__):
    return np.zeros(2) + np.zeros(3)


@pytest.mark.parametrize("bug", [raised_elsewhere, failing_in_numpy])
@pytest.mark.parametrize(
    ("owner", "name", "line"),
    [
        (arena, "play", ARENA),
        (worker, "deal_and_rotation", ARENA),
        (engine, "whole_numbers", "arena catan learned random --games 1"),
        (loading, "_load", "arena diplomacy random random --games 1 --option last_year=1937"),
        (tables, "testable", "arena realm random random --games 1 --option minds={}"),
    ],
)
def test_a_bug_keeps_its_traceback_even_if_reworded(command, monkeypatch, owner, name, line, bug):
    monkeypatch.setattr(owner, name, bug)
    with pytest.raises(ValueError, match=r"a bug|broadcast") as failure:
        command(line)
    assert f"in {bug.__name__}" in "".join(traceback.format_exception(failure.value))


def test_an_operation_that_fails_in_our_own_code_is_a_bug(command, monkeypatch):
    monkeypatch.setattr(worker, "deal_and_rotation", lambda *_: ())
    with pytest.raises(ValueError, match="not enough values to unpack"):
        command(ARENA)


def test_a_bug_in_a_validator_is_not_blamed_on_the_input(monkeypatch):
    position = {"units": {"FRANCE": ["A PAR"]}, "centers": {"FRANCE": ["ATLANTIS"]}}
    with pytest.raises(ValueError, match=r"Bad position.*ATLANTIS") as refusal:
        diplomacy_v0.game(position=position)
    monkeypatch.setattr(parse, "ambiguity_of", failing_in_numpy)
    with pytest.raises(ValueError, match=r"Bad position.*broadcast") as bug:
        diplomacy_v0.game(position=position)
    assert message_for(refusal.value) == str(refusal.value)
    assert message_for(bug.value) is None


def test_an_illegal_action_is_never_the_fault_of_whoever_typed_the_command():
    with pytest.raises(IllegalActionError) as failure:
        catan_v0.game(seed=0).apply(10_000)
    assert message_for(failure.value) is None


@pytest.mark.parametrize(
    ("fault", "refused"), [(lambda *_: (), False), (lambda *_: catan_v0.game(players=9), True)]
)
def test_a_workers_error_is_judged_as_it_would_be_here(monkeypatch, fault, refused):
    monkeypatch.setattr(worker, "deal_and_rotation", fault)
    with pytest.raises(ValueError, match=r"unpack|players") as failure:
        arena.play("catan", ["greedy", "random"], 4)
    arrived = pickle.loads(pickle.dumps(failure.value))
    assert is_refusal(failure.value) == is_refusal(arrived) == refused


def test_a_mistake_that_python_itself_refuses_gets_one_line(command):
    Path("a.toml").write_text(r'records = ["a\u0000b"]')
    with pytest.raises(SystemExit, match=r"^Error: .*null character"):
        command("train diplomacy --config a.toml")


def test_any_error_shows_its_traceback_on_request(command, monkeypatch):
    monkeypatch.setenv("CATAN_DIPLO_TRACEBACK", "1")
    with pytest.raises(ValueError, match="Unknown game"):
        command("arena chess a b")
