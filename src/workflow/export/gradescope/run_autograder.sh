#!/usr/bin/env bash
# Gradescope runs this for each submission. Only the staff can see what it prints.
root=${AUTOGRADER_ROOT:-/autograder}
export HOME=${HOME:-/root}
export OJUDGE_CACHE=${OJUDGE_CACHE:-$root/cache}

# ojudge replaces this result. It stays only if ojudge cannot start, or is stopped.
mkdir -p "$root/results"
cat >"$root/results/results.json" <<'END'
{
  "output": "The autograder did not finish, so there is no score yet. Please tell your teacher.",
  "output_format": "text",
  "stdout_visibility": "hidden",
  "tests": [{"name": "Autograder", "status": "failed", "visibility": "visible"}]
}
END

# One program runs at a time, because a container has little memory and a part of one core.
"$root/source/ojudge" autograde "$root" --sandbox auto --jobs 1@FLAGS@

# Whatever happened, results.json describes it.
exit 0
