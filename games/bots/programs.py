"""Runs an external bot as a subprocess that speaks the engine protocol. POSIX only."""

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

# The time limit is multiplied by this for the first move, to allow for the program's start-up.
FIRST_MOVE_FACTOR = 5
LONGEST_ANSWER = 65_536
SECONDS_TO_EXIT = 1
_QUOTED_CHARACTERS = 200


class ProgramFailed(Exception):
    """Raised when an external bot fails to make a legal move. The message says what went wrong."""

    def __init__(self, fault: str, view: View) -> None:
        super().__init__(fault)
        self.view = view


class _Fault(Exception):
    pass


class Program:
    """A context manager for an external bot. One process plays all games and inherits stderr."""

    def __init__(self, command: Sequence[str], *, time_limit: float) -> None:
        self._command, self._time_limit = command, time_limit
        self._allowed = time_limit * FIRST_MOVE_FACTOR

    def __enter__(self) -> Self:
        """Start the bot's process. Raises OSError if it cannot be started."""
        pipe = subprocess.PIPE
        # A new process group lets __exit__ kill the program together with its children.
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
            # macOS raises PermissionError if every process in the group has already exited.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self._output.close()

    def choose(self, view: View) -> Move:
        """Send the view to the external bot and return its move. Raises ProgramFailed."""
        try:
            line = self._answer_to(question(view).encode() + b"\n")
            self._allowed = self._time_limit
            return _legal_move(line, view)
        except _Fault as fault:
            raise ProgramFailed(str(fault), view) from None

    def _answer_to(self, unsent: bytes) -> bytes:
        """Send a line and read the reply. Writes time out too, in case the bot never reads."""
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
    text = output.decode(errors="replace")
    return repr(text[:_QUOTED_CHARACTERS]) + "…" * (len(text) > _QUOTED_CHARACTERS)
