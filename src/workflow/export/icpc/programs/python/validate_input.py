"""An input validator that runs one of the problem's own: `validate_input.py PROTOCOL [OPTION...]`.

The options are `--group NAME` for each group that the input is in, and `--testset NAME`. The names
are percent-encoded. After `--` come the arguments of the submission, which are ignored.
"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import unquote

EXIT_VALID = 42
EXIT_INVALID = 43
EXIT_FAILED = 1


def option_values(name: str) -> list[str]:
    values = []
    words = iter(sys.argv[2:])
    for word in words:
        if word == "--":
            break
        if word in ("--group", "--testset"):
            value = unquote(next(words))
            if word == name:
                values.append(value)
    return values


def arguments_of_runs(protocol: str) -> list[list[str]]:
    """Returns the arguments for each time that the program is to run."""
    groups = option_values("--group")
    if protocol == "input-format":
        return [groups]
    if protocol == "icpc":
        return [[]]
    testset = [word for name in option_values("--testset") for word in ("--testset", name)]
    return [[*testset, "--group", group] for group in groups] or [testset]


def main() -> int:
    protocol = sys.argv[1]
    script = Path(__file__).with_name("validator.sh")
    with tempfile.TemporaryFile() as copy:
        copy.write(sys.stdin.buffer.read())
        copy.flush()
        for arguments in arguments_of_runs(protocol):
            os.lseek(copy.fileno(), 0, os.SEEK_SET)
            code = subprocess.call(["/bin/sh", script, *arguments], stdin=copy)
            if code == (0 if protocol == "testlib" else EXIT_VALID):
                continue
            if code > 0 and code != EXIT_VALID:
                return EXIT_INVALID
            print(f"the validator failed with code {code}", file=sys.stderr)
            return EXIT_FAILED
    return EXIT_VALID


if __name__ == "__main__":
    sys.exit(main())
