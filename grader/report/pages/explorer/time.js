/* time.js: the view of Memory and time. What limits a kernel's speed, and its occupancy. */
import {details, placeName, placeOf, sizeName, snapshot} from "./data.js";
import {aside, bars, callout, code, counted, digits, duration, figures, heading, html, link, note, say, table} from "./dom.js";
import {go, state} from "./state.js";

/** @type {Record<string, string>} */
const LIMIT_NAMES = {
    dram: "DRAM", l2: "L2", l1: "L1 and shared memory", constant: "Constant loads",
    atomics: "Atomics", issue: "Instruction issue", arithmetic: "Arithmetic",
    latency: "Too few warps in flight", blocks: "Starting blocks",
};
const MOST_SHOWN_LAUNCHES = 3;

/** @type {(bytes: number) => string} */
function byteSize(bytes) {
    const step = Math.max(0, Math.min(4, Math.floor(Math.log10(bytes) / 3)));
    return `${+(bytes / 1000 ** step).toPrecision(3)} ${["B", "kB", "MB", "GB", "TB"][step]}`;
}

/** @type {(estimate: any) => HTMLElement} */
function memoryChart(estimate) {
    const [hits, misses] = [estimate.l1_hit_sectors, estimate.l2_read_sectors].map(Number);
    /** @type {(name: string, limits: string[], remark?: string) => HTMLElement} */
    const level = (name, limits, remark) => html("div",
        {class: `level ${limits.includes(estimate.limit) ? "warn" : ""}`}, html("b", {}, name),
        remark && html("small", {}, remark),
        limits.includes(estimate.limit) && html("span", {class: "badge"}, "the limit"));
    /** @type {(read: number, written: number) => HTMLElement} */
    const flow = (read, written) => html("div", {class: "flow"},
        html("span", {}, `${byteSize(read)} read`),
        html("span", {}, `${byteSize(written)} written`));
    return html("div", {class: "chart", role: "group", "aria-label": "The memory chart"},
        level("Warps", ["issue", "arithmetic", "latency", "blocks", "constant"]),
        html("div", {class: "flow"}, html("span", {}, digits(estimate.requests)),
             html("span", {}, "global requests")),
        level("L1", ["l1"], hits + misses
            ? `${Math.round(100 * hits / (hits + misses))}% hits` : ""),
        flow(32 * misses, 32 * estimate.l2_write_sectors), level("L2", ["l2", "atomics"]),
        flow(estimate.dram_read_bytes, estimate.dram_write_bytes), level("DRAM", ["dram"]));
}

/** @type {(rungs: {name: string, seconds: number, reached: boolean}[]) => HTMLElement[]} */
const ladderOf = rungs => !rungs.length ? [] : [
    heading("Challenges", note("without points")),
    table("Challenges", ["Kernel", "#Estimated time", "Yours"], rungs.map(rung => [
        rung.name, duration(rung.seconds),
        rung.reached ? html("span", {class: "badge good"}, "reached") : "not yet",
    ])),
];

/**
 * @param {string} title
 * @param {any} holder a launch, or a lab's timed case
 */
function estimateOf(title, holder) {
    const {estimate, no_estimate: obstacle, target_seconds: target} = holder;
    if (!estimate)
        return [heading("Estimated time", note(title)),
                aside(`There is no estimate, because ${obstacle || "it did not start"}.`)];
    /** @type {[string, number][]} */
    const limits = Object.entries(estimate.limits);
    const place = placeOf(estimate);
    return [
        heading("Estimated time", note(title)),
        figures([
            [duration(estimate.seconds),
             `Estimated for the ${estimate.card.toUpperCase()}` +
             (estimate.card_measured ? "" : " (unmeasured)")],
            [`${+(100 * estimate.share_of_copy).toPrecision(3)}%`, "Of a copy's speed"],
            target > 0 ? [duration(target), "Or less for full marks",
                          estimate.seconds <= target ? "good" : "warn"]
                       : [LIMIT_NAMES[estimate.limit] || estimate.limit, "The limit", "warn"],
        ]),
        callout("warn", estimate.reason, " ",
                estimate.line > 0 && link(`Show ${placeName(place)}`, () => go({place}))),
        memoryChart(estimate),
        bars(limits.filter(([, seconds]) => seconds > 0).sort((a, b) => b[1] - a[1])
            .map(([id, value]) => ({label: LIMIT_NAMES[id] || id, value, text: duration(value),
                                    tone: id === estimate.limit ? "warn" : ""})), estimate.seconds),
        aside("Each bar is the time that this part of the card alone would need. A full bar is ",
              "the whole estimate, which also has the cost of a launch. These figures come from ",
              "a model, and are no measurement."),
        ...ladderOf(holder.rungs || []),
    ];
}

/**
 * A lab's timed cases, or the longest launches of the kernel that differ in shape.
 * @param {any} kernel
 */
