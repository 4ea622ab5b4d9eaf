"""The trained policies that ship as `learned`. docs/how-to/training.md says what made them."""

from pathlib import Path

from catan_diplo_env.agents import Trained

_SUMMARY = "A network from `catan-diplo train`, which needs the train extra."

CATAN = Trained(1, _SUMMARY, Path(__file__).with_name("catan.safetensors"))
DIPLOMACY = Trained(1, _SUMMARY, Path(__file__).with_name("diplomacy.safetensors"))
