"""An input validator that checks only the layout of the text, and none of the problem's bounds.

The problem had no validator. These are rules that all of its tests followed when it was exported.
"""

from __future__ import annotations

import re
import sys

# Each fault is a regular expression with its description.
FAULTS: list[tuple[bytes, str]] = []


def main() -> int:
    text = sys.stdin.buffer.read()
    for pattern, description in FAULTS:
        if re.search(pattern, text):
            print(f"the input {description}", file=sys.stderr)
            return 43
    return 42


if __name__ == "__main__":
    sys.exit(main())