function estimatesFor(kernel) {
    const {result, run} = snapshot;
    const isTimed = result.checks.some((/** @type {any} */ check) => check.is_speed);
    if (!run && isTimed && !result.estimates.length)
        return [aside("This page has no estimate of the time. ", code("make report"),
                      " adds one when the output is right.")];
    if (!run)
        return [...result.estimates].flatMap(timing => estimateOf(timing.case, timing));
    /** @type {(launch: any) => string} */
    const shapeOf = launch => `<<<${sizeName(launch.grid)}, ${sizeName(launch.block)}>>>`;
    /** @type {(launch: any) => number} */
    const secondsOf = launch => launch.estimate ? launch.estimate.seconds : 0;
    const launches = [...run.launches]
        .filter(launch => launch.kernel === kernel.name && (launch.estimate || launch.no_estimate))
        .sort((a, b) => secondsOf(b) - secondsOf(a))
        .filter((launch, i, all) => all.findIndex(next => shapeOf(next) === shapeOf(launch)) === i);
    return [
        ...launches.slice(0, MOST_SHOWN_LAUNCHES).flatMap(launch =>
            estimateOf(kernel.name + shapeOf(launch), launch)),
        (launches.length > MOST_SHOWN_LAUNCHES ||
            Number(snapshot.launch_count) > run.launches.length) &&
            aside("Other launches are left out of this page; --json has them all."),
    ];
}

/** @type {(kernel: any) => HTMLElement[]} */
function cachesByLine(kernel) {
    const rows = [...kernel.lines || []].flatMap(line => Object.entries(line)
        .filter(([, counts]) => counts && counts.caches).map(([kind, {cost, caches}]) => [
            link(placeName(placeOf(line)), () => go({place: placeOf(line)})),
            kind.replace("_", " "),
            kind.endsWith("load") ? `${Math.round(100 - 100 * caches.l2_sectors / cost)}%` : "",
            digits(caches.l2_sectors), byteSize(caches.dram_read_bytes),
            byteSize(caches.dram_write_bytes),
        ]));
    return !rows.length ? [] : [
        heading("The caches, by line", note("estimated", snapshot.result.traffic_case &&
                                            ` for ${snapshot.result.traffic_case}`)),
        table("Caches", ["Line", "Access", "#L1 hits", "#L2 sectors", "#DRAM read",
                         "#DRAM written"],
              rows),
    ];
}

/** @type {(kernel: any, limits: any) => HTMLElement} */
function occupancyOf(kernel, limits) {
    const warps = Math.ceil(kernel.threads / 32);
    const shared = kernel.shared_bytes + kernel.dynamic_shared_bytes;
    /** @type {[name: string, blocks: number, reason: string][]} */
    const caps = [
        ["Warp slots", limits.by_threads, `${limits.most_warps} slots, at ${warps} a block`],
        ["Registers", limits.by_registers,
         `${digits(limits.sm_registers)}, at ${kernel.registers} a thread`],
        ["Shared memory", shared ? limits.by_shared : Infinity,
         `${digits(limits.sm_shared_bytes)} bytes, at ` +
         `${digits(shared + limits.reserved_bytes)} a block`],
        ["Block slots", limits.by_blocks, "the most for an SM"],
    ];
    const shown = caps.filter(([, blocks]) => blocks < Infinity);
    const least = Math.min(...shown.map(([, blocks]) => blocks));
    const isFull = least * warps === limits.most_warps;
    const capping = shown.filter(([, blocks]) => blocks === least).map(([name]) =>
        name.toLowerCase());
    return html("div", {id: "occupancy"}, [
        heading("Occupancy of ", code(kernel.name), `: ${Math.round(100 * kernel.occupancy)}%`),
        say(`An SM holds ${counted(least, "block")} of ${counted(kernel.threads, "thread")}, `,
            `which fill ${least * warps} of its ${limits.most_warps} warp slots.`,
            !isFull && [" What caps it: ", html("b", {}, capping.join(" and ")), "."]),
        bars(shown.map(([label, value, reason]) => ({
            label, value, text: `${counted(value, "block")}: ${reason}`,
            tone: value > least ? "" : isFull ? "good" : "warn",
        })), Math.max(limits.by_blocks, least)),
        aside("Each bar is the number of blocks that this resource alone would allow. Registers ",
              "and shared memory are handed out in steps, and the card may keep some bytes for ",
              "each block, so a block takes more than it uses."),
    ]);
}

export function timeView() {
    const kernel = snapshot.result.kernels[state.kernel];
    if (!kernel)
        return [aside("No kernel was compiled.")];
    const {occupancy} = details.kernels[state.kernel];
    return [...estimatesFor(kernel), ...cachesByLine(kernel),
            occupancy ? occupancyOf(kernel, occupancy)
                      : aside(code(kernel.name), " was not launched.")];
}
