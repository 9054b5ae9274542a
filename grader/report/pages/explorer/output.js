/* output.js: the Output view. From a cell to the thread that wrote it, and to what that read. */
import {noAccess, rowLength} from "./access.js";
import {blockName, covers, elementName, fillerOf, originOf, placeName, snapshot, stepsOf, threadName, touchName, touchOf} from "./data.js";
import {aside, axisAround, callout, code, counted, digits, grid, heading, html, legend, link, note, range, say, table} from "./dom.js";
import {go, goToStep, goToTouch, state, stepsOfWarp} from "./state.js";

/** @typedef {import("./data.js").Cells} Cells */
/** @typedef {import("./data.js").Recording} Recording */
/** @typedef {import("./data.js").Touch} Touch */
/** @typedef {{x: number, y: number}} Point */

const MOST_READS = 40, INPUT_COLUMNS = 96, INPUT_ROWS = 24, WRITTEN_CELLS = 1024;

/** @type {(cells: Cells) => (x: number, y: number) => string | undefined} */
function readerOf({cells, left, top, columns, rows}) {
    const texts = cells.split("|");
    return (x, y) => x >= left && x < left + columns && y >= top && y < top + rows
        ? texts[(y - top) * columns + x - left] : undefined;
}

/** @type {(touch: Touch) => Point[]} */
const pointsOf = ({array, offset, step}) =>
    range(Math.ceil(step.bytes / array.element_bytes)).map(i => {
        const at = offset + i * array.element_bytes, y = Math.floor(at / array.pitch);
        return {x: (at - y * array.pitch) / array.element_bytes, y};
    });

/** @type {(steps: import("./data.js").Step[], writes: boolean) => Touch[]} */
const globalTouches = (steps, writes) => steps
    .filter(step => step.space === "global" && step.writes === writes)
    .flatMap(step => step.touches());

/** @type {(actual: Cells) => Point} */
function firstWrong({cells, left, top, columns}) {
    const at = Math.max(0, cells.split("|").findIndex(text => text.startsWith("!")));
    return {x: left + at % columns, y: top + Math.floor(at / columns)};
}

/**
 * The thread that wrote a cell of a lab's output last, if the page has its block.
 * @param {Recording} recording
 * @param {Point} [cell] the first wrong one, unless given
 */
export function writerOf(recording, cell) {
    const {actual} = recording;
    if (!actual)
        return undefined;
    const {x, y} = cell || firstWrong(actual);
    return globalTouches(stepsOf(recording), true).reverse().find(touch => !touch.isStray &&
        touch.array.name === actual.name &&
        covers(touch, touch.array, y * touch.array.pitch + x * touch.array.element_bytes));
}

/**
 * What a thread read since its previous store; or, if that is nothing, all that it has read.
 * @param {Touch} store
 */
function readsBefore({step, lane}) {
    const earlier = stepsOfWarp(step.block, step.warp).filter(next => next.index < step.index)
        .flatMap(next => next.space === "local" ? [] : touchOf(next, lane) || []);
    const since = earlier.slice(earlier.map(touch => touch.step.writes).lastIndexOf(true) + 1);
    return (since.length ? since : earlier.filter(touch => !touch.step.writes)).map(read => {
        const filler = read.step.space === "shared" ? fillerOf(read) : undefined;
        return {read, filler, input: read.step.space === "shared" ? filler &&
            originOf(filler) : read};
    });
}

/** @type {(store: Touch) => (HTMLElement | false)[]} */
function storyOf(store) {
    const {block} = store.step, reads = readsBefore(store);
    /** @type {(touch: Touch) => HTMLElement} */
    const linkTo = touch => link(touchName(touch), () => goToTouch(touch));
    const rows = reads.slice(0, MOST_READS).map(({read, filler, input}) => [
        placeName(read.step.place), linkTo(read),
        html("span", {class: read.isJunk || read.isStray ? "badge bad" : ""}, read.value),
        read.isStray ? "out of bounds" : read.isJunk ? "nothing had set it"
        : filler ? [`thread ${threadName(filler.thread, block.launch)} put it there`,
                    input && ", from ", input && linkTo(input)] : "",
    ]);
    return [
        heading(`What thread ${threadName(store.thread, block.launch)} read before that store`),
        reads.length ? table("Reads", ["Line", "Element", "#Value", "Where it came from"], rows)
                     : aside("Nothing that this page has."),
        reads.length > MOST_READS && aside(`And ${reads.length - MOST_READS} more.`),
        block.leftOut[store.step.warp] > 0 &&
            aside("Some of its steps were left out of this page."),
    ];
}

