"""An interactor in the icpc protocol: `interact.py INPUT ANSWER FEEDBACK/`, talking on stdio."""

import re
import sys
from pathlib import Path
from typing import NoReturn


def reject(reason: str) -> NoReturn:
    Path(sys.argv[3], "judgemessage.txt").write_text(reason)
    sys.exit(43)


secret = int(Path(sys.argv[1]).read_text())
for _ in range(10):
    # The line may be anything at all, or missing.
    line = sys.stdin.buffer.readline(100).strip()
    if not re.fullmatch(rb"[0-9]{1,4}", line):
        reject("expected a guess")
    if int(line) == secret:
        print("correct", flush=True)
        sys.exit(42)
    print("higher" if secret > int(line) else "lower", flush=True)
reject("no guess of the 10 was right")
