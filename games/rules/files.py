"""Reads game records from a JSON file (one record) or a JSON Lines file (one per line)."""

import io
import json
from collections.abc import Iterator

from games.rules.errors import BadRecord
from games.rules.reader import read_record
from games.rules.reasons import gettext_noop as _
from games.rules.record import Record

MAX_RECORD_BYTES = 4 * 1024 * 1024


def read_file(file: io.BufferedIOBase) -> Record:
    return _read(file.read(MAX_RECORD_BYTES + 1))


def read_lines(file: io.BufferedReader) -> Iterator[Record | BadRecord]:
    """Yield a Record or a BadRecord for each non-blank line. Memory use is bounded."""
    # UTF-16 cannot be split into lines as bytes, so this decodes the file as json.loads would.
    with io.TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4]), errors="replace") as text:
        while line := text.readline(MAX_RECORD_BYTES + 2):
            rest = line
            while rest and not rest.endswith("\n"):
                rest = text.readline(MAX_RECORD_BYTES)
            if line.strip("\ufeff \t\n") or len(line) > MAX_RECORD_BYTES:
                try:
                    yield _read(line.removesuffix("\n").encode())
                except BadRecord as error:
                    yield error


def _read(content: bytes) -> Record:
    if len(content) > MAX_RECORD_BYTES:
        raise BadRecord(_("the record is too large: the limit is 4 MB"))
    return read_record(content)
