#!/bin/bash
# Installs what is missing, builds leapfield, makes an ensemble on two ranks and prints its observables.
set -euo pipefail
# shellcheck source=jobs/setup.sh
source "$(dirname "$0")/setup.sh"

install_missing "${product_packages[@]}"
build_targets leapfield

cd "$root"
allow_two_ranks
mpirun -n 2 "$build/leapfield" run input/quickstart.toml
"$build/leapfield" measure runs/quickstart
