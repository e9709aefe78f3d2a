import logging
import re
import time

from khouki_site.common.outages import outage_behind

REPEAT_AFTER = 30
_SECRETS = [
    # Redact URL codes and tokens, which give access to tables, rooms, tournaments or friend links.
    (re.compile(r"(\b(?:m|r|t|friends/link)/+)[^/\s]+", re.IGNORECASE), r"\1[code]"),
    # Redact usernames in profile URLs. The lookbehind skips file paths such as games/players/.
    (re.compile(r"(?<![\w\]])(/players/)[^/\n]+"), r"\1[name]"),
    # Redact query strings, which can hold an access code, a search or a whole `next` URL.
    (re.compile(r"\?[\w%]+=\S*"), "?[query]"),
    (re.compile(r"(://)[^/\s]*@"), r"\1[credentials]@"),
    # PostgreSQL errors quote the failing row or SQL, which may hold a shuffle seed or session key.
    (re.compile(r"^(DETAIL|CONTEXT|LINE \d+):.*", re.MULTILINE), r"\1: [withheld]"),
]


class RedactingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        for secret, stand_in in _SECRETS:
            text = secret.sub(stand_in, text)
        return text


class Outages(logging.Filter):
    """Logs an outage as one line every 30 seconds, instead of a traceback per request."""

    def __init__(self) -> None:
        super().__init__()
        self._told_at: dict[str, float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        if outage := outage_behind(error):
            subject, reason = "The database is away", str(outage)
        elif error and type(error).__module__ == "redis.exceptions":
            subject, reason = "Redis is away", str(error)
        elif isinstance(error, RuntimeError) and record.name == "channels_redis.pubsub":
            # channels_redis raises this if two tasks reconnect at once. It is harmless: both retry.
            subject, reason = "Reconnecting to Redis", str(error)
        elif record.name == "psycopg.pool":
            subject, reason = "PostgreSQL's pool", record.getMessage()
        elif getattr(record, "status_code", None) == 503:
            subject, reason = "Answering 503", record.getMessage()
        else:
            return True
        record.msg, record.args = "%s: %s", (subject, reason.partition("\n")[0])
        record.exc_info = record.exc_text = None
        now = time.monotonic()
        if now - self._told_at.get(subject, float("-inf")) < REPEAT_AFTER:
            return False
        self._told_at[subject] = now
        return True
