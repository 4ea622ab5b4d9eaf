"""The picture's measures and colours. Nothing is told by colour alone."""

from catan_diplo_env.core.display.picture import BLACK, BLUE, PINK, VERMILION

SIZE = WIDTH, HEIGHT = 1072, 720
SEA_WIDTH = 712
COLOURS = (BLUE, VERMILION, BLACK, PINK)  # by seat
TERRAIN_COLOURS = ("#86b991", "#e3a586", "#d8ecb4", "#f6de7e", "#b6becb", "#efe6cf")
SEA, SAND, PAPER, RULE, ALARM = "#c5dff0", "#f8f1dd", "#f3f4f6", "#c9ced6", "#a32100"
