#compdef leapfield
# Completion for zsh. The program itself says what may follow, so this file knows no command and no key.

local -a answer candidates
answer=("${(@f)$(${~${(Q)words[1]}} --complete "${words[1,CURRENT-1]} $PREFIX" 2>/dev/null && echo end)}")
compset -P '*='
candidates=("$PREFIX"${^"${(@)answer[2,-2]}"})
compadd -S '' -- ${(M)candidates:#*=}
compadd -- ${candidates:#*=}
(( compstate[nmatches] > 0 )) || { [[ $answer[1] != words ]] && _files }
