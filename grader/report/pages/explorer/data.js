/* data.js: reads the page's data, as report/html/ writes it, and names what is in it.
 *
 * A recording has launches, a launch has blocks, and a block has the steps of all its warps, in the
 * order in which the simulator ran them. A "place" is a line: "12", or "tile.cuh:4". */

/**
 * @typedef {object} Store an array, or anything else that addresses point into
 * @property {string} name
 * @property {boolean} is_shared
 * @property {number} start its address modulo 128
 * @property {number} bytes
 * @property {number} element_bytes
 * @property {number} pitch 0 unless it is known to have rows
 * @property {number} row_bytes
 *
 * @typedef {object} Touch one lane's part in a step
 * @property {Step} step
 * @property {number} lane
 * @property {number} thread
 * @property {Store} array
 * @property {number} offset
 * @property {string} value
 * @property {number} wavefront
 * @property {boolean} isJunk
 * @property {boolean} isStray out of bounds
 *
 * @typedef {object} Step
 * @property {Block} block
 * @property {number} index
 * @property {string} kind such as "global_load"
 * @property {string} space the first half of that; "block" or "warp" for a barrier
 * @property {string} action the second half
 * @property {boolean} writes
 * @property {string} place
 * @property {string} finding
 * @property {number} race
 * @property {number} warp
 * @property {number} phase how many barriers the block had passed
 * @property {number} lanes a bit each
 * @property {number} bytes of each lane
 * @property {number} cost
 * @property {number} ideal
 * @property {{requests: number, bytes: number, offset: number}} joined
 * @property {number} conflicts a bit for each wavefront that is one
 * @property {number} faulty the lanes that have junk or are out of bounds
 * @property {() => Touch[]} touches
 *
 * @typedef {{launch: Launch, index: number[], steps: Step[], leftOut: number[],
 *            lacks_stores: boolean}} Block
 * @typedef {{recording: Recording, number: number, kernel: number, grid: number[], size: number[],
 *            arrays: Store[], blocks: Block[]}} Launch
 * @typedef {{block: number[], thread: number, place: string, writes: boolean}} Side
 * @typedef {{finding: string, place: string, launch: number, array: number, offset: number,
 *            sides: Side[]}} Race
 * @typedef {{name: string, width: number, height: number, left: number, top: number,
 *            columns: number, rows: number, cells: string}} Cells
 * @typedef {{name: string, is_counted: boolean, all_launches: number, launches: Launch[],
 *            races: Race[], inputs: Cells[], expected?: Cells, actual?: Cells,
 *            asked_block?: number[], asked_thread?: number[]}} Recording
 *
 * @typedef {any} Report JSON as docs/result-format.md and docs/run.md describe it
 * @typedef {{result: Report, run?: Report, launch_count?: number, worst_global?: any,
 *            worst_shared?: any}} Snapshot
 */

/** @type {(id: string) => string} */
export const embedded = id => (document.getElementById(id) || {}).textContent || "";

/** @type {(mask: number, bit: number) => boolean} */
export const hasBit = (mask, bit) => (mask >>> bit & 1) === 1;

/**
 * @param {(number | number[])[]} differences see put_differences in steps.c
 * @returns {number[]}
 */
function summed(differences) {
    let sum = 0;
    return differences.flatMap(item => Array.isArray(item) ? Array(item[1]).fill(item[0]) : item)
        .map(difference => sum += difference);
}

/** @type {(row: any[], block: Block, index: number) => Step} */
function readStep(row, block, index) {
    const [kind, place, finding, [warp, phase, lanes, race], numbers = [], arrays = [],
           offsets = [], values = "", wavefronts = [], conflicts = 0] = row;
    const [bytes, cost, ideal, requests, joinedBytes, joinedOffset, junk, stray] = numbers;
    const [space, action] = kind.split("_");
    /** @type {Touch[] | undefined} */
    let touches;
    const readTouches = () => {
        const [which, at, turn] = [arrays, offsets, wavefronts].map(summed);
        const texts = values.split("|");
        const active = [...Array(32).keys()].filter(lane => hasBit(lanes, lane));
        return active.slice(0, at.length).map((lane, i) => ({
            step, lane, thread: 32 * warp + lane, array: block.launch.arrays[which[i]],
            offset: at[i], value: texts[i], wavefront: turn[i], isJunk: hasBit(junk, lane),
            isStray: hasBit(stray, lane),
        }));
    };
    /** @type {Step} */
    const step = {
        block, index, kind, space, action, place, finding, race, warp, phase, lanes, bytes, cost,
        ideal, conflicts, faulty: junk | stray, writes: action === "store" || action === "atomic",
        joined: {requests, bytes: joinedBytes, offset: joinedOffset},
        touches: () => touches || (touches = readTouches()),
    };
    return step;
}

/**
 * A snapshot's worst access, which comes without its block.
 * @param {{arrays: Store[], step: any[]}} worst
 */
