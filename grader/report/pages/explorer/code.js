/* code.js: the Machine code view. PTX and SASS by source line, and the registers along a kernel. */
import {capitalised, details, placeName, placeOf, snapshot} from "./data.js";
import {aside, callout, code, counted, diagram, figures, heading, html, legend, range, scroller, svg} from "./dom.js";
import {sourceText} from "./source.js";
import {go, state} from "./state.js";

/**
 * @typedef {{label?: string, text: string, line: number, file?: string, live?: number,
 *            spill?: boolean, access?: string, bytes?: number, joined_from_bytes?: number,
 *            in_loop?: boolean}} Instruction
 * @typedef {{ptx: Instruction[], sass: Instruction[]}} Listing
 */

const CHART = {width: 640, height: 150, left: 34, top: 14, bottom: 122};

/** @type {(kernel: number) => Listing} */
export const listingOf = kernel =>
    ((details.kernels[kernel] || {}).listing || {code: {ptx: [], sass: []}}).code;

/** @type {(sass: Instruction[], limit: number) => HTMLElement} */
function registerChart(sass, limit) {
    const {width, height, left, top, bottom} = CHART;
    const peak = sass.reduce((most, row) => Math.max(most, row.live || 0), 1);
    const showsLimit = limit > 0 && limit <= 2 * peak, most = showsLimit
        ? Math.max(limit, peak) : peak;
    const step = (width - left - 4) / sass.length;
    /** @type {(registers: number) => number} */
    const yOf = registers => bottom - (bottom - top) * registers / most;
    /** @type {(wanted: (row: Instruction) => unknown, y: (row: Instruction) => number,
     *          base: number) => string} */
    const columns = (wanted, y, base) => sass.map((row, i) => !wanted(row) ? "" :
        `M${left + i * step} ${base}V${y(row)}h${Math.max(step + 0.2, 1)}V${base}z`).join("");
    /** @type {(row: Instruction) => number} */
    const liveY = row => yOf(row.live || 0);
    const chart = diagram(width, height, `Live registers along the kernel, at most ${peak}`, [
        svg("path", {class: "area", d: columns(() => true, liveY, bottom)}),
        svg("path", {class: "solid",
                     d: columns(row => placeOf(row) === state.place, liveY, bottom)}),
        svg("path", {class: "solid bad",
                     d: columns(row => row.spill, () => bottom + 11, bottom + 3)}),
        ...[0, showsLimit ? limit : peak].map(value =>
            svg("text", {class: "end", x: left - 5, y: yOf(value) + 4}, value)),
        showsLimit && svg("line",
                          {class: "limit", x1: left, x2: width, y1: yOf(limit), y2: yOf(limit)}),
        showsLimit && svg("text", {class: "end", x: width - 4, y: yOf(limit) - 3}, "limit"),
        svg("text", {x: width / 2, y: height - 4},
            `${counted(sass.length, "instruction")}, from first to last`),
    ]);
    chart.addEventListener("click", event => {
        const box = chart.getBoundingClientRect();
        const x = (event.clientX - box.left) * width / box.width;
        const row = sass[Math.floor((x - left) / step)];
        if (row)
            go({place: placeOf(row)});
    });
    return html("figure", {class: "registers"}, chart,
                legend([["near", "live registers"], ["key", "the chosen line"],
                        ["key bad", "spill"]]));
}

/** @type {(row: Instruction) => [tone: string, text: string] | undefined} */
function remarkOn(row) {
    if (row.spill)
        return ["bad", "spill"];
    if (row.joined_from_bytes)
        return ["good", `joined: ${row.bytes} bytes from ${row.joined_from_bytes}-byte accesses`];
    return row.access && row.access.startsWith("local") ? ["warn", "local array"] : undefined;
}

/** @type {(title: string, rows: Instruction[]) => HTMLElement} */
function instructions(title, rows) {
    return html("div", {}, html("b", {}, title), scroller(title, html("ol", {}, rows.map(row => {
        const [tone, text] = remarkOn(row) || [];
        return html("li", {class: tone}, row.live !== undefined && html("small", {}, row.live),
                    code(`${row.label ? `${row.label}: ` : ""}${row.text}`),
                    text && html("span", {class: "badge"}, text));
    }))));
}

