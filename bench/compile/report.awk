# Summarises the measurements of bench/compile/run. In each line Cruller's figures come before Intel's:
#   program NAME  WALL CPU KIB  WALL CPU KIB
#   kernel PROGRAM NAME  WIDTH INSTRUCTIONS  WIDTH INSTRUCTIONS

BEGIN {
    WORST_SHOWN = 10
    printf "\n%-22s %10s %10s %8s %12s %10s\n", "program", "cruller ms", "ocloc ms", "ratio", "cruller MiB", "ocloc MiB"
}

$1 == "program" {
    printf "%-22s %10.1f %10.1f %7.1fx %12.1f %10.1f\n", $2, $3 * 1000, $6 * 1000, $6 / $3, $5 / 1024, $8 / 1024
}

$2 == "gemm" || $2 == "hashcat" {
    if ($1 == "program")
        others = others sprintf("%s: wall time %.1f, CPU time %.1f, peak memory %.2f\n", $2, $6 / $3, $7 / $4, $5 / $8)
    next
}

$1 == "program" {
    programs++
    log_wall += log($6 / $3)
    log_cpu += log($7 / $4)
    log_memory += log($5 / $8)
    most_memory = $5 / $8 > most_memory ? $5 / $8 : most_memory
    if (!slowest || $6 / $3 < least_wall) {
        slowest = $2
        least_wall = $6 / $3
    }
}

$1 == "kernel" {
    kernels++
    ours += $5 / $4
    intels += $7 / $6
    ratio[kernels] = ($5 / $4) / ($7 / $6)
    log_instructions += log(ratio[kernels])
    row[kernels] = sprintf("%-52s %7d SIMD%-2d %7d SIMD%-2d %6.2f", $2 "/" $3, $5, $4, $7, $6, ratio[kernels])
}

function take_worst(    k, worst) {
    for (k in ratio)
        if (!worst || ratio[k] > ratio[worst])
            worst = k
    delete ratio[worst]
    return row[worst]
}

END {
    printf "\n%s", others
    if (!programs)
        exit

    printf "\n%-52s %14s %14s %6s\n", "worst kernels, by instructions per work-item", "cruller", "IGC", "ratio"
    for (shown = 0; shown < WORST_SHOWN && shown < kernels; shown++)
        print take_worst()

    printf "\n%d programs of darktable, %d kernels; geometric means\n", programs, kernels
    printf "wall time, ocloc / cruller:                %5.2f (lowest: %s, %.1f)\n", exp(log_wall / programs), slowest, least_wall
    printf "CPU time, ocloc / cruller:                 %5.2f\n", exp(log_cpu / programs)
    printf "peak memory, cruller / ocloc:              %5.2f (highest: %.2f)\n", exp(log_memory / programs), most_memory
    if (kernels)
        printf "instructions per work-item, cruller / IGC: %5.2f (of the totals: %.2f)\n", exp(log_instructions / kernels), ours / intels
}
