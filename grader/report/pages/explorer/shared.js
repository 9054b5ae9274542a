/* shared.js: the Shared view. One warp's lanes over the banks, and the tile by element. */
import {accessFaults, accessHeading, laneLabel, laneTable, noAccess, pickedLane, pickedTouch, rowLength, toneOf, touchTitle} from "./access.js";
import {elementName, hasBit, originOf, placeName, readLoneStep, snapshot, threadName, touchName} from "./data.js";
import {aside, axisAround, callout, code, counted, digits, figures, grid, heading, html, legend, link, note, range, say} from "./dom.js";
import {go, goToTouch, state, viewOf} from "./state.js";

/** @typedef {import("./data.js").Step} Step */
/** @typedef {import("./data.js").Store} Store */
/** @typedef {import("./data.js").Touch} Touch */

const BANKS = 32, MOST_TILE_ROWS = 64, MOST_TILE_COLUMNS = 160;

/** @type {(touch: Touch, shift?: number) => number} */
const bankOf = (touch, shift = 0) =>
    Math.floor((touch.array.start + touch.offset + shift) / 4) & BANKS - 1;

/** @type {(step: Step) => HTMLElement} */
export function bankFigures(step) {
    const banks = new Set(step.touches().flatMap(touch =>
        range(Math.ceil(step.joined.bytes / 4)).map(word =>
            bankOf(touch, step.joined.offset + 4 * word))));
    const tone = step.cost > step.ideal ? "bad" : "good";
    return figures([
        [step.cost, `Wavefronts (ideal ${step.ideal})`, tone],
        [step.cost > step.ideal ? step.cost - step.ideal : "None", "Lost to conflicts", tone],
        [`${banks.size} of ${BANKS}`, "Banks in use"],
    ]);
}

/**
 * @param {Step} step
 * @param {(lane: number) => void} [pick]
 */
export function bankPicture(step, pick) {
    const words = Math.ceil(step.joined.bytes / 4), touches = step.touches();
    /** @type {(bank: number, wavefront: number) => Touch[]} */
    const served = (bank, wavefront) => touches.filter(touch => touch.wavefront === wavefront &&
        (bank - bankOf(touch, step.joined.offset) & BANKS - 1) < words);
    const picture = grid({
        label: "Banks from left to right, wavefronts from top to bottom", kind: "map banks",
        columns: range(BANKS), rows: range(1 + Math.max(0, ...touches.map(at => at.wavefront))),
        rowLabel: wavefront => wavefront + 1,
        cell: (bank, wavefront) => {
            const here = served(bank, wavefront), lanes = here.map(touch => touch.lane);
            return !here.length ? {} : {
                text: laneLabel(lanes), title: here.map(touchTitle).join("\n"),
                className: `lane ${hasBit(step.conflicts, wavefront) ? "bad" : ""} ` +
                           (pick && lanes.includes(state.lane) ? "picked" : ""),
            };
        },
    });
    picture.querySelectorAll("td.lane").forEach(cell => cell.addEventListener("click", () =>
        pick && pick(parseInt(cell.textContent || ""))));
    return picture;
}

/** @type {(step: Step) => (HTMLElement | false)[]} */
function banksOf(step) {
    const {requests, bytes} = step.joined;
    if (!requests)
        return [callout("good", "This costs nothing by itself. ptxas has joined it with a ",
                        "neighbour into one wider request, which is drawn at that step.")];
    return [
        bankFigures(step),
        (bytes !== step.bytes || requests > 1) &&
            callout("idle", `ptxas makes ${counted(requests, "request")} of ${bytes} bytes a lane `,
                    "from this access and its neighbours. The picture shows such a request."),
        bankPicture(step, lane => go({lane, slot: undefined})),
        aside("Columns are banks, and rows are wavefronts. A box is a 4-byte word, with the lane ",
              "that wants it. A bank serves one word a wavefront, so each red box had to wait."),
    ];
}

/**
 * The last store to each element by the next barrier. The step's own warp has got only this far.
 * @param {Step} step
 * @param {Store} array
 */
function tileAt(step, array) {
    /** @type {Map<number, Touch>} */
    const slots = new Map();
    for (const next of step.block.steps) {
        const isLater = next.phase > step.phase ||
            (next.warp === step.warp && next.index > step.index);
        for (const touch of next.writes && next.space === "shared" && !isLater
            ? next.touches() : [])
            if (touch.array === array && !touch.isStray)
                slotsOf(touch).forEach(slot => slots.set(slot, touch));
    }
    return slots;
}

/** @type {(touch: Touch) => number[]} */
const slotsOf = ({step, array, offset}) =>
    range(Math.ceil(step.bytes / array.element_bytes), Math.floor(offset / array.element_bytes));

/** @type {(array: Store, slot: number) => string} */
const slotName = (array, slot) => elementName(array, slot * array.element_bytes);

