"""`caeneus`: the three-layer agent of StateCraft, as Carlson and Hellevang describe it.

The operational layer lists each unit's orders (`operations`, `listing`). The tactical layer values
them and combines them (`valuation`, `tree`, `pruning`, `tactics`). The strategic layer sets goals,
keeps a relation to each power and negotiates (`goals`, `relations`, `press`, `promises`).
"""

from catan_diplo_baselines.diplomacy.caeneus.bot import CAENEUS

__all__ = ["CAENEUS"]
