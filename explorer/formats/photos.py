"""The photos in a folder, and one photo as upright RGB pixels."""

import itertools
import warnings
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
lazy from PIL import Image, ImageOps, UnidentifiedImageError

from explorer.errors import InputError, visible
from explorer.formats.folder import natural_order

# Only these decoders are tried. Pillow's others include one that starts Ghostscript.
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")
# The last few cannot be read, but are photos, and so are listed among those skipped.
SUFFIXES = (
    *(".jpg", ".jpeg", ".jfif", ".png", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".avif"),
    *(".heic", ".heif", ".jxl", ".cr2", ".cr3", ".nef", ".arw", ".dng"),
)
MOST_PHOTOS, MOST_PIXELS = 1_000_000, 175_000_000
GLANCED_FILES = 300


def is_photo(path: Path | PurePosixPath) -> bool:
    return path.suffix.lower() in SUFFIXES


def is_photo_folder(path: Path) -> bool:
    """Whether a good share of its first files are photos. Each may have a sidecar or two."""
    files = list(itertools.islice(_files(path), GLANCED_FILES))
    return 4 * sum(map(is_photo, files)) > len(files)


def photos_in(root: Path) -> list[Path]:
    found = list(itertools.islice(filter(is_photo, _files(root)), MOST_PHOTOS + 1))
    if len(found) > MOST_PHOTOS:
        raise InputError(f"{visible(root.name)} has over {MOST_PHOTOS:,} photos, which is the limit. Choose a part.")
    return sorted(found, key=lambda path: natural_order(path.as_posix()))


def photo_metadata(names: list[str]) -> dict[str, list[str]]:
    """A column for each depth of subfolder."""
    parts = [name.split("/")[:-1] for name in names]
    return {
        f"folder {depth + 1}" if depth else "folder": ["".join(each[depth : depth + 1]) for each in parts]
        for depth in range(max(map(len, parts)))
    }


def open_photo(path: Path, side: int) -> Any:
    """A Pillow image, turned as its EXIF says, and shrunk by whole steps while its short side stays above `side`."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            image.draft("RGB", (side, side))
            upright = ImageOps.exif_transpose(image)
            return _on_white(upright).reduce(max(min(upright.size) // side, 1))
    except UnidentifiedImageError:
        raise InputError("not JPEG, PNG, WebP, GIF, BMP, TIFF or AVIF") from None
    except Image.DecompressionBombError:
        raise InputError(f"over {MOST_PIXELS // 1_000_000} megapixels") from None
    except Exception as error:
        # Pillow's decoders raise errors of many kinds for a damaged file.
        raise InputError(str(getattr(error, "strerror", None) or "damaged").lower()) from None


def thumbnail(folder: str, label: str, side: int) -> np.ndarray[Any, Any] | None:
    """Pixels within a square. Both names come from a file, so they may lead neither to a network share nor upwards."""
    path = Path(folder, label)
    if str(path).startswith(("//", "\\\\")) or ".." in path.parts or not path.is_relative_to(folder):
        return None
    try:
        return np.asarray(ImageOps.contain(open_photo(path, side), (side, side))) if path.is_file() else None
    except ValueError:
        return None


def _on_white(image: Any) -> Any:
    if image.mode.startswith("I") or image.mode == "F":
        # Pillow would clip such values at 255.
        values = np.asarray(image, np.float32)
        image = Image.fromarray((values * (255 / max(values.max(), 1e-9))).clip(0).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")


def _files(root: Path) -> Iterator[Path]:
    """Cameras start some names with an underscore, so only a dot hides a file."""
    for folder, folders, names in root.walk():
        folders[:] = sorted(name for name in folders if not name.startswith((".", "@eaDir", "__MACOSX")))
        yield from (folder / name for name in names if not name.startswith(".") and (folder / name).is_file())