/** @type {(array: Store, filled: Map<number, Touch>, count: number) => string} */
function describeEmpty(array, filled, count) {
    const starts = range(count).filter(slot => !filled.has(slot) &&
        (!slot || filled.has(slot - 1)));
    const runs = starts.slice(0, 3).map(first => {
        let last = first;
        while (last + 1 < count && !filled.has(last + 1))
            last++;
        return [...new Set([first, last])].map(slot => slotName(array, slot)).join(" to ");
    });
    return runs.join(", ") + (starts.length > 3 ? `, and ${starts.length - 3} more runs` : "");
}

/** @type {(step: Step, array: Store, slot: number, store?: Touch) => HTMLElement} */
function describeSlot(step, array, slot, store) {
    const name = code(slotName(array, slot));
    if (!store)
        return callout("idle", name, slot < 0 || slot * array.element_bytes >= array.bytes
            ? " lies outside the array."
            : step.block.lacks_stores ? " is filled by no store that this page has."
            : " is empty: no thread has written it by this step.");
    const origin = originOf(store);
    const isUnordered = store.step.phase === step.phase && store.step !== step;
    return callout("", name, " holds ", html("b", {}, store.value), ". Thread ",
        threadName(store.thread, step.block.launch), " wrote it on ",
        link(placeName(store.step.place), () => goToTouch(store)),
        origin && [", after it read that value from ",
                   link(touchName(origin), () => goToTouch(origin))],
        isUnordered ? ". No block-wide barrier lies between that store and this step." : ".");
}

/** @type {(step: Step) => (HTMLElement | false)[]} */
function tileOf(step) {
    const picked = pickedTouch(step), {array} = picked, filled = tileAt(step, array);
    const count = Math.floor(array.bytes / array.element_bytes);
    const {columns, field} = rowLength(step, array, 32, MOST_TILE_COLUMNS);
    const slot = state.slot === undefined ? slotsOf(picked)[0] : state.slot;
    const touched = new Map(step.touches().filter(touch => touch.array === array)
        .flatMap(touch => slotsOf(touch).map(each => [each, touch])));
    /** @type {(each: number) => number} */
    const rowOf = each => Math.floor(each / columns);
    const last = rowOf(Math.max(count - 1, 0));
    const wanted = new Set([0, last, ...[...filled.keys(), ...touched.keys(), slot].map(rowOf)]);
    const allRows = axisAround(wanted, 0, last, 3);
    const from = Math.max(0, Math.min(allRows.indexOf(rowOf(slot)) - MOST_TILE_ROWS / 2,
                                      allRows.length - MOST_TILE_ROWS));
    const picture = grid({
        label: `${array.name} by element`, kind: "map tile", columns: range(columns),
        rows: allRows.slice(from, from + MOST_TILE_ROWS),
        rowLabel: y => array.pitch ? y : y * columns,
        labelStep: columns > 40 ? 8 : columns > 20 ? 4 : 1,
        picked: {x: slot - rowOf(slot) * columns, y: rowOf(slot)},
        pick: (x, y) => go({slot: y * columns + x}),
        cell: (x, y) => {
            const each = y * columns + x, store = filled.get(each), touch = touched.get(each);
            const isOutside = each < 0 || each >= count;
            const fill = store ? `filled${store.step.warp % 2}` : isOutside ? "gap" : "unused";
            return {text: store && store.thread,
                    className: touch ? `${store ? "lane" : "unused"} wanted ${toneOf(touch)}`
                        : fill,
                    title: slotName(array, each) + (store ? ` = ${store.value}` : "")};
        },
    });
    return [
        heading("Inside ", code(array.name),
                note(`${counted(count, "element")}`, field && ", ", field)),
        describeSlot(step, array, slot, filled.get(slot)), picture,
        legend([["filled0", "filled, by that thread"], ["unused", "empty"],
                ["lane", "in this request"]]),
        say(`${digits(filled.size)} of ${digits(count)} are filled, counting this warp up to `,
            "this step and the others up to the next barrier. ",
            step.block.lacks_stores ? "Some stores were left out of this page, so more may be."
            : filled.size < count && `Empty: ${describeEmpty(array, filled, count)}.`,
            allRows.length > MOST_TILE_ROWS && " Only the rows near the chosen element are drawn."),
    ];
}

export function sharedView() {
    const {step} = state;
    if (!state.block && snapshot.worst_shared) {
        const worst = readLoneStep(snapshot.worst_shared);
        return [heading(`Your worst shared access: a ${worst.action} on ${placeName(worst.place)}`),
                ...banksOf(worst), noAccess("shared")];
    }
    if (!step || viewOf(step) !== "shared")
        return [noAccess("shared")];
    return [accessHeading(step), ...accessFaults(step), ...banksOf(step), pickedLane(step),
            ...tileOf(step), laneTable(step, "Bank", bankOf)];
}
