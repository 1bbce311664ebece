# shellcheck shell=bash
# What the stages of CI share.
set -euo pipefail
# shellcheck source=jobs/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../jobs/setup.sh"
cd "$root"

# Goes to an empty folder outside the checkout, which is removed at the end.
leave_checkout() {
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch"
}

# follow PAGE HEADING
# Runs the sh blocks under that heading of the manual, in this shell.
follow() {
  local commands fence='```'
  commands=$(sed -n "/^## $2\$/,/^## /p" "$root/$1" | sed -n "/^${fence}sh/,/^$fence/{/^$fence/!p}")
  [[ -n $commands ]] || { echo "$1 has no commands under \"$2\"." >&2 && return 1; }
  echo "$commands"
  eval "$commands"
}

# Uses the copy that is installed in $prefix as the manual says, and then checks its answers.
# shellcheck disable=SC2154  # The stage sets prefix.
try_installed() {
  allow_two_ranks
  follow docs/install.md "A first run"
  follow docs/extending.md "Building"
  LEAPFIELD_PREFIX=$prefix PYTHONDONTWRITEBYTECODE=1 /usr/bin/python3 -m pytest -q -p no:cacheprovider \
    --basetemp "$scratch/tests" "$root/tests/install"
}
