"""Makes www/fonts/math.woff2: the part of STIX Two Math that formulas are likely to use.

The result is committed, so run this only to add characters:

    pip install fonttools brotli
    npm pack @fontsource/stix-two-math@5.3.0 && tar xzf fontsource-stix-two-math-5.3.0.tgz
    python3 scripts/math-font.py package/files/stix-two-math-latin-400-normal.woff2
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

RANGES = [
    (0x20, 0x7E),  # ASCII
    (0x391, 0x3C9),  # Greek
    (0x1D434, 0x1D467),  # Italic Latin, which browsers put in place of a variable's letter
    (0x1D6FC, 0x1D71B),  # Italic Greek, likewise
]
SYMBOLS = "\u00a0ℎ²±·×−∗′‖⊤←→∑∏√∞∇∂∈≈≠≤≥≲≳⋅…⟨⟩"

# MathML sets a prime as a superscript, but the font's is small and raised already. These undo that.
PRIME_SCALE = 1.45
PRIME_FOOT = 60
# How far below the top of a letter its superscript may stand, in thousandths of an em.
SUPERSCRIPT_DROP = 350


def lower_prime(font):
    name = font.getBestCmap()[ord("′")]
    glyph = font["glyf"][name]
    glyph.coordinates.translate((0, -glyph.yMin))
    glyph.coordinates.scale((PRIME_SCALE, PRIME_SCALE))
    glyph.coordinates.translate((0, PRIME_FOOT))
    glyph.coordinates.toInt()
    advance, bearing = font["hmtx"][name]
    font["hmtx"][name] = (round(advance * PRIME_SCALE), round(bearing * PRIME_SCALE))


def align_scripts(font):
    """Browsers move a script by the ink of its letter, so those of φ and v would not line up as they do in TeX."""
    constants = font["MATH"].table.MathConstants
    constants.SubscriptBaselineDropMin.Value = 0
    constants.SuperscriptBaselineDropMax.Value = SUPERSCRIPT_DROP


def clear_radicals(font):
    """In a denominator, the bar of a root would touch a capital letter."""
    constants = font["MATH"].table.MathConstants
    constants.RadicalVerticalGap.Value = constants.RadicalDisplayStyleVerticalGap.Value


def main(source):
    font = TTFont(source, recalcTimestamp=False)
    subsetter = subset.Subsetter(subset.Options(hinting=False, name_IDs=["*"]))
    codes = [code for first, last in RANGES for code in range(first, last + 1)]
    subsetter.populate(unicodes=codes, text=SYMBOLS)
    subsetter.subset(font)
    lower_prime(font)
    align_scripts(font)
    clear_radicals(font)
    font.save(Path(__file__).parent.parent / "www/fonts/math.woff2")


main(sys.argv[1])
