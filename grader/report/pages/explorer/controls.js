/* controls.js: the menus that choose a warp, and the arrows that step through its accesses. */
import {blockName, blocksOf, capitalised, isAccess, placeName, recordings, sizeName, snapshot, threadName, volume} from "./data.js";
import {counted, digits, html, range} from "./dom.js";
import {go, goToStep, goToWarp, state, stepsOfWarp, walk} from "./state.js";

/** @typedef {import("./data.js").Block} Block */

/**
 * A menu that lasts, so that it keeps the keyboard's focus while its choices change.
 * @param {string} name
 */
function makeMenu(name) {
    const select = html("select", {name});
    const label = html("label", {hidden: true}, html("span", {}, name), select);
    /**
     * @template T
     * @param {T[]} items
     * @param {T} chosen
     * @param {(item: T) => string} describe
     * @param {(item: T) => void} choose
     */
    const offer = (items, chosen, describe, choose) => {
        select.replaceChildren(...items.map(item => html("option", {}, describe(item))));
        select.selectedIndex = items.indexOf(chosen);
        select.onchange = () => choose(items[select.selectedIndex]);
        label.hidden = false;
    };
    return {label, offer};
}

/** @param {number} steps forward, or back if it is negative */
export function stepBy(steps) {
    const all = walk(), next = state.step && all[all.indexOf(state.step) + steps];
    if (next)
        goToStep(next);
}

/** @param {string} only a line, or "" for all */
export function keepToLine(only) {
    const {block, warp, step} = state;
    const steps = block ? stepsOfWarp(block, warp).filter(next => next.place === only) : [];
    if (steps.length && !(step && step.place === only))
        goToStep(steps[0], {only});
    else
        go({only});
}

/** @type {(block: Block) => void} */
function goToBlock(block) {
    goToWarp(block, block.steps.some(step => step.warp === state.warp) ? state.warp : 0);
}

/** @type {(warp: number, block: Block) => string} */
function describeWarp(warp, {launch}) {
    const last = Math.min(32 * warp + 31, volume(launch.size) - 1);
    return `${warp}: threads ${threadName(32 * warp, launch)} to ${threadName(last, launch)}`;
}

/** @type {(block: Block) => string} */
function describeGaps(block) {
    const {launch} = block, {launches, all_launches: all} = launch.recording;
    const blocks = volume(launch.grid), leftOut = block.leftOut[state.warp];
    return [
        launches.length < all && `${digits(all - launches.length)} of ${digits(all)} launches`,
        launch.blocks.length < blocks &&
            `${digits(blocks - launch.blocks.length)} of this launch's ${digits(blocks)} blocks`,
        leftOut && `${counted(leftOut, "later step")} of this warp`,
    ].filter(Boolean).join("; ");
}

export function makeControls() {
    const [cases, launches, blocks, warps, lines, kernels] =
        ["Case", "Launch", "Block", "Warp", "Line", "Kernel"].map(makeMenu);
    const back = html("button", {"aria-label": "Previous step", onclick: () => stepBy(-1)}, "◀");
    const forth = html("button", {"aria-label": "Next step", onclick: () => stepBy(1)}, "▶");
    const slider = html("input", {type: "range", min: 1, "aria-label": "Step",
                                  oninput: ({target}) => goToStep(walk()[target.value - 1])});
    const position = html("output"), gaps = html("p", {class: "quiet gaps"});
    const stepper = html("div", {class: "stepper"}, back, forth, slider, position);
    const menus = [cases, launches, blocks, warps, lines, kernels];

    /** @type {(block: Block) => void} */
    const offerSteps = block => {
        const {launch} = block, steps = walk(), at = state.step ? steps.indexOf(state.step) + 1 : 0;
        const places = stepsOfWarp(block, state.warp)
            .filter(step => isAccess(step) || state.view === "order").map(step => step.place);
        launches.offer(launch.recording.launches, launch, next =>
            `${next.number}: ${snapshot.result.kernels[next.kernel].name} ` +
            `<<<${sizeName(next.grid)}, ${sizeName(next.size)}>>>`,
            next => goToBlock(next.blocks[0]));
        blocks.offer(launch.blocks, block, blockName, goToBlock);
        warps.offer(range(Math.ceil(volume(launch.size) / 32)), state.warp,
                    warp => describeWarp(warp, block), warp => goToWarp(block, warp));
        lines.offer(["", ...new Set(places)], state.only,
                    place => place ? capitalised(placeName(place)) : "All lines", keepToLine);
        Object.assign(slider, {max: steps.length, value: at, disabled: steps.length < 2});
        position.value = `Step ${at} of ${steps.length}`;
        back.setAttribute("aria-disabled", String(at <= 1));
        forth.setAttribute("aria-disabled", String(at >= steps.length));
        gaps.textContent = describeGaps(block) && `Left out of this page: ${describeGaps(block)}.`;
    };

    /** @param {string} needs "steps", "case", "kernel" or "" */
    const update = needs => {
        const {block} = state, all = snapshot.result.kernels, focused = document.activeElement;
        menus.forEach(menu => menu.label.hidden = true);
        stepper.hidden = gaps.hidden = !block || needs !== "steps";
        if (block && (needs === "steps" || needs === "case") && block.launch.recording.name)
            cases.offer(recordings, block.launch.recording,
                        next => next.name + (next.is_counted ? " (counted)" : ""),
                        next => goToBlock(blocksOf(next)[0]));
        if (block && needs === "steps")
            offerSteps(block);
        if (needs === "kernel" && all.length)
            kernels.offer(range(all.length), state.kernel, index => all[index].name,
                          kernel => go({kernel, place: String(all[kernel].line)}));
        if (focused instanceof HTMLSelectElement)
            focused.focus();
    };
    const element = html("div", {class: "controls"}, menus.map(menu => menu.label), stepper, gaps);
    return {element, update};
}
