#!/usr/bin/env python
"""The `khouki` command for a checkout: its data lives in var/, beside this file."""

import os
from pathlib import Path

from khouki_site.cli import main

if __name__ == "__main__":
    os.environ.setdefault("KHOUKI_DATA_DIR", str(Path(__file__).resolve().parent / "var"))
    main()
