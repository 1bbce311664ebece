#!/bin/bash
# Installs what is missing, builds everything and runs all tests. Arguments go to CMake.
set -euo pipefail
# shellcheck source=jobs/setup.sh
source "$(dirname "$0")/../jobs/setup.sh"

install_missing "${product_packages[@]}" "${test_packages[@]}"
build_targets all -DLEAPFIELD_TESTS=ON "$@"
ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure --no-tests=error
