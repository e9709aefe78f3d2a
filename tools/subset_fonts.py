# /// script
# dependencies = ["fonttools[woff]==4.69.1"]
# ///
"""Cut Vazirmatn down to the characters that the site shows: `uv run tools/subset_fonts.py`.

It needs npm, which fetches the whole font. fontTools is not among the project's packages, because
with its Brotli installed, development would compress static files as production does not.
"""

import subprocess
import tarfile
import tempfile
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

PACKAGE = "vazirmatn@33.0.3"
FONTS = Path(__file__).resolve().parent.parent / "static" / "fonts"
# A browser takes any other character from a system font. All the letters that accounts/names.py
# allows are here, because letters from two fonts do not join.
RANGES = (
    "20-7E A0-17E 18F 259 218-21B",  # Latin.
    "60C 61B 61F 621-655 660-66C 670 6F0-6F9",  # Arabic, its vowel marks, and both sets of digits.
    "200C-200F 2010-2014 2018-201E 2022 2026 202F 2212",  # The half-space, and punctuation.
)
LETTERS = "پچژکگیۀڕڵۆۊێڤەھہۂۃےۓٹڈڑںټډړږښګڼځڅۍېؽۇۉۋڭ"  # Persian, Kurdish, Urdu, Pashto and Azeri.
FEATURES = ["ccmp", "locl", "init", "medi", "fina", "rlig", "calt", "liga", "kern", "mark", "mkmk"]
LICENCE_NAMES = [13, 14]  # The licence's entries in a font's `name` table.


def cut(font: TTFont) -> None:
    options = subset.Options(layout_features=FEATURES)
    options.name_IDs += LICENCE_NAMES
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=subset.parse_unicodes(" ".join(RANGES)), text=LETTERS)
    subsetter.subset(font)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["npm", "pack", "--silent", PACKAGE], cwd=folder, check=True)
        with tarfile.open(next(Path(folder).glob("*.tgz"))) as package:
            for name in ("Vazirmatn-Regular.woff2", "Vazirmatn-Black.woff2"):
                whole = package.extractfile(f"package/fonts/webfonts/{name}")
                font = TTFont(whole, recalcTimestamp=False)
                cut(font)
                font.save(FONTS / name)


if __name__ == "__main__":
    main()
