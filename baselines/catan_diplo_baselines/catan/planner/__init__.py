"""`planner`: a negotiator after Thomas's JSettlers, and Guhe and Lascarides's baseline agent.

It plans the purchase that is fewest dice rolls away, and judges every trade by the rolls that it
saves. Each choice follows from what its seat can see now, so it advises as well as it plays.
"""

from catan_diplo_baselines.catan.planner.bot import PLANNER

__all__ = ["PLANNER"]
