# For scripts/forms. Reads the attested forms, Intel's recording, and ours without repeats.
FNR == 1 { file++ }

file == 1 && /^[^# ]/ { source = $0 }
file == 1 && sub(/^ +/, "") { source_of["^(" $0 ")$"] = source }
file == 1 { next }

{ form = substr($0, length($1) + 2) }
file == 2 { intel_runs[$0]; intel_knows[form] }
file == 3 {
    chips[form] = chips[form] " " $1
    if (!($0 in intel_runs))
        lacks_chip[form]
}

function attester(form,    pattern) {
    for (pattern in source_of)
        if (form ~ pattern)
            return source_of[pattern]
    return ""
}

function print_row(kind) {
    printf "%-8s %7d %10d %11d %9d %5d\n", kind, count[kind, "ours"], count[kind, "same"], count[kind, "other"],
        count[kind, "attested"], count[kind, "left"]
}

END {
    for (form in chips) {
        source = form in intel_knows ? "" : attester(form)
        verdict = !(form in lacks_chip) ? "same" : form in intel_knows ? "other" : source ? "attested" : "left"
        split(form, words)
        count[words[1], verdict]++
        count[words[1], "ours"]++
        count["all", verdict]++
        count["all", "ours"]++
        if (verdict == "left" || (all && source))
            print form " (" substr(chips[form], 2) ")" (source ? ": " source : "") | "sort"
    }
    close("sort")
    printf "\n%-8s %7s %10s %11s %9s %5s\n", "", "Cruller", "same chips", "other chips", "attested", "left"
    rows = split("types region control message command state all", kinds)
    for (i = 1; i <= rows; i++)
        print_row(kinds[i])
}
