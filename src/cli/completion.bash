# shellcheck shell=bash
# Completion for bash. The program itself says what may follow, so this file knows no command and no key.

_leapfield() {
  local answer ending
  mapfile -t answer < <("${1/#\~\//$HOME/}" --complete "${COMP_LINE:0:COMP_POINT}" 2>/dev/null)
  COMPREPLY=()
  for ending in "${answer[@]:1}"; do
    COMPREPLY+=("$2$ending")
    [[ $ending != *= ]] || compopt -o nospace
  done
  [[ ${answer[0]-} == words ]] || compopt -o default
}

complete -F _leapfield leapfield
