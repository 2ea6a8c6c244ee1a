"""A checker in the icpc protocol: `check.py INPUT ANSWER FEEDBACK/`, with the output on stdin."""

import re
import sys
from pathlib import Path
from typing import NoReturn


def reject(reason: str) -> NoReturn:
    Path(sys.argv[3], "judgemessage.txt").write_text(reason)
    sys.exit(43)


n = int(Path(sys.argv[1]).read_text())
# The output may be anything at all, so read bytes, and look before converting.
tokens = sys.stdin.buffer.read().split()
if len(tokens) != 2 or not all(re.fullmatch(rb"[1-9][0-9]{0,9}", token) for token in tokens):
    reject("expected two positive integers")
if sum(map(int, tokens)) != n:
    reject(f"the sum is {sum(map(int, tokens))}, not {n}")
sys.exit(42)