/** @type {(place: string, listing: Listing) => HTMLElement} */
function lineOfCode(place, listing) {
    const [ptx, sass] = [listing.ptx, listing.sass].map(rows =>
        rows.filter(row => placeOf(row) === place));
    const isOpen = place === state.place;
    const spills = sass.filter(row => row.spill).length;
    const joined = sass.filter(row => row.joined_from_bytes).length;
    const local = sass.filter(row => (remarkOn(row) || [])[0] === "warn").length;
    /** @type {(count: number, tone: string, text: string) => HTMLElement | false} */
    const badge = (count, tone, text) => count > 0 && html("span", {class: `badge ${tone}`}, text);
    return html("div", {class: `code-line ${isOpen ? "open" : ""}`},
        html("button", {"aria-expanded": String(isOpen), "data-key": `code ${place}`,
                        onclick: () => go({place: isOpen ? "" : place})},
            html("b", {}, capitalised(placeName(place))), code(sourceText(place)),
            badge(spills, "bad", counted(spills, "spill")),
            badge(joined, "good", `${joined} joined`),
            badge(local, "warn", `${local} local`),
            html("small", {}, sass.length
                ? `${sass.length} SASS, ${Math.max(...sass.map(row => row.live || 0))} live`
                : `${ptx.length} PTX`)),
        isOpen && html("div", {class: "listings"}, instructions("PTX", ptx),
                       listing.sass.length > 0 && instructions("Live registers, and SASS", sass)));
}

/**
 * Limits are evenly spaced whatever their values, so that no two labels meet.
 * @param {string} title
 * @param {(row: any) => number} measure
 */
function sweepPlot(title, measure) {
    /** @type {any[]} */
    const rows = snapshot.result.sweep, values = rows.map(measure), most = Math.max(...values);
    const points = range(rows.length).map(i => [
        24 + 252 * i / Math.max(1, rows.length - 1), 120 - (most > 0 ? 98 * values[i] / most : 0)]);
    return html("figure", {class: "sweep"}, html("figcaption", {}, title),
        diagram(300, 160, `${title} against the register limit`, [
            svg("line", {x1: 0, x2: 300, y1: 120, y2: 120}),
            svg("polyline", {points: points.join(" ")}),
            svg("text", {x: 150, y: 155}, "register limit"),
            ...points.flatMap(([x, y], i) => [
                svg("circle", {cx: x, cy: y, r: 3.5}),
                svg("text", {x, y: y - 9}, values[i] < 10
                    ? +values[i].toPrecision(2) : Math.round(values[i])),
                svg("text", {x, y: 137}, rows[i].limit),
            ]),
        ]));
}

function sweepPlots() {
    const {sweep, sweep_kernel: name} = snapshot.result;
    return !sweep.length ? [] : [
        heading(code(name), " under each register limit"),
        html("div", {class: "figures"}, sweepPlot("Spill bytes", row => row.spill_bytes),
             sweepPlot("Occupancy (%)", row => 100 * row.occupancy),
             sweep[0].milliseconds > 0 && sweepPlot("Time (ms)", row => row.milliseconds)),
    ];
}

function whyNoCode() {
    const gap = snapshot.result.machine_code_gap;
    if (gap)
        return `The SASS is left out: ${gap}.`;
    return details.kernels[state.kernel].listing
        ? "This page has no listing of this kernel. `make report` makes one."
        : "This kernel's code is too long for the page. `labcheck sass` lists it.";
}

export function codeView() {
    const kernel = snapshot.result.kernels[state.kernel], listing = listingOf(state.kernel);
    if (!kernel)
        return [aside("No kernel was compiled.")];
    const places = [...new Set([...listing.ptx, ...listing.sass].map(placeOf))].sort((a, b) =>
        Number(a === "0") - Number(b === "0") || a.localeCompare(b, "en", {numeric: true}));
    const tone = kernel.spill_bytes ? "bad" : "good";
    return [
        heading("What ptxas made of ", code(kernel.name)),
        figures([
            [kernel.registers, kernel.register_limit
                ? `Registers, of ${kernel.register_limit} allowed`
                                                     : "Registers"],
            [kernel.spill_bytes, "Bytes of spills", tone],
            [kernel.stack_bytes, "Bytes of stack", kernel.stack_bytes ? "warn" : "good"],
        ]),
        kernel.limit_reason && callout(kernel.spill_bytes ? "bad" : "idle", kernel.limit_reason,
            kernel.spill_bytes > 0 && " What does not fit is spilled to local memory."),
        listing.sass.length ? registerChart(listing.sass, kernel.register_limit)
                            : aside(whyNoCode()),
        html("div", {class: "code-lines"}, places.map(place => lineOfCode(place, listing))),
        ...kernel.name === snapshot.result.sweep_kernel ? sweepPlots() : [],
    ];
}
