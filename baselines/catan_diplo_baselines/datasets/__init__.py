"""Games as arrays on disk, for offline RL, imitation and models of opponents.

- `write`: play any agents, and write their decisions.
- `write_replays`: write the decisions of a replay file.
- `read`: open a data set, memory-mapped.
"""

from catan_diplo_baselines.datasets.folder import Dataset, read
from catan_diplo_baselines.datasets.from_agents import write
from catan_diplo_baselines.datasets.from_replays import write_replays

__all__ = ["Dataset", "read", "write", "write_replays"]
