/* global.js: the Global view. One warp's addresses, over sectors and over the array. */
import {accessFaults, accessHeading, laneLabel, laneTable, noAccess, pickedLane, pickedTouch, rowLength, toneOf, touchTitle} from "./access.js";
import {elementName, hasRows} from "./data.js";
import {aside, axisAround, code, counted, digits, figures, grid, heading, html, legend, note, range} from "./dom.js";
import {go, state, viewOf} from "./state.js";

/** @typedef {import("./data.js").Step} Step */
/** @typedef {import("./data.js").Touch} Touch */

const SECTOR_BYTES = 32;

/** @type {(touch: Touch) => number} */
const sectorOf = touch => Math.floor((touch.array.start + touch.offset) / SECTOR_BYTES);

/**
 * @param {Touch[]} touches
 * @param {(touch: Touch) => string | number} keyOf
 */
function grouped(touches, keyOf) {
    /** @type {Map<string | number, Touch[]>} */
    const groups = new Map();
    for (const touch of touches)
        groups.set(keyOf(touch), [...groups.get(keyOf(touch)) || [], touch]);
    return groups;
}

/** @type {(step: Step) => Touch[][]} */
const sectorsOf = step =>
    [...grouped(step.touches(), touch => `${touch.array.name} ${sectorOf(touch)}`).values()]
        .sort(([a], [b]) => a.offset - b.offset);

/** @type {(step: Step) => [string, string]} */
function strideOf(step) {
    const strides = step.touches().slice(1).map((touch, i) =>
        (touch.offset - step.touches()[i].offset) / (touch.lane - step.touches()[i].lane));
    /** @type {(stride: number) => number} */
    const times = stride => strides.filter(other => other === stride).length;
    const usual = [...strides].sort((a, b) => times(b) - times(a))[0];
    if (!strides.length || 2 * times(usual) < strides.length)
        return [strides.length ? "irregular" : "–", "Stride"];
    return [counted(usual / 4, "word"),
            `${times(usual) < strides.length ? "Usual stride" : "Stride"} ` +
            `(${counted(usual, "byte")})`];
}

/** @type {(step: Step) => HTMLElement} */
export function sectorFigures(step) {
    const tone = step.cost >= 4 * step.ideal ? "bad" : step.cost > step.ideal ? "warn" : "good";
    if (step.space === "constant")
        return figures([[step.cost, "Addresses, served one at a time", tone], strideOf(step)]);
    if (step.space === "local")
        return figures([[step.cost, `Sectors (ideal ${step.ideal})`, tone]]);
    const moved = SECTOR_BYTES * step.cost;
    const used = step.bytes * grouped(step.touches(), at => `${at.array.name} ${at.offset}`).size;
    return figures([
        [step.cost, `Sectors (ideal ${step.ideal})`, tone], strideOf(step),
        [digits(moved), step.writes ? "Bytes in those sectors" : "Bytes fetched"],
        [digits(moved - used), `Bytes unused (${Math.round(100 - 100 * used / moved)}%)`, tone],
    ]);
}

/**
 * Each sector as a bar of 32 bytes, with the lanes on the bytes that they want.
 * @param {Step} step
 * @param {(lane: number) => void} [pick]
 */
export function sectorPicture(step, pick) {
    const sectors = sectorsOf(step);
    /* A byte's box is too narrow for a number, unless its sector has a whole row. */
    const isDense = step.bytes < 4 && sectors.some(touches => touches.length > 2);
    const isNarrow = step.bytes < 4 && !isDense;
    /** @type {(wanting: Touch[]) => HTMLElement} */
    const box = wanting => {
        const [touch] = wanting, lanes = wanting.map(each => each.lane);
        const byte = touch.array.start + touch.offset - SECTOR_BYTES * sectorOf(touch);
        return html("span", {
            class: `lane ${toneOf(touch)} ${pick && lanes.includes(state.lane) ? "picked" : ""}`,
            style: `grid-column:${byte + 1}/span ${Math.min(step.bytes, SECTOR_BYTES - byte)}`,
            title: wanting.map(touchTitle).join("\n"), onclick: pick && (() => pick(touch.lane)),
        }, !isNarrow && laneLabel(lanes));
    };
    return html("div", {class: `sectors ${isDense ? "dense" : ""}`, role: "img",
                        "aria-label": `The lanes in each of ${counted(sectors.length, "sector")}`},
        sectors.map(touches => {
            const {array} = touches[0], start = SECTOR_BYTES * sectorOf(touches[0]) - array.start;
            return html("div", {}, code(elementName(array, start)), html("div", {class: "unused"},
                [...grouped(touches, touch => touch.offset).values()].map(box)),
                isNarrow && html("small", {}, `lane ${touches.map(touch => touch.lane)}`));
        }));
}

