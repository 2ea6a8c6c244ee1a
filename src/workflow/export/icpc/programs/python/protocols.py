"""Runs one of the problem's own checkers or its interactor, in the protocol that it follows."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import testlib_replies
from results import ACCEPTED, JudgeError, Result, Test, printable_lines, rejected
from scores import (
    MULTIPLIER_FILE,
    SCORE_FILE,
    parse_score,
    read_score_files,
    read_text,
    take_score_files,
)

# BAPCtools builds in a folder of links to the sources, and `__file__` would follow those links.
FOLDER = Path(sys.argv[0]).absolute().parent
NEXT_PASS_FILE = "nextpass.in"
OUTPUT_FILE = "output"
REPORT_FILE = "report"
# The hooks write to this file in `HOME` when a program ends with an uncaught exception.
CRASH_REPORT_FILE = ".ojudge-crash"
# This much of the start of stderr is read, and as much of its end.
KEPT_STDERR_BYTES = 4096
# CMS replaces these keys by translated messages.
CMS_MESSAGES = {
    "translate:success": "",
    "translate:wrong": "the output is not correct",
    "translate:partial": "the output is partly correct",
}


class Program(NamedTuple):
    # The script `NAME.sh` starts the program.
    name: str
    protocol: str
    is_interactor: bool
    # Whether it is built with a `testlib.h` that can write its result to a file.
    writes_report: bool
    # Whether it may close its stdout in order to show the submission the end of its input.
    closes_stdout: bool


class Run(NamedTuple):
    code: int
    stderr: bytes
    crash_report: list[str]
    # The program's working folder.
    folder: Path


def ask_checkers(checkers: list[Program], test: Test, output: bytes) -> Result:
    """Every checker must accept the output."""
    result = ACCEPTED
    for checker in checkers:
        earlier_points = result.points
        result, _ = ask(checker, test, output)
        take_score_files(test.feedback)
        if (test.feedback / NEXT_PASS_FILE).exists():
            raise JudgeError("the checker asks for another pass, but the problem has only one")
        if not result.is_full():
            break
        if earlier_points is not None:
            result = result._replace(points=earlier_points)
    return result


def ask(program: Program, test: Test, output: bytes) -> tuple[Result, bytes]:
    """Returns a program's result, and the output that a testlib interactor has written."""
    earlier_scores = set(read_score_files(test.feedback))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).absolute()
        (folder / OUTPUT_FILE).write_bytes(output)
        run = start_and_wait(program, test, folder)
        try:
            if run.code < 0:
                raise JudgeError(f"was ended by signal {-run.code}")
            if "thread" in run.crash_report:
                raise JudgeError("crashed in one of its threads")
            if program.protocol == "testlib":
                result = read_testlib(run, test, None if program.is_interactor else output)
            elif program.protocol == "cms":
                result = read_cms(run)
            else:
                sys.stderr.buffer.write(run.stderr)
                result = read_icpc(run.code, test, earlier_scores)
        except JudgeError as error:
            report = folder / REPORT_FILE
            last_words = read_text(report) if report.is_file() else printable_lines(run.stderr)
            raise JudgeError(f"the {program.name} {error}\n{last_words}") from None
        return result, (folder / OUTPUT_FILE).read_bytes() if program.is_interactor else b""


