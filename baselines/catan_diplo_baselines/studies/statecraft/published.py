"""The thesis's figures. Powers are in alphabetical order."""

import numpy as np

from catan_diplo_baselines.social.emotions import Emotion

# Tables 5.2 and 5.3: mean centres in 50 games.
PLAIN_CENTRES = np.array([4.42, 4.80, 4.38, 7.10, 4.16, 2.54, 6.44])
EMOTIONAL_CENTRES = np.array([4.00, 4.44, 4.96, 7.22, 4.16, 2.70, 6.40])
PLAIN_DEVIATIONS = np.array([2.45, 1.784, 2.39, 2.978, 1.267, 2.27, 2.215])
PLAIN_GAMES = 50

# Table 5.18, with the sign turned: the centres that one emotional power gains, and the p-value.
# The last of each is for all powers together, as in table 5.17.
EMOTIONAL_GAINS = (-0.267, -0.100, 0.700, -2.267, 0.433, -0.967, 0.033, -0.348)
EMOTIONAL_P_VALUES = (0.627, 0.897, 0.508, 0.017, 0.279, 0.105, 0.954, 0.276)

# Table 6.2: the spread of centres with no strategy, all TFT and all Friedman.
SPREADS = (1.660, 1.329, 1.172)

# Tables 6.11 and 6.12: of seven powers, those that did better with a strategy, and the sign of the
# effect that the thesis concludes from it.
BETTER = {
    ("tft", "score"): (3, 0),
    ("tft", "dilemma_score"): (6, 1),
    ("friedman", "score"): (1, -1),
    ("friedman", "dilemma_score"): (5, 1),
}

FELT = (Emotion.JOY, Emotion.ANGER, Emotion.GUILT, Emotion.FEAR, Emotion.ADMIRATION, Emotion.NONE)
# Table 5.19: how often each is the strongest, in percent.
FREQUENCIES = np.array(
    [
        (41.2, 9.0, 1.92, 10.2, 26.2, 12.5),
        (52.6, 5.2, 2.6, 1.7, 3.4, 34.4),
        (36.6, 3.2, 1.2, 3.8, 8.9, 46.3),
        (18.2, 6.4, 2.4, 6.2, 15.5, 51.3),
        (23.9, 5.9, 2.1, 3.0, 6.1, 58.9),
        (4.1, 6.3, 1.3, 10.1, 8.3, 69.5),
        (30.4, 1.4, 1.0, 0.7, 2.9, 63.6),
    ]
)
# Table 5.20: what was gained in the rounds after each, in all games.
SCORES = np.array(
    [
        (33, -4, 4, -15, 73, 179),
        (-43, 30, 5, 7, 7, 348),
        (120, -13, -2, -15, 7, 239),
        (32, -18, 8, -22, 50, 264),
        (-14, 3, 7, 15, 38, 227),
        (-66, -7, -14, -43, -58, -166),
        (184, 4, 7, 8, 9, 392),
    ]
)
# Table 5.21: the same, for each time that it was felt.
SCORES_EACH = np.array(
    [
        (0.01, -0.01, 0.03, -0.02, 0.04, 0.21),
        (-0.01, 0.07, 0.02, 0.05, 0.03, 0.13),
        (0.04, -0.04, -0.02, -0.04, 0.01, 0.06),
        (0.02, -0.03, 0.03, -0.03, 0.03, 0.05),
        (-0.01, 0.00, 0.03, 0.04, 0.05, 0.03),
        (-0.13, -0.01, -0.09, -0.03, -0.06, -0.02),
        (0.04, 0.02, 0.05, 0.08, 0.02, 0.04),
    ]
)
