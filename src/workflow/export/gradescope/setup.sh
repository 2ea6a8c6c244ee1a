#!/usr/bin/env bash
# Gradescope runs this once, when it builds the autograder. Add any libraries that students may use.
set -euo pipefail

chmod +x "${AUTOGRADER_ROOT:-/autograder}/source/ojudge"
apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends @PACKAGES@
