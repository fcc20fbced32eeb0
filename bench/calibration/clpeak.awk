# Turns clpeak's output into rows as micro.c prints them. The figures are those published with clpeak 1.1.2 for
# the UHD 620 at 1150 MHz, for vectors of 1, 2, 4, 8 and 16.
BEGIN {
    OFS = "\t"
    published["Global memory bandwidth (GBPS)"] = "27.14 28.12 29.73 29.09 26.09"
    published["Single-precision compute (GFLOPS)"] = "436.49 436.33 435.70 434.78 428.94"
    published["Half-precision compute (GFLOPS)"] = "738.24 737.71 733.78 726.11 716.82"
    published["Double-precision compute (GFLOPS)"] = "109.50 109.38 109.01 108.46 107.54"
    published["Integer compute (GIOPS)"] = "145.81 145.74 145.74 145.92 139.77"
}

/^    [A-Z]/ {
    title = substr($0, 5)
    count = title in published ? split(published[title], figures, " ") : 0
    unit = $NF == "(GBPS)" ? "GB/s" : substr($NF, 2, length($NF) - 2)
    width = 0
}

$2 == ":" && NF == 3 && ++width <= count {
    print (unit == "GB/s" ? "bandwidth, " : "compute, ") $1, unit, figures[width], figures[width], $3, "clpeak"
    rows++
}

END { exit rows != 25 }
