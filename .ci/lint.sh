#!/bin/bash
# Format and lint.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

install_missing "${product_packages[@]}" "${test_packages[@]}" git clang-format-19 clang-tidy-19 libomp-19-dev \
  shellcheck python3-flake8 python3-mypy
cmake -S . -B "$build" -DLEAPFIELD_TESTS=ON

git ls-files -z '*.cpp' '*.hpp' | xargs -0 clang-format-19 --dry-run --Werror
git ls-files -z '*.sh' '*.bash' .ci/run | xargs -0 shellcheck
git ls-files -z '*.py' | xargs -0 -r /usr/bin/python3 -m flake8
git ls-files -z '*.py' ':!tests/' | xargs -0 -r /usr/bin/python3 -m mypy
git ls-files -z '*.cpp' | xargs -0 -n 1 -P "$(nproc)" clang-tidy-19 -p "$build" --quiet
