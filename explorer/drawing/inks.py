"""A dot's look as one number: its place in the palette, plus 256 times its size."""

UNKNOWN, PLAIN, DIM = 0, 1, 255
# Categories take HUES colours, and then the same hues in further shades.
FIRST_CATEGORY, HUES, SHADES = 2, 9, 4
FIRST_OF_SCALE, SCALE_STEPS = 64, 128
# Each size's radius, against that of an ordinary dot, which has size 0.
SIZES = (1.0, 0.55, 0.8, 1.1, 1.45, 1.85, 2.3, 2.8)
