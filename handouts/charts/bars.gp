# Draws the array BARS, from the top down. Each item is "entry version 'label'". The model answer
# stands out, and libraries stand back.
count = |BARS|
set print $SHARES
do for [i = 1:count] {
    share = cell(LADDERS, of_version(word(BARS[i], 1), word(BARS[i], 2)), 9)
    if (share eq "") { exit error "no measurement for ".BARS[i] }
    print sprintf("%d,%f", i, 100 * share)
}
unset print
colour(version) = version eq "model" ? BLUE : version eq "npp" || version eq "cublas" || version eq "cub" ? GREY : 0x8fb3e3

eval canvas(56 + 21 * count)
set lmargin at screen 0.37
set tmargin 0.2
set xrange [0:115]
set yrange [count + 0.6:0.4]
set xtics 0, 25, 100 format "%g%%"
set ytics scale 0
set grid xtics linestyle 100
plot $SHARES using ($2 / 2):1:($2 / 2):(0.36):(colour(word(BARS[$1], 2))):ytic(word(BARS[$1], 3)) \
        with boxxyerror linecolor rgb variable, \
    $SHARES using 2:1:(sprintf("%.0f%%", $2)) with labels left offset 0.3, 0
