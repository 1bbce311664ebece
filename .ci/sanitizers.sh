#!/bin/bash
# The tests under the address and undefined-behaviour sanitizers, with the standard library's own checks.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

install_missing clang-19 libomp-19-dev libclang-rt-19-dev llvm-19
flags=(-O1 -gline-tables-only -fno-omit-frame-pointer "-fsanitize=address,undefined" -fno-sanitize-recover=all
  -D_GLIBCXX_ASSERTIONS)

# A finding has a status that no test expects. Open MPI frees little, from plug-ins that it has unloaded by
# the time that leaks are listed, so those cannot be told from ours.
export ASAN_OPTIONS=exitcode=99:detect_leaks=0 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
CC=clang-19 CXX=clang++-19 LEAPFIELD_BUILD=$build-sanitizers \
  tests/run.sh -DCMAKE_BUILD_TYPE=Sanitized -DCMAKE_CXX_FLAGS="${flags[*]}"
