"""The colours of a heat map, the same on a terminal and in a picture."""

from functools import cache

# From ColorBrewer's YlOrBr. It darkens all the way, so its order survives colour blindness and a grey printer.
STOPS = ("#fff7bc", "#fec44f", "#ec7014", "#993404", "#662506")
BLACK, WHITE = "#000000", "#ffffff"


def channels(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])


@cache
def heat(percent: int) -> str:
    """The colour for a chance of 0 to 100 percent."""
    place = percent * (len(STOPS) - 1) / 100
    below = min(int(place), len(STOPS) - 2)
    ends = zip(channels(STOPS[below]), channels(STOPS[below + 1]))
    return "#" + bytes(round(low + (high - low) * (place - below)) for low, high in ends).hex()


@cache
def ink(background: str) -> str:
    """Black or white, whichever has the higher contrast by WCAG's measure."""
    red, green, blue = (((value / 255 + 0.055) / 1.055) ** 2.4 for value in channels(background))
    return BLACK if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 else WHITE