/** @type {(store: Touch) => import("./dom.js").Child[]} */
const writerWords = store => [
    `Thread ${threadName(store.thread, store.step.block.launch)} of block `,
    `${blockName(store.step.block)} wrote it on `,
    link(placeName(store.step.place), () => goToTouch(store)), ".",
];

/**
 * A large input is not in the page, so only the values near those that were read are known.
 * @param {Cells} input
 * @param {Touch[]} reads
 */
function inputGrid(input, reads) {
    const whole = readerOf(input), known = new Map();
    const near = input.columns || !reads.length
        ? [] : stepsOfWarp(reads[0].step.block, reads[0].step.warp);
    for (const touch of [...globalTouches(near, false), ...reads])
        if (touch.array.name === input.name)
            pointsOf(touch).forEach(({x, y}, i) =>
                known.set(`${x} ${y}`, touch.value.replace(/[()]/g, "").split(", ")[i]));
    const points = reads.filter(read => read.array.name === input.name && !read.isStray)
        .flatMap(pointsOf);
    const marked = new Set(points.map(({x, y}) => `${x} ${y}`));
    /** @type {(wanted: number[], size: number, small: number, most: number) => number[]} */
    const axis = (wanted, size, small, most) => size <= small || !wanted.length
        ? range(Math.min(size, small)) : axisAround(wanted, 0, size - 1, 6).slice(0, most);
    return [
        heading("Input ", code(input.name), note(`${input.width} × ${input.height}`)),
        grid({
            label: `Input ${input.name}`, kind: "values",
            columns: axis(points.map(point => point.x), input.width, 16, INPUT_COLUMNS),
            rows: axis(points.map(point => point.y), input.height, 8, INPUT_ROWS),
            cell: (x, y) => ({text: whole(x, y) || known.get(`${x} ${y}`) || "·",
                              className: marked.has(`${x} ${y}`) ? "lane" : ""}),
        }),
    ];
}

/**
 * The other views follow, to the thread that wrote the cell.
 * @type {(x: number, y: number) => void}
 */
function pickCell(x, y) {
    const cell = {x, y}, store = state.block && writerOf(state.block.launch.recording, cell);
    if (store)
        goToStep(store.step, {cell, lane: store.lane});
    else
        go({cell});
}

/** @type {(label: string, cells: Cells, actual: Cells, picked: Point) => HTMLElement[]} */
function outputGrid(label, cells, actual, picked) {
    const [own, yours] = [cells, actual].map(readerOf);
    return [heading(label), grid({
        label, kind: "values", columns: range(cells.columns, cells.left),
        rows: range(cells.rows, cells.top), picked, pick: pickCell,
        cell: (x, y) => ({
            text: (own(x, y) || "").replace("!", ""),
            className: (yours(x, y) || "").startsWith("!") ? cells === actual ? "bad" : "good" : "",
        }),
    })];
}

/**
 * @param {Cells} expected
 * @param {Cells} actual
 * @param {Recording} [recording]
 */
