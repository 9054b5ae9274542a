# The ladder of the matrix product. Arithmetic limits it, so it is not drawn against a copy.
array BARS[8] = [ \
    "1-rows-on-x 'A thread an output, lanes down a column'", \
    "2-coalesced 'Rung 1: lanes along a row'", \
    "3-shared-tiles 'Rung 2: shared tiles'", \
    "4-register-tiles 'Rung 3: register tiles'", \
    "5-wide-loads 'Rung 4: wide loads'", \
    "model 'Rung 5: no conflicts'", \
    "fast 'Our best, which fetches ahead'", \
    "cublas 'NVIDIA’s cuBLAS library'"]
SIDE = 4096
of_cube(version) = sprintf("%s && $4 == %d && $6 == %d", of_version("multiply", version), SIDE, SIDE)
set print $RATES
do for [i = 1:|BARS|] {
    milliseconds = cell(LADDERS, of_cube(word(BARS[i], 1)), 7)
    if (milliseconds eq "") { exit error "no measurement for ".BARS[i] }
    print sprintf("%d,%f", i, 2.0 * SIDE * SIDE * SIDE / milliseconds / 1e9)
}
unset print
colour(version) = version eq "model" ? BLUE : version eq "cublas" ? GREY : 0x8fb3e3

eval canvas(56 + 21 * |BARS|)
set lmargin at screen 0.37
set tmargin 0.2
set xrange [0:*]
set offsets 0, 4, 0, 0
set yrange [|BARS| + 0.6:0.4]
set ytics scale 0
set grid xtics linestyle 100
set xlabel sprintf("TFLOP/s (%s, m = n = k = %d)", cell(LADDERS, of_entry("multiply"), 10), SIDE)
plot $RATES using ($2 / 2):1:($2 / 2):(0.36):(colour(word(BARS[$1], 1))):ytic(word(BARS[$1], 2)) \
        with boxxyerror linecolor rgb variable, \
    $RATES using 2:1:(sprintf("%.1f", $2)) with labels left offset 0.3, 0
