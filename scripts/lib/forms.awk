# For scripts/forms. Reads the attested forms, the table of evidence, and recordings: `cruller`, and those of
# shipped drivers, whose names end in their letters.
BEGIN {
    class_count = split("gen8 gen9 atom gen11 chv hsw ivb", classes)
    sibling["gen9"] = "atom"
    sibling["atom"] = "gen9"
    sibling["gen8"] = "chv"
    sibling["chv"] = "gen8"
}

function base_name(path) {
    sub(/.*\//, "", path)
    return path
}

/^#/ || /^$/ { next }

FILENAME ~ /attested\.txt$/ {
    if (sub(/^ +/, "")) {
        patterns[++pattern_count] = "^(" $0 ")$"
        pattern_classes[pattern_count] = source_classes
    } else {
        source_classes = " " substr($0, 1, index($0, ":") - 1) " "
    }
    next
}

FILENAME ~ /evidence\.tsv$/ {
    split($0, cells, "\t")
    for (i = 1; i <= class_count; i++)
        for (j = 1; j <= length(cells[i + 1]); j++)
            seen[cells[1], classes[i], substr(cells[i + 1], j, 1)]
    listed[cells[1]]
    next
}

$2 == "column" {
    class_of[$1] = classes[$3]
    next
}

{ form = substr($0, length($1) + 2) }
FILENAME ~ /\.[IMB]$/ {
    seen[form, class_of[$1], substr(FILENAME, length(FILENAME))]

    # Other drivers leave stray values in headers and state, so of those only ours are kept.
    if ($2 ~ /^(types|region|control|message)$/)
        listed[form]
}
base_name(FILENAME) == "cruller" {
    ours[form, class_of[$1]]
    listed[form]
}

function drivers_of(form, class,    letters, i) {
    for (i = 1; i <= 3; i++)
        if ((form, class, substr("IMB", i, 1)) in seen)
            letters = letters substr("IMB", i, 1)
    return letters
}

function is_attested(form, class,    i) {
    for (i = 1; i <= pattern_count; i++)
        if (index(pattern_classes[i], " " class " ") && form ~ patterns[i])
            return 1
    return 0
}

# The Atoms are of the same generation as their Core siblings, but have rules of their own for 64-bit operands, products and commands.
function is_alike_on_siblings(form) {
    return form !~ /8-byte|64 bits| (u?q|df)( |$)|^(types|control) (mul|mach) |^(command|state register) /
}

function verdict_on(form, class,    drivers) {
    drivers = drivers_of(form, class)
    if (class in sibling && is_alike_on_siblings(form))
        drivers = drivers drivers_of(form, sibling[class])
    if (drivers)
        return drivers ~ /I/ ? "intel" : "others"
    return is_attested(form, class) ? "attested" : "left"
}

function write_row(form,    row, i) {
    for (i = 1; i <= class_count; i++)
        row = row "\t" (drivers_of(form, classes[i]) ? drivers_of(form, classes[i]) : "-")
    if (row ~ /[IMB]/)
        print form row | "LC_ALL=C sort >> " table
}

function judge(form,    i, verdict, lacking) {
    for (i = 1; i <= class_count; i++) {
        if (!((form, classes[i]) in ours))
            continue
        verdict = verdict_on(form, classes[i])
        count[classes[i], verdict]++
        count[classes[i], "ours"]++
        if (verdict == "left" || (all && verdict == "attested"))
            lacking = lacking " " classes[i] (verdict == "left" ? "" : " attested")
        failed = failed || verdict == "left"
    }
    if (lacking)
        print form " (" substr(lacking, 2) ")" | "sort"
}

END {
    for (form in listed) {
        judge(form)
        if (table)
            write_row(form)
    }
    close("sort")
    printf "\n%-6s %7s %7s %15s %9s %5s\n", "", "Cruller", "Intel's", "Mesa or Beignet", "Attested", "Left"
    for (i = 1; i <= class_count; i++)
        printf "%-6s %7d %7d %15d %9d %5d\n", classes[i], count[classes[i], "ours"], count[classes[i], "intel"],
            count[classes[i], "others"], count[classes[i], "attested"], count[classes[i], "left"]
    exit failed
}
