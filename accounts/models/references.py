"""Random `reference` values, which cookies and links use in place of primary keys.

After a restore from backup, lost rows' ids are reused, so an old cookie could name the wrong row.
Rows that predate the field have their id as their reference, so their cookies and links still work.
"""

import secrets


def new_reference() -> int:
    return 2**62 + secrets.randbits(62)  # Larger than any primary key, but fits a BIGINT.
