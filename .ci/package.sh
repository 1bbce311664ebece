#!/bin/bash
# Makes the Debian package, installs it on this machine, uses it, and removes it.
# shellcheck source=.ci/common.sh
source "$(dirname "$0")/common.sh"

install_missing "${product_packages[@]}" "${test_packages[@]}" dpkg-dev file sudo bash-completion
follow docs/install.md "A Debian package"

leave_checkout
trap 'rm -rf "$scratch"; sudo dpkg --purge leapfield' EXIT
prefix=/usr
try_installed

# Both shells find the completion unasked.
bash -c 'source /usr/share/bash-completion/bash_completion; __load_completion leapfield; complete -p leapfield'
zsh -fc 'autoload compinit; compinit -u -D; [[ $_comps[leapfield] == _leapfield ]]'
