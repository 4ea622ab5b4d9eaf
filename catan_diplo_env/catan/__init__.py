"""The base game of Catan, for two to four players.

constants, board   the rule book's numbers, and the geometry
state, options     what a game stores, and the keyword arguments that start one
actions            the numbered actions
rules/             what is legal and what it does. Its docstring says how to add a rule
trade/             the same for the bank, negotiation and persuasion
observe/           observations, and what is hidden from a seat
positions/         saving and loading a game as JSON data
display/           text, pictures and error messages
definition         all of it, as the `Rules` that the engine runs
"""
