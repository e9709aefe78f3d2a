"""Reads record files in UTF-8, UTF-16 or UTF-32, with any line ending."""

import io
import json
from collections.abc import Iterator

from games.rules.errors import BadRecord
from games.rules.reader import read_record
from games.rules.reasons import gettext_noop as _
from games.rules.record import Record

# Counted as UTF-8, so that saving a record as UTF-16 does not push it over.
MAX_RECORD_BYTES = 4 * 1024 * 1024


def read_file(file: io.BufferedReader) -> Record:
    with _as_text(file) as text:
        return _checked(text.read(MAX_RECORD_BYTES + 1))


def read_lines(file: io.BufferedReader) -> Iterator[Record | BadRecord]:
    """One result for each line that is not blank, in bounded memory."""
    with _as_text(file) as text:
        while line := text.readline(MAX_RECORD_BYTES + 2):
            rest = line
            while rest and not rest.endswith("\n"):
                rest = text.readline(MAX_RECORD_BYTES)
            # Files that were joined together carry a byte-order mark each.
            line = line.removeprefix("\ufeff").removesuffix("\n")
            if line.strip() or len(line) > MAX_RECORD_BYTES:
                try:
                    yield _checked(line)
                except BadRecord as error:
                    yield error


def _as_text(file: io.BufferedReader) -> io.TextIOWrapper:
    # Bad bytes are replaced: a name in a legacy encoding cannot affect the game.
    return io.TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4]), errors="replace")


def _checked(text: str) -> Record:
    if len(text.encode()) > MAX_RECORD_BYTES:
        raise BadRecord(_("the record is too large: the limit is 4 MB"))
    return read_record(text)