export function readLoneStep(worst) {
    /** @type {any} */
    const block = {launch: {arrays: worst.arrays, size: [1024, 1, 1]}, steps: []};
    return readStep(worst.step, block, 0);
}

/** @type {Snapshot} */
export const snapshot = JSON.parse(embedded("snapshot"));

/** @type {{finding_titles: Record<string, string>, kernels: any[], recordings: Recording[]}} */
export const details = JSON.parse(embedded("details"));

export const recordings = details.recordings.filter(recording => recording.launches.length);

/** @type {(raw: any, launch: Launch) => void} */
function readBlock(raw, launch) {
    raw.launch = launch;
    raw.leftOut = summed(raw.left_out[0]);
    raw.steps = Array.from(raw.steps, (row, index) => readStep(row, raw, index));
}

for (const recording of recordings) {
    for (const launch of recording.launches) {
        launch.recording = recording;
        launch.blocks.forEach(block => readBlock(block, launch));
    }
}

/** @type {(recording: Recording) => Block[]} */
export const blocksOf = recording => recording.launches.flatMap(launch => launch.blocks);

/** @type {(recording: Recording) => Step[]} */
export const stepsOf = recording => blocksOf(recording).flatMap(block => block.steps);

/** @type {(step: Step) => boolean} */
export const isAccess = step => step.action !== "barrier";

/** @type {(step: Step, lane: number) => Touch | undefined} */
export const touchOf = (step, lane) => step.touches().find(touch => touch.lane === lane);

/** @type {(touch: Touch, array: Store, offset: number) => boolean} */
export const covers = (touch, array, offset) =>
    touch.array === array && offset >= touch.offset && offset < touch.offset + touch.step.bytes;

/** @type {(row: {line: number, file?: string}) => string} */
export const placeOf = row => row.file ? `${row.file}:${row.line}` : String(row.line);

/** @type {(place: string) => string} */
export const placeName = place => place === "0" ? "a library's line"
    : place.includes(":") ? place.replace(/^(.*):(\d+)$/, "line $2 of $1") : `line ${place}`;

/** @type {(text: string) => string} */
export const capitalised = text => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(size: number[]) => number} */
export const volume = size => size[0] * size[1] * size[2];

/** @type {(size: number[]) => number} */
const dimensionsOf = size => size[2] > 1 ? 3 : size[1] > 1 ? 2 : 1;

/** @type {(size: number[]) => string} */
export const sizeName = size => size.slice(0, dimensionsOf(size)).join(" × ");

/** @type {(index: number[], size: number[]) => string} */
export const indexName = (index, size) =>
    dimensionsOf(size) > 1 ? `(${index.slice(0, dimensionsOf(size))})` : String(index[0]);

/** @type {(thread: number, launch: Launch) => string} */
export const threadName = (thread, {size}) => indexName(
    [thread % size[0], Math.floor(thread / size[0]) % size[1],
     Math.floor(thread / size[0] / size[1])], size);

/** @type {(block: Block) => string} */
export const blockName = block => indexName(block.index, block.launch.grid);

/** @type {(array: Store) => boolean} */
export const hasRows = array => array.pitch > 0 && array.bytes > array.pitch;

/**
 * As --trace names it: "tile[9]", or "src[2][7]" in an array with rows.
 * @param {Store} array
 * @param {number} offset
 */
export function elementName(array, offset) {
    const row = hasRows(array) && offset >= 0 ? Math.floor(offset / array.pitch) : undefined;
    const column = (offset - (row || 0) * array.pitch) / array.element_bytes;
    return !Number.isInteger(column) ? `byte ${offset} of ${array.name}`
        : `${array.name}${row === undefined ? "" : `[${row}]`}[${column}]`;
}

/** @type {(touch: Touch) => string} */
export const touchName = touch => elementName(touch.array, touch.offset);

/**
 * The latest access before a step that passes the test.
 * @param {Step} step
 * @param {(earlier: Step) => Touch | undefined | false} find
 */
function latestBefore(step, find) {
    for (let i = step.index - 1; i >= 0; i--) {
        const found = find(step.block.steps[i]);
        if (found)
            return found;
    }
    return undefined;
}

/**
 * The store from which a shared load got its value in this run.
 * @type {(load: Touch) => Touch | undefined}
 */
export const fillerOf = load => load.isJunk ? undefined : latestBefore(load.step, step =>
    step.space === "shared" && step.writes &&
    step.touches().find(store => covers(store, load.array, load.offset)));

/**
 * The global load that a store most likely copies: the same thread's latest, of the same value.
 * @type {(store: Touch) => Touch | undefined}
 */
export const originOf = store => latestBefore(store.step, step =>
    step.warp === store.step.warp && step.kind === "global_load" &&
    step.touches().find(load => load.lane === store.lane && load.value === store.value));
