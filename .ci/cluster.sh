#!/bin/bash
# A build as on a cluster: from a git URL, by Clang, against newer libraries in a folder of their own.
# It builds the last commit, not the working tree.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

install_missing "${product_packages[@]}" "${test_packages[@]}" git clang-19 libomp-19-dev
leave_checkout
# shellcheck disable=SC2034  # The manual's commands use it.
url=file://$root
prefix=$scratch/installed
libraries=$scratch/libraries
follow docs/install.md "Libraries from conda-forge"
follow docs/install.md "Clang"
# As a site's modules do. CMake then leaves that folder out of the program's search path, unless it is told.
export LIBRARY_PATH=$libraries/lib
follow docs/install.md "From source"

build=$scratch/leapfield/build
cmake -DLEAPFIELD_TESTS=ON "$build"
cmake --build "$build" --parallel "$(nproc)"
# Debian's srun cannot start this MPI. The manual and the installed copy have their turns elsewhere.
ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure --no-tests=error \
  --exclude-regex '^(cli_slurm|cli_manual|install_.*)$'

rm -rf leapfield
unset LIBRARY_PATH CMAKE_PREFIX_PATH
[[ $(env -i ldd "$prefix/bin/leapfield" | grep -cE "lib(mpi|hdf5)\.so.* => $libraries/") == 2 ]]
try_installed
