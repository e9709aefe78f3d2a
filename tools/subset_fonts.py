"""Cut Vazirmatn down to the characters that the site shows. It needs npm and PyPI.

uv runs fontTools in an environment of its own. If its Brotli were among the project's packages,
development would compress static files as production does not, and misjudge a page's weight.
"""

import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path

PACKAGE = "vazirmatn@33.0.3"
FONTTOOLS = [sys.executable, "-m", "uv", "tool", "run", "--from=fonttools[woff]==4.69.1"]
FONTS = Path(__file__).resolve().parent.parent / "static" / "fonts"
# A browser takes any other character from a system font. All the letters that accounts/names.py
# allows are here, because letters from two fonts do not join.
RANGES = (
    "20-7E A0-BF D7",  # Plain Latin, and its signs.
    "60C 61B 61F 621-655 660-66C 670 6F0-6F9",  # Arabic, its vowel marks, and both sets of digits.
    "200C-200F 2010-2014 2018-201E 2022 2026 202F 2212",  # The half-space, and punctuation.
)
LETTERS = "پچژکگیۀڕڵۆۊێڤەھہۂۃےۓٹڈڑںټډړږښګڼځڅۍېؽۇۉۋڭ"  # Persian, Kurdish, Urdu, Pashto and Azeri.
# By the end of the file's name. Few pages need accents, so static/css/base.css loads them by need.
PIECES = {
    "": [f"--unicodes={' '.join(RANGES)}", f"--text={LETTERS}"],
    "-accents": ["--unicodes=C0-D6 D8-17E 18F 218-21B 259"],
}
OPTIONS = [
    "--layout-features=ccmp,locl,init,medi,fina,rlig,calt,liga,kern,mark,mkmk",
    "--name-IDs+=13,14",  # The licence.
    "--flavor=woff2",
]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["npm", "pack", "--silent", PACKAGE], cwd=folder, check=True)
        subprocess.run(["tar", "-xzf", *Path(folder).glob("*.tgz")], cwd=folder, check=True)
        for weight, (piece, characters) in product(("Regular", "Black"), PIECES.items()):
            whole = Path(folder, f"package/fonts/webfonts/Vazirmatn-{weight}.woff2")
            output = f"--output-file={FONTS}/Vazirmatn-{weight}{piece}.woff2"
            command = [*FONTTOOLS, "pyftsubset", whole, output, *characters, *OPTIONS]
            subprocess.run(command, check=True)


if __name__ == "__main__":
    main()
