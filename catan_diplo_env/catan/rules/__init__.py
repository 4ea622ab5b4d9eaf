"""The compiled rules, a file to a topic. Those of trade are in `../trade/`.

`turn.py` is the way in. Its `allow_actions` builds the mask from each topic's `allow_*` functions,
and its `apply` calls the function that carries out an action.

To add a rule:

- If it limits an action, add the condition to that action's `allow_*` function, through a check of
  `refusals.py`. Add its `Refusal` there, and its words to `../display/reasons.py`.
- If it changes what happens, edit the function that `turn.apply` calls.
- If it is a new kind of action, list it in `../actions.py`, and give it a branch in both
  functions of `turn.py`.
- If it needs state, add a field to `../state.py`, a key to `../positions/model.py` and, if seats
  can see it, a field to `../observe/observation.py`.
- Switch it on with an option in `../options.py` that is off by default, so that seeded games stay
  the same. `../positions/loading.py` copies options into the state.
"""
