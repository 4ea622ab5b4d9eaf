"""A scorecard's title and heading."""

from collections.abc import Sequence

from catan_diplo_baselines.suite.scenarios import DAGGER, Suite, Track
from catan_diplo_baselines.suite.tracks import PlayedTrack

HELD_OUT_KEY = f"{DAGGER} marks a scenario with an opponent that is held out of training."


def title(suite: Suite, tracks: Sequence[PlayedTrack], built_in: bool) -> str:
    """Return the suite's name, and any way in which it was not played as it stands."""
    text = suite.name if built_in else f"{suite.name} (a custom suite)"
    if len(tracks) < len(suite.tracks):
        text += f", {' and '.join(played.track.name for played in tracks)} track only"
    if piloted := [played for played in tracks if played.autopilot]:
        text += f" with autopilot={piloted[0].autopilot}"
        text += f" on the {piloted[0].track.name} track" if len(tracks) > 1 else ""
    usual = [suite.games_of(played.track) for played in tracks]
    if usual != [played.games for played in tracks]:
        counts = " and ".join(f"{games:,}" for games in dict.fromkeys(usual))
        text += f", but not at its {counts} games"
    return text


def heading(
    suite: Suite, tracks: Sequence[PlayedTrack], skipped: Sequence[Track], specs: Sequence[str]
) -> str:
    """Return what was played, who could not play what, and how to read the tables."""
    absent = {track.name: specs for track in skipped} | {
        played.track.name: [spec for n, spec in enumerate(specs) if n not in played.matches]
        for played in tracks
    }
    excuses = [
        f"{spec} needs an autopilot and was given none, so it did not play the {track} track."
        for track, own in absent.items()
        for spec in own
    ]
    return " ".join([*(_played(suite, played) for played in tracks), *excuses, _key(suite)])


def _played(suite: Suite, played: PlayedTrack) -> str:
    count, track = len(suite.scenarios), played.track
    where = f", {track.name} track" if len(suite.tracks) > 1 else ""
    pilot = f", on the autopilot {track.autopilot}" if track.autopilot else ""
    return (
        f"{played.game}{where}{pilot}: {count} scenario{'s' * (count > 1)} of {played.games:,} "
        f"games for each agent, {played.truncated:,} games cut off, "
        f"{played.distinct_games:,} distinct."
    )


def _key(suite: Suite) -> str:
    if suite.references:
        return (
            'The social score is 0 for the best fixed conduct ("fixed") and 1 for the informed '
            'one. "Others" is the result of the other seats. Results are per seat, intervals are '
            f"95%, and {HELD_OUT_KEY}"
        )
    return (
        "Intervals are 95%, the opponents' figures are per seat, and "
        f"{DAGGER} marks those held out of both the default training league and the agent's own."
    )
