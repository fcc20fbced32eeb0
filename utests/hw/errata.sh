#!/bin/bash
# Each row of the table of errata is whole, and each check that it names exists.
cd "$(dirname "$0")/../.." || exit
source scripts/lib/common.sh

rows=0
while IFS=$'\t' read -r rule chips source outcome; do
    [[ $chips && $source ]] || fail "'$rule' lacks its chips or its source"
    case $outcome in
    'check '*)
        for check in $(grep -oE '[A-Za-z0-9_/.-]+:[A-Za-z0-9_]+' <<< "$outcome" || echo none:none); do
            grep -qsw -- "${check#*:}" "${check%:*}" || fail "'$rule' names $check, which does not exist"
        done
        ;;
    'immune: '?*) ;;
    *) fail "'$rule' has neither a check nor a reason" ;;
    esac
    rows=$((rows + 1))
done < <(grep '^[^#]' hw/errata.tsv)
((rows)) || fail "found no row"
echo "$rows rules are accounted for"
