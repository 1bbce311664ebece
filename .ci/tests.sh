#!/bin/bash
# The README's two commands, with warnings as errors, a real Slurm and a browser for the report.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

# Slurm's packages start services, so tests/run.sh leaves them out.
install_missing slurmctld slurmd slurm-client munge libpmix-dev chromium
LEAPFIELD_NEEDS_SLURM=1 tests/run.sh -DLEAPFIELD_WERROR=ON
jobs/quickstart.sh
