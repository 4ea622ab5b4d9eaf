"""The tables of chapters 5 and 6: no power modified, all of them, and one at a time."""

from catan_diplo_env.diplomacy_v0 import POWERS

BASELINE = "caeneus"
EMOTIONS, TFT, FRIEDMAN = MODIFIERS = ("emotions", "tft", "friedman")
OPTIONS = {"last_year": 1910}  # no centre changes hands before the end of spring 1911
GAMES = 2000
PLAIN = "plain"


def everyone(modifier: str) -> str:
    """Return the name of the cell in which all powers have a modifier."""
    return f"all {modifier}"


def only(power: str, modifier: str) -> str:
    """Return the name of the cell in which one power has a modifier."""
    return f"{power} {modifier}"


WATCHED = {everyone(EMOTIONS): [f"{BASELINE}+{EMOTIONS}"] * len(POWERS)}
TABLES = {
    PLAIN: [BASELINE] * len(POWERS),
    **{everyone(each): [f"{BASELINE}+{each}"] * len(POWERS) for each in (TFT, FRIEDMAN)},
    **{
        only(power, each): [BASELINE + f"+{each}" * (other == power) for other in POWERS]
        for each in MODIFIERS
        for power in POWERS
    },
}
# Not in the thesis: what a strategy's result owes to its restraint, and what to its zeal.
VARIANTS = {
    variant: [f"{BASELINE}+{variant}", BASELINE]
    for variant in (
        "always_cooperate",
        *(f"{each}(zeal={zeal})" for each in (TFT, FRIEDMAN) for zeal in (1, 2)),
    )
}
