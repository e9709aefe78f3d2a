"""Keep the Persian catalogue whole: `extract`, `compile` or `check`. Extracting needs gettext."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import polib

ROOT = Path(__file__).resolve().parent.parent
SOURCE = ROOT / "khouki_site/locale/fa/LC_MESSAGES/django.po"
COMPILED = SOURCE.with_suffix(".mo")
NOT_SHIPPED = ("tests", "tools", "var", "build", "dist", "docs", "deploy")


def extract() -> None:
    command = [sys.executable, "manage.py", "makemessages", "--locale=fa", "--no-location"]
    ignored = [f"--ignore={folder}" for folder in NOT_SHIPPED]
    with tempfile.TemporaryDirectory() as data:
        environment = {**os.environ, "KHOUKI_DATA_DIR": data}
        subprocess.run([*command, "--no-obsolete", *ignored], cwd=ROOT, env=environment, check=True)
    catalogue = polib.pofile(str(SOURCE), wrapwidth=0)
    catalogue.metadata.pop("POT-Creation-Date", None)  # It would make every extraction a change.
    catalogue.sort(key=lambda entry: (entry.msgid, entry.msgctxt or ""))
    catalogue.save()


def compile_() -> None:
    subprocess.run(["msgfmt", "--check-format", "-o", COMPILED, SOURCE], check=True)


def check() -> None:
    shipped = SOURCE.read_bytes()
    try:
        extract()
        catalogue = polib.pofile(str(SOURCE))
        stale = _messages(catalogue) != _messages(polib.pofile(shipped.decode()))
    finally:
        SOURCE.write_bytes(shipped)
    faults = [f"No Persian for: {entry.msgid}" for entry in catalogue if not entry.translated()]
    if stale or _messages(catalogue) != _messages(polib.mofile(str(COMPILED))):
        faults.append("The catalogue is stale: run `make messages`.")
    sys.exit("\n".join(faults) or 0)


def _messages(catalogue: polib.POFile | polib.MOFile) -> set[tuple[str, ...]]:
    return {
        (entry.msgctxt or "", entry.msgid, entry.msgstr, *entry.msgstr_plural.values())
        for entry in catalogue
    }


if __name__ == "__main__":
    {"extract": extract, "compile": compile_, "check": check}[sys.argv[1]]()
