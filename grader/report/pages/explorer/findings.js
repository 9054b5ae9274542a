/* findings.js: leads from a finding to the view and the step that show it best. */
import {listingOf} from "./code.js";
import {blocksOf, placeOf, recordings, snapshot, stepsOf} from "./data.js";
import {range} from "./dom.js";
import {goToRace} from "./order.js";
import {writerOf} from "./output.js";
import {costliest, go, goToStep, goToWarp, state, viewOf} from "./state.js";

/** @typedef {import("./data.js").Recording} Recording */

const OF_OUTPUT = ["wrong-output", "unwritten-output"];
const OF_CODE = ["spill", "register-goal", "local-memory"];
const OF_TIME = ["speed-at-risk", "slow", "small-blocks"];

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
    const spills = listingOf(kernel).sass.filter(row => row.spill).map(placeOf);
    /** @type {(line: string) => number} */
    const spillsOn = line => spills.filter(other => other === line).length;
    const [worst = place] = [...new Set(spills)].sort((a, b) => spillsOn(b) - spillsOn(a));
    go({view: "code", kernel, place: worst});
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
    const step = steps.find(next => next.finding === finding.id) ||
                 (finding.severity === "error" && steps.find(next => next.faulty)) ||
                 costliest(steps.filter(next => !space || next.space === space)) || steps[0];
    if (!step)
        return false;
    const firstLane = 31 - Math.clz32(step.lanes & -step.lanes);
    const {lane = firstLane} = step.touches().find(touch => touch.isStray || touch.isJunk) || {};
    const isShown = finding.severity !== "error" || step.finding || step.faulty;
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
