#!/bin/sh
# labcheck.sh: stands in for labcheck, so that a class is graded in milliseconds.
#
# The rubric is output (75), speed (15) and answers (10, never earned). A source file's first line
# is "// POINTS MODE ANSWER": its points for output, what happens to it, and its written answer.
# POINTS may be `header`, for those on the first line of util.h.
# Files in the test's folder set the scene:
#   gpu     there is a card, on which speed earns 12 and output one point less
#   stamp   the grader's version          worth   what output is worth
#   healed  the modes that fail do not    go      the mode `wait` may end
#   salted  each file has to record a student, as the mode `of-ID` does
# Each run adds "POINTS DEVICE" to the file `calls`.
scene=${0%/*}/..
stamp=1 worth=75
[ ! -e "$scene/stamp" ] || read -r stamp <"$scene/stamp"
[ ! -e "$scene/worth" ] || read -r worth <"$scene/worth"
salted=false
[ ! -e "$scene/salted" ] || salted=true

if [ "$1" = rubric ]; then
    printf '%s' '{"format": 1, "lab": "'"$2"'", "title": "Halo", "file": "halo.cu",
      "stems": {"lab3": "halo", "lab5": "banks"}, "total": '$((worth + 25))', "stamp": "'"$stamp$worth"'", "checks": [
        {"id": "output", "title": "Output", "max_score": '"$worth"'},
        {"id": "speed", "title": "Speed", "max_score": 15},
        {"id": "answers", "title": "Answers", "max_score": 10}],
      "expects_student": '$salted',
      "questions": [{"id": "Q1", "text": "How many?", "written": false},
        {"id": "Q5", "text": "Why?", "written": true}]}'
    exit
fi

[ "$1" != doctor ] || exec test -e "$scene/gpu"

lab=$1
while [ $# -gt 1 ]; do
    case $1 in
    --seed) seed=$2 ;;
    --device) device=$2 ;;
    --json) out=$2 ;;
    --require-sandbox) confined=yes ;;
    esac
    shift
done
[ "$confined" ] || exit 2
read -r _ points mode answer <"$1"
[ "$points" != header ] || read -r _ points <"${1%/*}/util.h"
echo "$points $device" >>"$scene/calls"
[ ! -e "$scene/healed" ] || mode=ok

reason='' output=partial speed=pending speed_points=0 blocked=false card=simulator
header=halo student='' numeric='' findings='' timings='' print=$points
case $mode in
wait)
    echo $$ >"$scene/waiting"
    until [ -e "$scene/go" ] || [ ! -e "$0" ]; do sleep 0.05; done
    ;;
die) kill -9 $$ ;;
garbage) echo '{"format": 1, "score": 8' >"$out" && exit ;;
unsupported) reason='wgmma is not supported' output=not-graded points=0 ;;
unclear) numeric='{"id": "Q1", "status": "unclear", "points": 10, "text": "4 or 5"},' ;;
of-*)
    student=${mode#of-}
    numeric='{"id": "Q1", "status": "wrong", "points": 10, "text": "4", "question": "How many?"},'
    ;;
broken | foreign)
    blocked=true print=''
    [ "$mode" = broken ] || header=other
    findings='{"id": "compile-error", "severity": "error", "line": 1, "message": "no <xss> here"}'
    ;;
headless) findings='{"id": "compile-error", "severity": "error", "message": "util.h: No such file"}' ;;
race)
    blocked=true
    findings='{"id": "race-shared", "severity": "error", "line": 1, "message": "Two threads."}'
    ;;
esac
[ "$points" != "$worth" ] || output=passed

if [ "$device" != sim ] && [ -e "$scene/gpu" ]; then
    card='Test Card' speed=failed
    if [ $blocked = false ]; then
        speed=partial speed_points=12
        timings='{"check": "speed", "milliseconds": 2, "copy_milliseconds": 1,
            "share": 0.'"$points"', "target_share": 0.9}'
        points=$((points - 1))
    fi
    blocked=false
elif [ "$device" = gpu ]; then
    reason='The GPU cannot be used'
fi

pending=0 status=graded
[ $speed != pending ] || pending=15
[ $output != not-graded ] || pending=$((pending + worth))
[ -z "$reason" ] || status=not-graded
printf '%s' '{"format": 1, "lab": "'"$lab"'", "status": "'$status'", "title": "Halo",
  "not_graded_reason": "'"$reason"'", "seed": "'"$seed"'", "device": "'"$card"'",
  "student": "'"$student"'",
  "toolkit": "13.0", "fingerprint": "'"$print"'", "source": "// source '"$print"'\n#include \"'$header'.h\"\n",
  "score": '$((points + speed_points))', "max_score": '$((worth + 25 - pending))',
  "pending": '$pending', "findings": ['"$findings"'], "timings": ['"$timings"'],
  "answers": ['"$numeric"'{"id": "Q5", "status": "written", "is_written": true, "text": "'"$answer"'"}],
  "checks": [
    {"id": "output", "title": "Output", "score": '"$points"', "max_score": '"$worth"',
     "status": "'$output'"},
    {"id": "speed", "title": "Speed", "score": '$speed_points', "max_score": 15,
     "status": "'$speed'", "is_speed": true, "blocked": '$blocked'},
    {"id": "answers", "title": "Answers", "score": 0, "max_score": 10, "status": "failed"}]}' \
    >"$out"
[ -z "$reason" ] || exit 3
