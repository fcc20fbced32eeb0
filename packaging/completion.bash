# shellcheck shell=bash disable=SC2207
# Bash completion for cruller. The commands and options come from its --help.

_cruller() {
    local cruller=${COMP_WORDS[0]} word=${COMP_WORDS[COMP_CWORD]} choices='' i

    for ((i = 2; i < COMP_CWORD; i++)); do
        if [[ ${COMP_WORDS[1]} == @(sim|profile) && ${COMP_WORDS[i]} == -- ]]; then
            _command_offset $((i + 1))
            return
        fi
    done
    if ((COMP_CWORD == 1)); then
        choices=$("$cruller" --help 2> /dev/null | awk '/^  [a-z]/ { print $1 }')
    elif [[ $word == -* ]]; then
        choices="--help $("$cruller" "${COMP_WORDS[1]}" --help 2> /dev/null | sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p')"
    fi
    COMPREPLY=($(compgen -W "$choices" -- "$word"))
}

complete -o default -F _cruller cruller
