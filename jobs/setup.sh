# shellcheck shell=bash disable=SC2034  # The lists are used by the scripts that source this one.
# What the quick start, the test command and CI share: Debian's packages, installing them, and building.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${LEAPFIELD_BUILD:-$root/build}

mapfile -t product_packages <"$root/cmake/debian_depends.txt"
product_packages+=(libeigen3-dev librandom123-dev libcli11-dev nlohmann-json3-dev)
test_packages=(libgtest-dev libgmock-dev librapidcheck-dev python3-pytest python3-h5py python3-numpy
  python3-scipy time zsh)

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

# Open MPI refuses root, and more ranks than cores, unless it is told otherwise.
allow_two_ranks() {
  export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
}
