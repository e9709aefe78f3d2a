"""Another program in a seat of the arena, spoken to by the engine protocol. POSIX only."""

import json
import os
import select
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Self

from games.bots.protocol import question
from games.rules import MalformedMove, Move, View, move_from_json

# The first answer includes the program's start.
FIRST_MOVE_FACTOR = 5
LONGEST_ANSWER = 65_536
SECONDS_TO_EXIT = 1
_QUOTED_CHARACTERS = 200


class ProgramFailed(Exception):
    """The message says what the program did instead of making a legal move."""

    def __init__(self, fault: str, view: View) -> None:
        super().__init__(fault)
        self.view = view


class _Fault(Exception):
    pass


class Program:
    """A context manager. One process plays every game, and shares our standard error."""

    def __init__(self, command: Sequence[str], *, time_limit: float) -> None:
        self._command, self._time_limit = command, time_limit
        self._allowed = time_limit * FIRST_MOVE_FACTOR

    def __enter__(self) -> Self:
        """Raises OSError."""
        pipe = subprocess.PIPE
        # Its own session, so that whatever it starts can be killed together with it.
        self._process = subprocess.Popen(
            self._command, stdin=pipe, stdout=pipe, bufsize=0, start_new_session=True
        )
        assert self._process.stdin
        assert self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        os.set_blocking(self._input.fileno(), False)
        return self

    def __exit__(self, *exception: object) -> None:
        try:
            self._input.close()
            self._exit_status()
        finally:
            # macOS answers PermissionError for a group in which every process has exited.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self._output.close()

    def choose(self, view: View) -> Move:
        """Raises ProgramFailed."""
        try:
            line = self._answer_to(question(view).encode() + b"\n")
            self._allowed = self._time_limit
            return _legal_move(line, view)
        except _Fault as fault:
            raise ProgramFailed(str(fault), view) from None

    def _answer_to(self, unsent: bytes) -> bytes:
        """Writing is under the deadline too: a program that never reads would fill the pipe."""
        deadline, heard = time.monotonic() + self._allowed, b""
        while unsent or b"\n" not in heard:
            left = deadline - time.monotonic()
            if left <= 0:
                raise _Fault(self._timeout() if self._process.poll() is None else self._crash())
            writing = [self._input] if unsent else []
            readable, writable, _ = select.select([self._output], writing, [], left)
            if writable:
                try:
                    unsent = unsent[os.write(self._input.fileno(), unsent) :]
                except BrokenPipeError:
                    raise _Fault(self._crash()) from None
            if readable:
                if not (more := os.read(self._output.fileno(), LONGEST_ANSWER)):
                    raise _Fault(self._crash())
                heard = (heard + more).lstrip()
                if len(heard) > LONGEST_ANSWER:
                    raise _Fault(f"it wrote more than {LONGEST_ANSWER} bytes: {_quoted(heard)}")
        return heard.strip()

    def _timeout(self) -> str:
        return (
            f"it gave no answer within {self._allowed:g} s. "
            "An answer must end with a newline, and be flushed"
        )

    def _crash(self) -> str:
        status = self._exit_status()
        if status is None:
            return "it closed its standard input or output"
        if status < 0:
            return f"it was killed by signal {-status}"
        return f"it crashed with status {status}" if status else "it exited without an answer"

    def _exit_status(self) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(SECONDS_TO_EXIT)
        return None


def _legal_move(line: bytes, view: View) -> Move:
    try:
        move = move_from_json(json.loads(line))
    except MalformedMove as error:
        raise _Fault(f"it answered {_quoted(line)}, which is not a move: {error}") from None
    except (ValueError, RecursionError):
        raise _Fault(
            f"it answered {_quoted(line)}, which is not one line of JSON. "
            "Any other output belongs on standard error"
        ) from None
    if move not in view.legal:
        raise _Fault(f"it answered {_quoted(line)}, which is an illegal move")
    return move


def _quoted(output: bytes) -> str:
    """Shortened, and with control characters escaped."""
    text = output.decode(errors="replace")
    return repr(text[:_QUOTED_CHARACTERS]) + "…" * (len(text) > _QUOTED_CHARACTERS)
