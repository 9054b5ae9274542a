/* access.js: what the Global and the Shared view have in common. */
import {capitalised, details, hasRows, placeName, placeOf, snapshot, threadName, touchName, touchOf} from "./data.js";
import {aside, callout, code, counted, heading, html, note, say, table, withNames} from "./dom.js";
import {go, state} from "./state.js";

/** @typedef {import("./data.js").Step} Step */
/** @typedef {import("./data.js").Store} Store */
/** @typedef {import("./data.js").Touch} Touch */

/** @type {Record<string, string>} */
const VERBS = {load: "reads", store: "writes", atomic: "updates"};

/** @type {Map<Store, number>} */
const chosenColumns = new Map();

/** @type {(step: Step) => Touch} */
export const pickedTouch = step => touchOf(step, state.lane) || step.touches()[0];

/** @type {(touch: Touch) => string} */
export const toneOf = touch => touch.isStray ? "bad" : touch.isJunk ? "warn" : "";

/** @type {(lanes: number[]) => string} */
export const laneLabel = lanes => `${lanes[0]}${lanes.length > 1 ? "+" : ""}`;

/** @type {(step: Step) => HTMLElement} */
export function accessHeading(step) {
    const names = [...new Set(step.touches().map(touch => touch.array.name))];
    return heading(`${capitalised(placeName(step.place))}: warp ${step.warp} `,
                   `${VERBS[step.action]} `, code(names.join(", ")),
                   note(`${counted(step.touches().length, "lane")}, ` +
                                     `${counted(step.bytes, "byte")} each`));
}

/** @type {(finding: any) => HTMLElement} */
export const findingCallout = finding => callout(
    `message ${finding.severity === "error" ? "bad" : "warn"}`,
    html("b", {}, details.finding_titles[finding.id], ": "), withNames(finding.message));

/** @type {(step: Step) => (HTMLElement | undefined)[]} */
export function accessFaults(step) {
    const stray = step.touches().filter(touch => touch.isStray);
    const junk = step.touches().filter(touch => touch.isJunk && !touch.isStray);
    /** @type {(array: Store) => string} */
    const extent = array => hasRows(array)
        ? `${counted(Math.ceil(array.bytes / array.pitch), "row")} of ` +
          counted(array.row_bytes / array.element_bytes, "element")
        : counted(Math.floor((array.row_bytes || array.bytes) / array.element_bytes), "element");
    const finding = snapshot.result.findings.find((/** @type {any} */ next) =>
        next.id === step.finding && placeOf(next) === step.place);
    return [
        finding && !step.faulty && findingCallout(finding),
        stray[0] && callout("bad", `Out of bounds in ${counted(stray.length, "lane")}. Lane `,
            `${stray[0].lane} ${VERBS[step.action]} `, code(touchName(stray[0])),
            stray[0].array.bytes || step.space === "shared"
                ? `, and ${stray[0].array.name} has ${extent(stray[0].array)}.` : "."),
        junk[0] && callout("warn", `Junk in ${counted(junk.length, "lane")}. Lane ${junk[0].lane} `,
            step.writes ? "writes junk to " : "reads ",
            code(touchName(junk[0])), step.writes ? "." : ", which holds no value that was set."),
    ];
}

/** @type {(touch: Touch) => string} */
export const touchTitle = touch => `Lane ${touch.lane}: ${touchName(touch)} = ${touch.value}`;

/** @type {(step: Step) => HTMLElement} */
export function pickedLane(step) {
    const touch = pickedTouch(step);
    return say(`Lane ${touch.lane} is thread ${threadName(touch.thread, step.block.launch)}. It `,
               `${VERBS[step.action]} `, code(touchName(touch)),
               step.action === "atomic" ? " with " : ": ", html("b", {}, touch.value), ".");
}

/** @type {(step: Step, column: string, where: (touch: Touch) => number) => HTMLElement} */
export function laneTable(step, column, where) {
    const rows = step.touches().map(touch => [
        touch.lane, threadName(touch.thread, step.block.launch), code(touchName(touch)),
        touch.offset, where(touch), touch.value + (touch.isStray ? " (out of bounds)" : ""),
    ]);
    return html("details", {open: state.showsLanes,
                            ontoggle: event => state.showsLanes = event.target.open},
        html("summary", {"data-key": "lanes"}, "Every lane, as a table"),
        table("Lanes", ["#Lane", "#Thread", "Element", "#Byte", `#${column}`, "Value"], rows));
}

/**
 * The machine code has no rows, so they are guessed: from the distance between two lanes, or
 * between threads (0,0) and (0,1), whichever is larger.
 * @param {Step} step
 * @param {Store} array
 * @returns {number} elements in a row; 0 if nothing speaks for rows
 */
function guessColumns({block}, array) {
    const first = block.steps.find(step => step.touches().some(touch => touch.array === array));
    /** @type {(thread: number) => number} */
    const offsetOf = thread => {
        const step = first && block.steps.find(next =>
            next.warp === thread >> 5 && next.place === first.place && next.kind === first.kind);
        const touch = step && touchOf(step, thread & 31);
        return touch && touch.array === array ? touch.offset : NaN;
    };
    const [width, height] = block.launch.size;
    const pitch = Math.max(...[1, height > 1 ? width : 1].map(thread =>
        Math.abs(offsetOf(thread) - offsetOf(0)) || 0));
    const columns = pitch / array.element_bytes;
    return Number.isInteger(columns) && columns >= 8 && array.bytes % pitch === 0 ? columns : 0;
}

/**
 * How many elements a row has, with a field to change that if it is only a guess.
 * @param {Step} step
 * @param {Store} array
 * @param {number} otherwise
 * @param {number} most
 */
export function rowLength(step, array, otherwise, most) {
    if (array.pitch)
        return {columns: Math.ceil(array.pitch / array.element_bytes)};
    const guess = guessColumns(step, array);
    const columns = chosenColumns.get(array) || (guess <= most && guess) || otherwise;
    const field = html("label", {class: "inline"}, "drawn in rows of ", html("input", {
        type: "number", min: 1, max: most, value: columns, "data-key": "columns",
        onchange: ({target}) => {
            chosenColumns.set(array, Math.max(1, Math.min(most, Math.round(target.value) || 1)));
            go({});
        },
    }));
    return {columns, field};
}

/** @type {(space: string) => HTMLElement} */
export function noAccess(space) {
    if (state.block)
        return aside(`This warp has no access to ${space} memory in the recording. Try another `,
                     "warp, launch or case.");
    const {result, run} = snapshot;
    if (run && !run.simulated)
        return aside("A GPU records no accesses. Run the program on the simulator to see them.");
    const hasRun = result.kernels.some((/** @type {any} */ kernel) => kernel.launches);
    return aside(hasRun ? "This page was made from a stored result, which has no accesses. " +
                          "`make report` records them."
                        : "No kernel ran, so there is nothing to draw.");
}
