"""Compiled arithmetic on one decision's vectors, for `inference/` and, on a CPU, for `networks/`.

- `shelf`: tensors, laid out for compiled code.
- `layers`: sparse products, normalisation and activations.
- `neighbourhoods`: sums of a board's features around a node.
"""
