"""Our networks' forward pass as compiled code, for playing on a CPU.

Torch takes over a millisecond for a call, however few the decisions, and multiplies every zero.
This takes one decision at a time, skips the zeros and the illegal actions, and holds no GIL. So
its results do not depend on the batch either. It is a twin of `networks/`, and is tested equal.

- `plan`: the weights, laid out for it.
- `forward`: the network.
- `sampling`: drawing actions for the trainer.
- `network`, `agent`: calling it from Python, and seating it.
"""
