/* state.js: what the user has chosen. Every change goes through go(), which draws the page anew. */
import {isAccess} from "./data.js";

/** @typedef {import("./data.js").Step} Step */
/** @typedef {import("./data.js").Block} Block */

/**
 * @typedef {object} State
 * @property {string} view
 * @property {Block} [block] there is none if nothing was recorded
 * @property {number} warp
 * @property {number} lane
 * @property {Step} [step] of that block and warp
 * @property {string} only the line to which stepping keeps; or ""
 * @property {string} place the line that the source shows
 * @property {number} kernel
 * @property {number} [slot] the element of the tile that was picked
 * @property {number} [other] the second thread of the timeline
 * @property {{x: number, y: number}} [cell] of the output
 * @property {any} [undrawn] a finding that was just asked for, and that no picture shows
 * @property {boolean} showsLanes whether the table of lanes is open
 */

/** @type {State} */
export const state =
    {view: "global", warp: 0, lane: 0, only: "", place: "", kernel: 0, showsLanes: false};

/** @param {Partial<State>} changes */
export function go(changes) {
    Object.assign(state, {undrawn: undefined}, changes);
    document.dispatchEvent(new Event("explore"));
}

/** @type {(step: Step) => string} */
export const viewOf = step =>
    !isAccess(step) ? "order" : step.space === "shared" ? "shared" : "global";

/** @type {(block: Block, warp: number) => Step[]} */
export const stepsOfWarp = (block, warp) => block.steps.filter(step => step.warp === warp);

/** The steps that the arrows go through. Barriers are only among them where they are drawn. */
export function walk() {
    return (state.block ? stepsOfWarp(state.block, state.warp) : []).filter(step =>
        (isAccess(step) || state.view === "order") && (!state.only || step.place === state.only));
}

/**
 * Between Global and Shared, the view follows the step.
 * @param {Step} step
 * @param {Partial<State>} changes
 */
export function goToStep(step, changes = {}) {
    const touches = step.touches();
    const kept = touches.find(touch => touch.lane === state.lane) || touches[0];
    go({
        step, block: step.block, warp: step.warp, place: step.place, slot: undefined,
        kernel: step.block.launch.kernel, lane: kept ? kept.lane : state.lane,
        only: step.place === state.only ? state.only : "",
        view: state.view === "global" || state.view === "shared" ? viewOf(step) : state.view,
        other: step.block === state.block ? state.other : undefined,
        cell: state.block && step.block.launch.recording === state.block.launch.recording
            ? state.cell : undefined,
        ...changes,
    });
}

/** @param {import("./data.js").Touch} touch */
export function goToTouch(touch) {
    goToStep(touch.step, {view: viewOf(touch.step), lane: touch.lane});
}

/**
 * Stays on the same line, and in the same round of its loop, as far as that warp has them.
 * @param {Block} block
 * @param {number} warp
 * @param {Partial<State>} changes
 */
export function goToWarp(block, warp, changes = {}) {
    const from = state.step, steps = stepsOfWarp(block, warp);
    /** @type {(step: Step) => boolean} */
    const isAlike = step => step.place === (from && from.place) &&
        step.kind === (from && from.kind);
    const round = from ? stepsOfWarp(from.block, from.warp).filter(isAlike).indexOf(from) : 0;
    const alike = steps.filter(isAlike);
    const step = alike[Math.min(round, alike.length - 1)] ||
                 steps.find(next => viewOf(next) === state.view) || steps.find(isAccess);
    if (step)
        goToStep(step, changes);
    else
        go({block, warp, step, only: "", kernel: block.launch.kernel, cell: undefined, ...changes});
}

/** @type {(steps: Step[]) => Step | undefined} */
export const costliest = steps => steps.filter(step => isAccess(step) && step.joined.requests)
    .sort((a, b) => (b.cost - b.ideal) - (a.cost - a.ideal))[0];
