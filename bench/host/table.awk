# Makes a table of lines with: name, description, and for Intel and then Cruller host and GPU nanoseconds and peak KiB.
function duration(nanoseconds,    unit) {
    for (unit = 1; nanoseconds >= 999.5 && unit < 4; unit++)
        nanoseconds /= 1000
    return sprintf("%.3g %s", nanoseconds, units[unit])
}

function cost(host, gpu) {
    return duration(host) (gpu ? " + " duration(gpu) : "")
}

function row(what, intel, cruller, ratio) {
    printf "| %s | %s | %s | " (ratio < 100 ? "%.3g" : "%.0f") "x |\n", what, intel, cruller, ratio
    fflush()
}

BEGIN {
    FS = "\t"
    split("ns us ms s", units, " ")
    print "\n| What | Intel | Cruller | Gain |\n|---|--:|--:|--:|"
}

{ row($2, cost($3, $4), cost($6, $7), ($3 + $4) / ($6 + $7)) }

$1 == "start" { row("Peak memory by then", sprintf("%.1f MiB", $5 / 1024), sprintf("%.1f MiB", $8 / 1024), $5 / $8) }
