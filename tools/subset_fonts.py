"""Cut Vazirmatn down to the characters that the site shows. It needs npm and PyPI.

uv runs fontTools in an environment of its own. If its Brotli were among the project's packages,
development would compress static files as production does not, and misjudge a page's weight.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

PACKAGE = "vazirmatn@33.0.3"
FONTTOOLS = [sys.executable, "-m", "uv", "tool", "run", "--from=fonttools[woff]==4.69.1"]
FONTS = Path(__file__).resolve().parent.parent / "static" / "fonts"
# A browser takes any other character from a system font. All the letters that accounts/names.py
# allows are here, because letters from two fonts do not join.
RANGES = (
    "20-7E A0-17E 18F 259 218-21B",  # Latin.
    "60C 61B 61F 621-655 660-66C 670 6F0-6F9",  # Arabic, its vowel marks, and both sets of digits.
    "200C-200F 2010-2014 2018-201E 2022 2026 202F 2212",  # The half-space, and punctuation.
)
LETTERS = "پچژکگیۀڕڵۆۊێڤەھہۂۃےۓٹڈڑںټډړږښګڼځڅۍېؽۇۉۋڭ"  # Persian, Kurdish, Urdu, Pashto and Azeri.
OPTIONS = [
    f"--unicodes={' '.join(RANGES)}",
    f"--text={LETTERS}",
    "--layout-features=ccmp,locl,init,medi,fina,rlig,calt,liga,kern,mark,mkmk",
    "--name-IDs+=13,14",  # The licence.
    "--flavor=woff2",
]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["npm", "pack", "--silent", PACKAGE], cwd=folder, check=True)
        subprocess.run(["tar", "-xzf", *Path(folder).glob("*.tgz")], cwd=folder, check=True)
        for name in ("Vazirmatn-Regular.woff2", "Vazirmatn-Black.woff2"):
            whole, output = Path(folder, "package/fonts/webfonts", name), FONTS / name
            command = [*FONTTOOLS, "pyftsubset", whole, f"--output-file={output}", *OPTIONS]
            subprocess.run(command, check=True)


if __name__ == "__main__":
    main()