/** @type {(step: Step) => (HTMLElement | false | undefined)[]} */
function arrayPicture(step) {
    const picked = pickedTouch(step), {array} = picked, size = array.element_bytes;
    const elements = Math.max(1, Math.ceil(array.bytes / size));
    const {columns, field} = rowLength(step, array, elements, elements);
    const isFlat = columns >= elements;
    /** @type {(offset: number) => {x: number, y: number}} */
    const pointOf = offset => {
        const index = Math.floor(offset / size);
        const y = isFlat || index < 0 ? 0 : Math.floor(index / columns);
        return {x: index - y * columns, y};
    };
    /** @type {(steps: Step[]) => Map<string, Touch[]>} */
    const cellsOf = steps => {
        const cells = new Map();
        for (const touch of steps.flatMap(next => next.touches())) {
            for (let at = 0; touch.array === array && at < touch.step.bytes; at += size) {
                const {x, y} = pointOf(touch.offset + at), key = `${x} ${y}`;
                cells.has(key) ? cells.get(key).push(touch) : cells.set(key, [touch]);
            }
        }
        return cells;
    };
    const own = cellsOf([step]);
    const others = cellsOf(step.block.steps.filter(next =>
        next.place === step.place && next.kind === step.kind));
    const points = [...own.keys()].map(key => key.split(" ").map(Number));
    const width = array.row_bytes ? array.row_bytes / size : columns;
    const height = Math.ceil(elements / columns);
    /** @type {(wanted: number[], size: number, least: number) => number[]} */
    const axis = (wanted, size, least) => {
        const count = Math.min(least, size);
        const from = Math.max(0, Math.min(Math.min(...wanted) - 1, size - count));
        return axisAround([...wanted, ...range(count, from)], 0, size - 1, 3);
    };
    const across = axis(points.map(([x]) => x), columns, 20);
    const picture = grid({
        label: `${array.name} by row and column`, kind: "map array", columns: across,
        rows: axis(points.map(([, y]) => y), height, 4),
        labelStep: across.length > 40 ? 8 : across.length > 12 || columns > 999 ? 4 : 1,
        cell: (x, y) => {
            const touches = own.get(`${x} ${y}`);
            if (!touches)
                return {className: x >= width || y >= height ? "unused"
                                   : others.has(`${x} ${y}`) ? "near" : ""};
            const lanes = touches.map(touch => touch.lane), first = pointOf(touches[0].offset);
            return {text: first.x === x && laneLabel(lanes),
                    title: touches.map(touchTitle).join("\n"),
                    className: `lane ${toneOf(touches[0])} ` +
                               (lanes.includes(picked.lane) ? "picked" : "")};
        },
    });
    const shape = hasRows(array)
        ? `${counted(height, "row")} of ${digits(width)}, ${digits(array.pitch)} bytes apart`
        : counted(array.row_bytes ? width : elements, "element");
    return [
        heading("In ", code(array.name), note(shape, field && ", ", field)), picture,
        legend([["lane", "this request, by lane"], ["near", "this block's others on this line"],
                ["unused", "padding, or outside"]]),
    ];
}

export function globalView() {
    const {step} = state;
    if (!step || viewOf(step) !== "global")
        return [noAccess("global")];
    const start = [accessHeading(step), ...accessFaults(step), sectorFigures(step)];
    if (step.space === "local")
        return [...start, pickedLane(step), laneTable(step, "Word", touch => touch.offset >> 2),
                aside("This is a thread's own array, in local memory. The lanes' copies of each ",
                      "word lie side by side, so it is cheapest when all lanes use one index.")];
    const isConstant = step.space === "constant";
    return [
        ...start,
        !isConstant && sectorPicture(step, lane => go({lane})),
        aside(isConstant
            ? "Constant memory serves one address at a time, to all lanes that want it."
            : "Memory moves in whole sectors of 32 bytes, and each bar is one. A box marks the " +
              "bytes that a lane wants; a + means that other lanes want them too. Another " +
              "request may still find the unused bytes in a cache."),
        ...(pickedTouch(step).array.bytes ? arrayPicture(step) : []),
        pickedLane(step), laneTable(step, "Sector", sectorOf),
    ];
}
