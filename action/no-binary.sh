#!/usr/bin/env bash
# Posts the failing Check Run when there is no binary to do it, so that an
# earlier success on the same commit does not stand.
set -euo pipefail

json() {
  local text=${1//\\/\\\\}
  printf '"%s"' "${text//\"/\\\"}"
}

output="{\"title\":\"Checkpoint could not do its job\",\"summary\":$(json "${INPUT_ERROR:-It could not be installed; see the log.}")}"
# The token goes in on standard input, to stay out of the list of processes.
curl --fail --silent --show-error --max-time 60 --output /dev/null --header @- --header 'Content-Type: application/json' \
  --data "{\"name\":$(json "$INPUT_CHECK_NAME"),\"head_sha\":$(json "$HEAD_SHA"),\"conclusion\":\"failure\",\"output\":$output}" \
  "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/check-runs" <<<"Authorization: Bearer $GITHUB_TOKEN" ||
  echo "No Check Run was posted; this job carries the failure."
