# shellcheck shell=bash disable=SC2034  # The lists are used by the scripts that source this one.
# What the quick start, the test command and CI share: Debian's packages, installing them, and building.

product_packages=(g++ cmake make pkg-config libopenmpi-dev openmpi-bin libhdf5-openmpi-dev libfftw3-dev libeigen3-dev
  libhwy-dev librandom123-dev libtomlplusplus-dev libcli11-dev libfmt-dev nlohmann-json3-dev libxxhash-dev zlib1g-dev
  gnuplot-nox)
test_packages=(libgtest-dev libgmock-dev librapidcheck-dev python3-pytest python3-h5py python3-numpy
  python3-scipy)
# Slurm's packages start services, so only CI installs them.
ci_packages=(slurmctld slurmd slurm-client munge libpmix-dev clang-format-19 clang-tidy-19 libomp-19-dev shellcheck
  python3-flake8 python3-mypy git chromium)

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${LEAPFIELD_BUILD:-$root/build}

# install_missing PACKAGE...
install_missing() {
  if ! grep -qs '^ID.*=.*debian' /etc/os-release; then
    echo "This is not Debian, so nothing is installed. If CMake misses something, these are Debian's names: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package; do
    [[ $package == gnuplot-nox ]] && command -v gnuplot >/dev/null && continue
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  if ! "${as_root[@]}" apt-get update ||
    ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"; then
    echo "Have these installed, and run this again: apt-get install ${missing[*]}" >&2
    return 1
  fi
}

# build_targets TARGET [CMAKE_OPTION...]
build_targets() {
  cmake -S "$root" -B "$build" "${@:2}"
  cmake --build "$build" --parallel "$(nproc)" --target "$1"
}
