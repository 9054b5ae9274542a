/* findings.js: leads from a finding to the view and the step that show it best. */
import {listingOf} from "./code.js";
import {blockName, blocksOf, isAccess, placeOf, recordings, snapshot, stepsOf, threadName} from "./data.js";
import {range} from "./dom.js";
import {goToRace} from "./order.js";
import {writerOf} from "./output.js";
import {costliest, go, goToStep, goToWarp, state, viewOf} from "./state.js";

/** @typedef {import("./data.js").Recording} Recording */

const OF_OUTPUT = ["wrong-output", "unwritten-output"];
const OF_CODE = ["spill", "register-goal", "local-memory"];
const OF_TIME = ["speed-at-risk", "slow", "small-blocks", "single-thread", "contended-atomics"];

/** @param {Recording} [recording] that of the smallest wrong case, unless given */
export function showOutput(recording) {
    const {mismatch} = snapshot.result;
    const shown = recording || (mismatch && recordings.find(next => next.name === mismatch.case));
    const store = shown && writerOf(shown), changes = {view: "output", cell: undefined};
    if (store)
        goToStep(store.step, {...changes, lane: store.lane});
    else if (shown)
        goToWarp(blocksOf(shown)[0], 0, changes);
    else
        go(changes);
}

/** @type {(finding: any, place: string) => void} */
function showCode(finding, place) {
    /** @type {any[]} */
    const kernels = snapshot.result.kernels;
    /* Several instances of a template have the line, so the name in the message decides first. */
    const merits = range(kernels.length).map(index =>
        4 * Number(finding.message.includes(kernels[index].name)) +
        2 * Number(listingOf(index).ptx.some(row => placeOf(row) === place)) +
        Number(kernels[index].stack_bytes > 0));
    const kernel = Math.max(0, merits.indexOf(Math.max(...merits)));
    /* The line with most local accesses, of which one in a loop counts for many. */
    const {ptx, sass} = listingOf(kernel), weights = new Map([[place, 0]]);
    const accesses = sass.length ? sass.filter(row => row.access && row.access.startsWith("local"))
                                 : ptx.filter(row => /\b(ld|st)\.local/.test(row.text));
    for (const row of accesses)
        weights.set(placeOf(row), (weights.get(placeOf(row)) || 0) + (row.in_loop ? 100 : 1));
    go({view: "code", kernel, place: [...weights].sort((a, b) => b[1] - a[1])[0][0]});
}

/** @type {(finding: any, place: string, recording: Recording) => boolean} */
function showStep(finding, place, recording) {
    const race = recording.races.findIndex(next =>
        next.finding === finding.id && next.place === place);
    if (race >= 0 && goToRace(recording, race))
        return true;
    const steps = stepsOf(recording).filter(step => step.place === place);
    const space = finding.id === "bank-conflict" ? "shared" : finding.id === "uncoalesced" &&
        "global";
    /* Of all the lanes that are at fault on the line, the one that the message speaks of. */
    const named = steps.filter(next => next.faulty).flatMap(next => next.touches()).find(touch =>
        (touch.isStray || touch.isJunk) && finding.message.startsWith(
            `thread ${threadName(touch.thread, touch.step.block.launch)} of block ` +
            `${blockName(touch.step.block)} ${touch.step.writes ? "wrote" : "read"} `));
    const step = (named && named.step) || steps.find(next => next.finding === finding.id) ||
                 (finding.severity === "error" && steps.find(next => next.faulty)) ||
                 costliest(steps.filter(next => !space || next.space === space)) || steps[0];
    if (!step)
        return false;
    const firstLane = 31 - Math.clz32(step.lanes & -step.lanes);
    const {lane = firstLane} =
        named || step.touches().find(touch => touch.isStray || touch.isJunk) || {};
    const isShown = finding.severity !== "error" || step.finding || step.faulty || !isAccess(step);
    goToStep(step, {view: viewOf(step), only: "", lane, undrawn: isShown ? undefined : finding});
    return true;
}

/** @param {any} finding */
export function showFinding(finding) {
    const place = placeOf(finding), own = recordings.find(next => next.name === finding.case);
    const searched = [...own ? [own] : [], ...recordings.filter(next => next.is_counted),
                      ...recordings];
    if (OF_OUTPUT.includes(finding.id) && (own ? own.actual : snapshot.result.mismatch))
        showOutput(own);
    else if (OF_TIME.includes(finding.id))
        go({view: "time", place});
    else if (OF_CODE.includes(finding.id))
        showCode(finding, place);
    else if (!searched.some(recording => showStep(finding, place, recording)))
        go(!state.block && finding.id === "bank-conflict" ? {place, view: "shared"}
                                                          : {place, undrawn: finding});
}

/** Opens on the thread of --trace, else the most urgent finding, else the costliest access. */
export function showStart() {
    const [first] = recordings, [finding] = snapshot.result.findings;
    const usual = recordings.find(recording => recording.is_counted) || first;
    const step = usual && costliest(stepsOf(usual));
    const asked = first && blocksOf(first).find(block =>
        String(block.index) === String(first.asked_block));
    if (asked && first.asked_thread) {
        const [x, y, z] = first.asked_thread, [width, height] = asked.launch.size;
        const thread = (z * height + y) * width + x;
        goToWarp(asked, thread >> 5, {lane: thread & 31});
        return;
    }
    if (step)
        goToStep(step, {view: viewOf(step)});
    else if (usual)
        goToWarp(blocksOf(usual)[0], 0);
    else
        go({view: snapshot.result.mismatch ? "output" : snapshot.worst_shared ? "shared"
                  : snapshot.result.kernels.length ? "time" : "global"});
    if (finding)
        showFinding(finding);
}
