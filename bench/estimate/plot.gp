# Estimated against measured time, a panel for each of `cards`, from compare.sh's tables in `folder`.
set terminal svg size 440 * words(cards), 440 font "sans-serif,12" background "white"
set datafile separator ","
set multiplot layout 1, words(cards)
set logscale xy
set size square
set xrange [10:5000]
set yrange [10:5000]
set xlabel "measured, µs"
set ylabel "estimated, µs"
set key top left reverse Left
set samples 2
do for [card in cards] {
    set title card
    table = folder . "/" . card . ".csv"
    plot '+' using 1:(0.75 * $1):(1.25 * $1) with filledcurves fillcolor "#e8e8e8" title "within 25%", \
        table using 3:(strcol(2) eq "tuning" ? $4 : NaN) with points pointtype 6 pointsize 0.6 linecolor "#777777" title "tuning", \
        table using 3:(strcol(2) eq "held out" ? $4 : NaN) with points pointtype 7 pointsize 0.6 linecolor "#0b62a4" title "held out"
}
unset multiplot
