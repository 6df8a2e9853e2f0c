"""The picture files that a scenario may use, and their limits."""

import io
import warnings

from PIL import Image

from engine.scenario.problems import bad_file

LONGEST_SIDE = 16_384
LARGEST_PICTURE = 150 * 2**20
SUFFIXES = {"PNG": ".png", "JPEG": ".jpg", "MPO": ".jpg", "WEBP": ".webp", "GIF": ".gif", "BMP": ".bmp"}

Image.MAX_IMAGE_PIXELS = LONGEST_SIDE**2


def opened(data: bytes, file: object) -> Image.Image:
    """With only its header read. Raises BadFile if it is no picture, or is beyond the limits."""
    too_large = f"is larger than the limit of {LONGEST_SIDE:,} pixels a side"
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=[name for name in SUFFIXES if name != "MPO"])
    except Image.DecompressionBombError:
        raise bad_file(file, f"the picture {too_large}") from None
    except (OSError, ValueError, SyntaxError):
        raise bad_file(file, "this is no PNG, JPEG, WebP, GIF or BMP picture, or it is cut short") from None
    if max(image.size) > LONGEST_SIDE:
        raise bad_file(file, f"the picture, at {image.width:,} by {image.height:,}, {too_large}")
    return image


def suffix_of(image: Image.Image) -> str:
    return SUFFIXES[image.format or "PNG"]


def intact(data: bytes, file: object) -> Image.Image:
    """As `opened`, after a look at all of it, by the cheapest way that its format has."""
    image = opened(data, file)
    try:
        image.draft(None, (1, 1))
        if image.format == "PNG":
            image.verify()
        elif image.format != "WEBP":
            image.load()
    except (OSError, ValueError, SyntaxError, IndexError):
        raise bad_file(file, "the picture is damaged or cut short") from None
    return opened(data, file)
