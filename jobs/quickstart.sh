#!/bin/bash
# Installs what is missing, builds leapfield, makes an ensemble on two ranks and prints its observables.
set -euo pipefail
# shellcheck source=jobs/setup.sh
source "$(dirname "$0")/setup.sh"

install_missing "${product_packages[@]}"
build_targets leapfield

cd "$root"
# Open MPI refuses root, and more ranks than cores, unless it is told otherwise.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
mpirun -n 2 "$build/leapfield" run input/quickstart.toml
"$build/leapfield" measure runs/quickstart
