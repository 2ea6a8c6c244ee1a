"""An output validator: `validate_output.py INPUT ANSWER FEEDBACK/ [OPTION...] < OUTPUT`.

`settings.json` says how the problem is judged. These options say what is special about one test.
Their values are percent-encoded, and any other argument is ignored.

    --credit=pass-fail         Write no score, and reject partial credit. This is the default.
    --credit=ignored           Write no score, and accept partial credit.
    --credit=multiplier        Write the fraction that was earned to score_multiplier.txt.
    --credit=points,N          Write that fraction of N points to score.txt.
    --credit=all-or-nothing,N  Write N to score.txt, and reject partial credit.
    --credit=unbounded         Write the checker's own points to score.txt.
    --scale=SCALE              What the checker's score means, as scores.py describes.
    --argument=TEXT            One more argument for the checker.
    --forbidden=TEXT           A text that the output must not contain.

A module is imported where it is used, because the folder has only those that the problem needs.
"""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from results import JudgeError, Result, Test

EXIT_ACCEPTED = 42
EXIT_REJECTED = 43
EXIT_JUDGE_ERROR = 1


def compare(comparison: dict[str, Any], test: Test, output: bytes) -> Result:
    kind = comparison["kind"]
    ignore_case = comparison.get("ignore_case", False)
    answer = test.answer.read_bytes()
    if kind == "queens-coverage":
        from queens_coverage import check_placement

        return check_placement(test.input.read_bytes(), output, answer)
    if kind in ("contains", "numbers"):
        from lenient import check_contains, check_numbers
        from tolerance import Tolerance

        if kind == "contains":
            return check_contains(output, answer, ignore_case)
        return check_numbers(output, answer, Tolerance(comparison["abs"], comparison["rel"]))

    import comparisons

    if ignore_case:
        output, answer = output.lower(), answer.lower()
    if kind == "float":
        from tolerance import Tolerance

        tolerance = Tolerance(comparison["abs"], comparison["rel"])
        return comparisons.compare_tokens(output, answer, tolerance.accepts)
    if kind == "tokens":
        return comparisons.compare_tokens(output, answer)
    if kind == "lines":
        return comparisons.compare_lines(output, answer)
    if kind == "unordered-lines":
        return comparisons.compare_unordered_lines(output, answer)
    if kind == "exact":
        return comparisons.compare_bytes(output, answer)
    raise JudgeError(f"there is no comparison `{kind}`")


def check_output(settings: dict[str, Any], test: Test, output: bytes) -> Result:
    """Judges a complete output, by the problem's comparison or by its checkers."""
    if settings["comparison"]:
        result = compare(settings["comparison"], test, output)
    else:
        from protocols import Program, ask_checkers

        result = ask_checkers([Program(**entry) for entry in settings["checkers"]], test, output)
    if result.is_accepted and test.forbidden:
        from lenient import check_forbidden

        forbidden = check_forbidden(output, test.forbidden)
        if not forbidden.is_accepted:
            return forbidden
    return result


def judge_in_passes(settings: dict[str, Any], test: Test, credit: str) -> Result | None:
    """Judges a test that is interactive or has several passes. `None` asks for another pass."""
    from passes import judge_pass, wait_for_submission, with_first_input
    from protocols import Program

    program = Program(**(settings["interactor"] or settings["checkers"][0]))
    submitted = b"" if program.is_interactor else sys.stdin.buffer.read()
    result, output = judge_pass(program, test, submitted, settings["passes"])
    if result is None:
        return None
    is_interaction_accepted = program.is_interactor and result.is_accepted
    # What a testlib interactor has written goes to the checker, if there is anything to check it by.
    has_check = settings["names_checker"] or test.answer.stat().st_size > 0
    if program.protocol == "testlib" and result.is_full() and has_check:
        result = check_output(settings, with_first_input(test), output)
    # If the submission crashes after such an interaction, the crash is its verdict.
    if is_interaction_accepted and not is_accepted(result, credit):
        wait_for_submission()
    return result


def is_accepted(result: Result, credit: str) -> bool:
    if credit.split(",")[0] in ("pass-fail", "all-or-nothing"):
        return result.is_full()
    return result.is_accepted


def write_score(result: Result, credit: str, feedback: Path) -> None:
    kind, _, test_points = credit.partition(",")
    if kind in ("pass-fail", "ignored"):
        return
    if kind == "multiplier" and result.points is None:
        (feedback / "score_multiplier.txt").write_text(f"{result.fraction!r}\n")
    elif kind in ("points", "unbounded") and result.points is not None:
        (feedback / "score.txt").write_text(f"{result.points!r}\n")
    elif kind in ("points", "all-or-nothing"):
        (feedback / "score.txt").write_text(f"{result.fraction * float(test_points)!r}\n")
    else:
        raise JudgeError(f"the checker's score does not fit the credit `{credit}`")


def write_message(feedback: Path, message: str) -> None:
    if message:
        with (feedback / "judgemessage.txt").open("ab") as file:
            file.write(message.rstrip().encode(errors="backslashreplace") + b"\n")


def judge(settings: dict[str, Any], test: Test, credit: str) -> int:
    result: Result | None
    if settings["interactor"] or settings["passes"] > 1:
        result = judge_in_passes(settings, test, credit)
    else:
        result = check_output(settings, test, sys.stdin.buffer.read())
    if result is None:
        return EXIT_ACCEPTED
    write_message(test.feedback, result.message)
    if result.is_accepted and not result.is_full() and not settings["gives_scores"]:
        raise JudgeError("partial credit was given, for which this package has no place")
    if not is_accepted(result, credit):
        return EXIT_REJECTED
    write_score(result, credit, test.feedback)
    return EXIT_ACCEPTED


def option_values(name: str) -> list[str]:
    prefix = f"--{name}="
    return [unquote(word[len(prefix) :]) for word in sys.argv[4:] if word.startswith(prefix)]


def main() -> int:
    settings = json.loads(Path(__file__).with_name("settings.json").read_bytes())
    test_input, answer, feedback = (Path(os.path.abspath(word)) for word in sys.argv[1:4])
    scale = [settings["scale"], *option_values("scale")][-1]
    credit = ["pass-fail", *option_values("credit")][-1]
    arguments, forbidden = option_values("argument"), option_values("forbidden")
    try:
        return judge(
            settings, Test(test_input, answer, feedback, scale, arguments, forbidden), credit
        )
    except JudgeError as error:
        write_message(feedback, str(error))
        sys.stderr.buffer.write(f"{error}\n".encode(errors="backslashreplace"))
        return EXIT_JUDGE_ERROR


if __name__ == "__main__":
    sys.exit(main())
