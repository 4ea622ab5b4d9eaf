"""Settings from defaults, files and flags."""

import pytest

from catan_diplo_env import catan_v0, diplomacy_v0
from catan_diplo_train.cli.parsing import read_league
from catan_diplo_train.runs.config import read_config, settings_for

CATAN = catan_v0.RULES
CONFIG = """# A note with an é
steps = 500
width = 24

[options]
players = 3

[opponents]
"Planner + TFT" = 2
SELF = 1
"""


def test_flags_go_over_a_file_which_goes_over_the_games_defaults(tmp_path):
    (path := tmp_path / "a.toml").write_text(CONFIG, encoding="utf-8")
    flags = {"width": 8, "minutes": 2, "options": {"trading": "off"}}
    settings = settings_for(CATAN, read_config(path), flags)
    assert (settings.width, settings.minutes, settings.steps) == (8, 2, None)
    assert (settings.network, settings.teacher) == ("graph", "planner")
    assert settings.options == {"players": 3, "trading": False}
    assert settings.opponents == {"planner+tft": 2, "self": 1}
    assert settings_for(diplomacy_v0.RULES).teacher == "caeneus"


@pytest.mark.parametrize(
    "saved",
    [CONFIG.encode("utf-8-sig"), CONFIG.replace("\n", "\r\n").encode(), CONFIG.strip().encode()],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "clean").write_text(CONFIG, encoding="utf-8")
    (tmp_path / "saved").write_bytes(saved)
    assert read_config(tmp_path / "saved") == read_config(tmp_path / "clean")


def test_a_file_may_list_thousands_of_records(tmp_path):
    records = [f"../games/{number}.json" for number in range(5000)]
    (path := tmp_path / "a.toml").write_text(f"records = {records}", encoding="utf-8")
    assert [each.as_posix() for each in read_config(path)["records"]] == records


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CONFIG.encode("utf-16"), "not UTF-8"),
        (CONFIG.encode("cp1252"), "not UTF-8"),
        (b"width: 3", "not valid TOML.*line 1"),
        (b"widht = 3", "'widht' is unknown .*width"),
        (b"[train]\nwidth = 3", "'train' is unknown"),
        (b"imitation = true", "imitation: true is not a value"),
        (b"minutes = nan", "minutes"),
        (b"width = 0", "width: must be at least 1"),
        (b"#" * 2**21, "has over 1,048,576 bytes"),
        (b"a." * 500_000 + b"a = 1", "key of over 100 levels"),
        (b"""a . "b\\"".'c'.""" * 50_000 + b"a = 1", "key of over 100 levels"),
        (b"a = " + b"[" * 101 + b"]" * 101, "over 100 levels"),
        (b"a = " + b"[" * 100_000, "not valid TOML"),
        (b"steps = " + b"9" * 9000, "not valid TOML"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, content, message):
    (path := tmp_path / "a.toml").write_bytes(content)
    with pytest.raises(ValueError, match=f"a.toml.*{message}"):
        read_config(path)


def test_a_league_is_read_as_typed():
    members = ["planner+embargo(at_vp=7, moves=4):2.5", r"C:\runs\a.safetensors", "self", "self:2"]
    assert read_league(members) == {members[0][:-4]: 2.5, members[1]: 1, "self": 3}


def test_a_resumed_run_may_change_only_its_length_and_its_hardware():
    before = settings_for(CATAN, {"options": {"players": 3}, "width": 8})
    same = {"options": {"players": "3", "trading": "on"}, "teacher": "Planner"}
    assert settings_for(CATAN, same, {"minutes": 9}, before=before).width == 8
    for change, message in [
        ({"width": 9}, "width=8, not 9"),
        ({"options": {"players": 4}}, "players=3, not 4"),
        ({"options": {"autopilot": "planner"}}, "autopilot=None, not planner"),
        ({"algo": "sb3"}, "algo=ppo, not sb3"),
    ]:
        with pytest.raises(ValueError, match=f"The run to resume has .*{message}"):
            settings_for(CATAN, change, before=before)
