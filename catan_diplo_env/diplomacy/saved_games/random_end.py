"""A game whose last year was left to chance. Its record says when it ended, so nothing is drawn."""

from collections.abc import Mapping
from typing import Any, cast

from catan_diplo_env.diplomacy.definition import RULES
from catan_diplo_env.diplomacy.options import Options
from catan_diplo_env.interfaces.runners.options import configure


def without_random_end(options: Mapping[str, Any]) -> tuple[dict[str, Any], int]:
    """Return options that end no game by chance, and the first year that could have been last."""
    own = cast(Options, configure(RULES, **options)[0].options)
    return {**options, "earliest_last_year": None}, own.earliest_last_year or own.last_year
