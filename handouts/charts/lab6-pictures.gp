# Two photographs, each beside the share of its pixels that falls in each bin.
array NAMES[2] = ["camera", "coffee"]
eval canvas(130)
set datafile separator whitespace
set palette grey
unset colorbox
set multiplot
do for [i = 1:2] {
    file = "datasets/".NAMES[i].".pgm"
    sides = system("sed -n '2{p;q}' ".file)
    width = int(word(sides, 1))
    height = int(word(sides, 2))
    pixels = sprintf("< tail -c %d %s", width * height, file)
    left = 0.49 * (i - 1)
    right = left + 0.15 * width / height

    set margins screen left, screen right, screen 0.19, screen 0.95
    unset border
    unset tics
    set autoscale fix
    set autoscale xy
    plot pixels binary array=(width, height) format="%uchar" flipy with image

    set margins screen right + 0.05, screen right + 0.25, screen 0.19, screen 0.95
    set border 3 linecolor rgb GREY
    set xtics (0, 128, 255) nomirror scale 0.5 offset 0, 0.3
    set ytics 1 format "%g%%" nomirror scale 0.5 offset 0.6, 0
    set xrange [0:255]
    set yrange [0:3.2]
    plot pixels." | od -An -v -tu1 -w1" using 1:(100.0 / (width * height)) smooth frequency \
        with filledcurves x1 linecolor rgb BLUE
}
unset multiplot