def start_and_wait(program: Program, test: Test, folder: Path) -> Run:
    output = folder / OUTPUT_FILE
    arguments: list[str | Path]
    if program.protocol == "icpc":
        arguments = [test.input, test.answer, f"{test.feedback}/"]
    elif program.protocol == "cms":
        arguments = [test.input, test.answer, output]
    else:
        arguments = [test.input, output, test.answer]
    if program.writes_report:
        arguments += [folder / REPORT_FILE, "-appes"]
    # testlib refuses to start an interactor that has `--testset` or `--group` after its files.
    if program.protocol != "testlib" or not program.is_interactor:
        arguments += test.arguments

    with ExitStack() as files:
        stdin = stdout = None
        if not program.is_interactor:
            stdin = files.enter_context(open(output if program.protocol == "icpc" else os.devnull))
            stdout = files.enter_context((folder / "stdout").open("wb"))
        process = subprocess.Popen(
            ["/bin/sh", FOLDER / f"{program.name}.sh", *arguments],
            stdin=stdin,
            stdout=stdout,
            stderr=files.enter_context((folder / "stderr").open("wb")),
            cwd=folder,
            env=environment_with_hooks(folder),
            # An interactor must not be ended by SIGPIPE if the submission has exited.
            restore_signals=not program.is_interactor,
        )
    # Otherwise stdout stays open until this process exits, so that a submission cannot crash at
    # the end of its input before the judging system has heard that it was rejected.
    if program.closes_stdout:
        close_stdout()
    code = process.wait()

    stderr = (folder / "stderr").read_bytes()
    if len(stderr) > 2 * KEPT_STDERR_BYTES:
        stderr = stderr[:KEPT_STDERR_BYTES] + b"\n" + stderr[-KEPT_STDERR_BYTES:]
    crash_file = folder / CRASH_REPORT_FILE
    return Run(code, stderr, read_text(crash_file).split() if crash_file.exists() else [], folder)


def close_stdout() -> None:
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), sys.stdout.fileno())


def environment_with_hooks(home: Path) -> dict[str, str]:
    """Makes an uncaught exception show, whose exit code could otherwise mean a wrong answer."""
    environment = dict(os.environ, HOME=str(home), GOTRACEBACK="crash")
    if (FOLDER / "sitecustomize.py").exists():
        node_hook = str(FOLDER / "hook.cjs").replace("\\", "\\\\").replace('"', '\\"')
        environment.update(PYTHONPATH=str(FOLDER), NODE_OPTIONS=f'--require "{node_hook}"')
        environment.update(RUBYLIB=str(FOLDER), RUBYOPT="-rojudge_hook")
    return environment


def read_testlib(run: Run, test: Test, output: bytes | None) -> Result:
    report = run.folder / REPORT_FILE
    reply = testlib_replies.read_report(read_text(report), run.stderr) if report.exists() else None
    reply = reply or testlib_replies.read_stderr(run.code, run.stderr, output)
    return testlib_replies.interpret(run.code, reply, bool(run.crash_report), test.scale)


def read_cms(run: Run) -> Result:
    if run.code != 0:
        raise JudgeError(f"exited with code {run.code}")
    message = printable_lines(run.stderr).strip()
    message = next((text for key, text in CMS_MESSAGES.items() if message.startswith(key)), message)
    fraction = parse_score(read_text(run.folder / "stdout"), "fraction").fraction
    return Result(fraction > 0, message, fraction)


def read_icpc(code: int, test: Test, earlier_scores: set[str]) -> Result:
    """The program has left its own messages in the feedback folder."""
    kind, *details = test.scale.split(",")
    scores = {} if kind == "unscored" else read_score_files(test.feedback)
    if code == 43:
        # A rejection need not remove the score that an earlier pass gave.
        if set(scores) - earlier_scores and (kind != "open" or "strict" in details):
            raise JudgeError("wrote a score for an output that it rejected")
        return rejected("")
    if code != 42:
        raise JudgeError(f"exited with code {code}")
    # Except on the scale `fraction`, only the score after the last pass counts.
    if kind != "fraction" and (test.feedback / NEXT_PASS_FILE).exists():
        return ACCEPTED
    if kind != "fraction" and any(len(text.split()) > 1 for text in scores.values()):
        raise JudgeError("wrote more than one number as the score")
    if SCORE_FILE not in scores and "required" in details:
        raise JudgeError(f"accepted the output, but wrote no {SCORE_FILE}")
    if len(scores) > 1:
        raise JudgeError(f"wrote both {SCORE_FILE} and {MULTIPLIER_FILE}")
    if SCORE_FILE in scores:
        result = parse_score(scores[SCORE_FILE], test.scale)
    elif MULTIPLIER_FILE in scores:
        result = parse_score(scores[MULTIPLIER_FILE], kind if kind == "forbidden" else "fraction")
    else:
        result = ACCEPTED
    return rejected("") if kind == "fraction" and result.fraction == 0 else result
