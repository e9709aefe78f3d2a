"""For loops over many pages, matches or tournaments: one that fails must not stop the others."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from khouki_site.common import counters
from khouki_site.common.outages import is_outage
from khouki_site.common.refusals import Busy

logger = logging.getLogger(__name__)


@contextmanager
def isolated(message: str, *arguments: object) -> Iterator[None]:
    """Log an error in the block, and go on. Overload and outages pass, as they affect everyone."""
    try:
        yield
    except Exception as error:
        if isinstance(error, Busy) or is_outage(error):
            raise
        counters.JOB_FAILURES.inc()
        logger.exception(message, *arguments)