function labOutput(expected, actual, recording) {
    const {mismatch} = snapshot.result, cell = state.cell || firstWrong(actual);
    const store = recording && writerOf(recording, cell);
    const [right = "", text = ""] =
        [expected, actual].map(cells => readerOf(cells)(cell.x, cell.y));
    const reads = store ? readsBefore(store).flatMap(({input}) => input || []) : [];
    const name = `${actual.name}${actual.height > 1 ? `[${cell.y}]` : ""}[${cell.x}]`;
    return [
        mismatch && (!recording || mismatch.case === recording.name) &&
            say("The smallest case that fails is ", html("b", {}, mismatch.case), ". Wrong: ",
                `${digits(mismatch.wrong_count)} of ${digits(mismatch.width * mismatch.height)}, `,
                `${mismatch.where}.`),
        callout(text.startsWith("!") ? "bad" : "good", code(name),
            text === "!-" ? ` should be ${right}, but no thread wrote it.`
            : text.startsWith("!") ? ` is ${text.slice(1)}, where ${right} is right. `
            : ` is ${text}, which is right. `,
            store ? writerWords(store) : text !== "!-" && "The page has no record of its thread."),
        ...recording ? recording.inputs.flatMap(input => inputGrid(input, reads)) : [],
        ...outputGrid("Expected", expected, actual, cell),
        ...outputGrid("Yours", actual, actual, cell),
        legend([["lane", "an input that this thread got"],
                ["lane bad", "wrong; a dash was never written"]]),
        actual.columns * actual.rows < actual.width * actual.height &&
            aside(`This is a part of the output, which is ${actual.width} × ${actual.height}.`),
        ...store ? storyOf(store) : [],
    ];
}

/**
 * A program has no expected output, so this shows what the chosen block wrote.
 * @param {import("./data.js").Block} block
 */
function writtenBy(block) {
    const all = globalTouches(block.steps, true);
    if (!all.length)
        return [aside("This block wrote nothing to global memory.")];
    const {array, step} = all.find(touch => touch.step === state.step) || all[0];
    const stores = new Map(all.filter(touch => touch.array === array)
        .map(touch => [Math.floor(touch.offset / array.element_bytes), touch]));
    const {columns, field} = rowLength(step, array, 8, array.bytes);
    const indexes = [...stores.keys()].slice(0, WRITTEN_CELLS);
    const points = indexes.map(at => Math.floor(at / columns))
        .map((y, i) => ({x: indexes[i] - y * columns, y}));
    const cell = state.cell || points[0], index = cell.y * columns + cell.x,
        store = stores.get(index);
    return [
        heading(`What block ${blockName(block)} wrote to `, code(array.name),
                note(`${counted(stores.size, "element")}`, field && ", ", field)),
        callout("", code(elementName(array, index * array.element_bytes)),
                store ? [` is ${store.value}. `, ...writerWords(store)]
                      : " was not written by this block."),
        grid({
            label: "Written", kind: "values", picked: cell, pick: (x, y) => go({cell: {x, y}}),
            columns: axisAround(points.map(point => point.x), 0, columns - 1, 3).slice(0,
                INPUT_COLUMNS),
            rows: axisAround(points.map(point => point.y), 0, -1, 1).slice(0, 4 * INPUT_ROWS),
            rowLabel: y => array.pitch ? y : y * columns,
            cell: (x, y) => ({text: (stores.get(y * columns + x) || {value: "·"}).value}),
        }),
        ...store ? storyOf(store) : [],
    ];
}

/**
 * A stored result has no recording, but a few cells around the first wrong one.
 * @param {any} mismatch
 * @param {"expected" | "actual"} side
 * @returns {Cells}
 */
function windowOf(mismatch, side) {
    /** @type {{expected: string, actual: string, wrong: boolean}[][]} */
    const rows = mismatch.window;
    return {...mismatch, name: "output", rows: rows.length, columns: (rows[0] || []).length,
            cells: rows.flat().map(cell =>
                (side === "actual" && cell.wrong ? "!" : "") + cell[side])
                .join("|")};
}

export function outputView() {
    const {block} = state, {mismatch} = snapshot.result;
    const recording = block && block.launch.recording;
    if (recording && recording.expected && recording.actual)
        return labOutput(recording.expected, recording.actual, recording);
    if (block)
        return writtenBy(block);
    return mismatch ? labOutput(windowOf(mismatch, "expected"), windowOf(mismatch, "actual"))
                    : [noAccess("global")];
}
