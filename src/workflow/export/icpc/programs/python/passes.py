"""Judges one pass of a test that is interactive, or that has several passes.

The validator is started again for each pass, so what it must remember is in the feedback folder.
"""

from __future__ import annotations

import json
import shutil
import signal
import sys
from contextlib import suppress

from protocols import NEXT_PASS_FILE, Program, ask, close_stdout
from results import ACCEPTED, JudgeError, Result, Test
from scores import take_score_files

STATE_FILE = "earlier_passes.json"
FIRST_INPUT_FILE = "first_pass.in"
MAX_WAIT_SECONDS = 1


def judge_pass(
    program: Program, test: Test, submitted: bytes, max_passes: int
) -> tuple[Result | None, bytes]:
    """Returns the lowest result of any pass, or `None` if another pass is to follow.

    It also returns the output that a testlib interactor has written.
    """
    state_file = test.feedback / STATE_FILE
    next_input = test.feedback / NEXT_PASS_FILE
    number, lowest = 1, ACCEPTED
    if state_file.exists():
        state = json.loads(state_file.read_bytes())
        state_file.unlink()
        number, lowest = state["passes"] + 1, Result(*state["lowest"])
        for name, text in state["score_files"].items():
            (test.feedback / name).write_bytes(text.encode(errors="surrogateescape"))

    result, output = ask(program, test, submitted)
    score_files = take_score_files(test.feedback)
    if not result.is_accepted:
        # Under the icpc protocol, a score of 0 may come with a request for another pass.
        if next_input.exists() and not score_files:
            raise JudgeError(f"the {program.name} wrote {NEXT_PASS_FILE} and rejected the output")
        next_input.unlink(missing_ok=True)
        return result, output
    if result.fraction <= lowest.fraction:
        lowest = result

    # A testlib interactor always runs all the passes, and its output is its next input.
    if program.protocol == "testlib" and number < max_passes:
        next_input.write_bytes(output)
        if number == 1:
            shutil.copyfile(test.input, test.feedback / FIRST_INPUT_FILE)
    if not next_input.exists():
        return lowest, output
    if number == max_passes:
        raise JudgeError(f"the {program.name} asks for more than {max_passes} passes")
    state = {"passes": number, "lowest": lowest, "score_files": score_files}
    state_file.write_text(json.dumps(state))
    return None, output


def with_first_input(test: Test) -> Test:
    """Returns the test with the input that a testlib interactor got in its first pass."""
    first_input = test.feedback / FIRST_INPUT_FILE
    return test._replace(input=first_input) if first_input.exists() else test


def wait_for_submission() -> None:
    """The wait is short, because some judges hide the end of its input until this process exits."""

    def give_up(*_: object) -> None:
        raise TimeoutError

    close_stdout()
    signal.signal(signal.SIGALRM, give_up)
    with suppress(TimeoutError):
        signal.alarm(MAX_WAIT_SECONDS)
        while sys.stdin.buffer.read(1 << 16):
            pass
        signal.alarm(0)
