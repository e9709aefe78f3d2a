"""How cookies and links name a row.

A restore gives the ids of the rows that it loses to new rows, while cookies and links live on. So
these hold a row's `reference`, which is random. A row that is older than that field has its id
there, which keeps the cookies and links of its time working.
"""

import secrets


def new_reference() -> int:
    return 2**62 + secrets.randbits(62)  # Above every id, and within a BIGINT.
