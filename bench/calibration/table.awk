# Makes a Markdown table of rows as micro.c prints them. A miss is more than `limit` percent off.
BEGIN {
    FS = "\t"
    print "| Quantity | Unit | Measured | Modelled | Error | Source |"
    print "|---|---|--:|--:|--:|---|"
}

{
    nearest = $5 < $3 ? $3 : $5 > $4 ? $4 : $5
    error = 100 * ($5 - nearest) / nearest
    is_miss = !(error >= -limit && error <= limit)
    printf "| %s | %s | %s | %.1f | %+.1f%%%s | %s |\n", $1, $2, $3 == $4 ? $3 : $3 " to " $4, $5, error,
        is_miss ? " (miss)" : "", $6
}
