/* compare.js: the view of Before and after. This result beside an earlier one. */
import {details, embedded, placeName, placeOf, readLoneStep, snapshot} from "./data.js";
import {aside, callout, code, digits, duration, heading, html, range, scroller, table} from "./dom.js";
import {sectorFigures, sectorPicture} from "./global.js";
import {bankFigures, bankPicture} from "./shared.js";
import {go} from "./state.js";

/** @typedef {import("./data.js").Snapshot} Snapshot */
/** @typedef {{text: string, rank?: number}} Figure a lower rank is better */

const KINDS = [
    ["global_load", "sectors"], ["global_store", "sectors"], ["global_atomic", "sectors"],
    ["shared_load", "wavefronts"], ["shared_store", "wavefronts"], ["shared_atomic", "wavefronts"],
    ["local_load", "sectors"], ["local_store", "sectors"], ["constant_load", "addresses"],
    ["texture_load", "sectors"], ["surface_load", "sectors"], ["surface_store", "sectors"],
];
const CONTEXT_LINES = 2;

/** @type {string | undefined} */
let openedText;

/**
 * @param {string} text a page, a snapshot, or what --json wrote
 * @returns {Snapshot}
 */
function readSnapshot(text) {
    const start = text.indexOf("{\"snapshot\": ");
    const data = JSON.parse(start < 0 ? text : text.slice(start).split("<")[0]);
    return data.snapshot ? data : {result: data, run: data.checks ? undefined : data};
}

/**
 * @param {Snapshot} shot
 * @returns {Map<string, Figure>}
 */
function figuresOf({result, run}) {
    /** @type {Map<string, Figure>} */
    const all = new Map();
    if (result.checks && result.checks.length)
        all.set("Score", result.status === "graded"
            ? {text: `${result.score} / ${result.max_score}`, rank: -result.score}
            : {text: "not graded"});
    for (const check of result.checks || [])
        all.set(check.title || check.id, ["pending", "not-graded"].includes(check.status)
            ? {text: check.status}
                : {text: `${check.score} / ${check.max_score}`, rank: -check.score});
    for (const [kind, unit] of KINDS) {
        /** @type {any[]} */
        const rows = (result.lines || []).flatMap((/** @type {any} */ line) => line[kind] || []);
        const [cost, ideal] = ["cost", "ideal"].map(key =>
            rows.reduce((sum, row) => sum + Number(row[key]), 0));
        if (rows.length)
            all.set(`${kind[0].toUpperCase()}${kind.slice(1).replace("_", " ")}s, in ${unit}`,
                    {text: `${digits(cost)} (ideal ${digits(ideal)})`, rank: cost});
    }
    for (const kernel of result.kernels || []) {
        all.set(`${kernel.name}: registers`, {text: String(kernel.registers)});
        all.set(`${kernel.name}: spill bytes`,
                {text: String(kernel.spill_bytes), rank: kernel.spill_bytes});
        all.set(`${kernel.name}: occupancy`, {text: `${Math.round(100 * kernel.occupancy)}%`});
    }
    /** @type {Map<string, number>} */
    const seconds = new Map();
    for (const {kernel, check, estimate} of (run ? run.launches : result.estimates) || [])
        if (estimate)
            seconds.set(kernel || check, (seconds.get(kernel || check) || 0) + estimate.seconds);
    seconds.forEach((rank, name) =>
        all.set(`${name}: estimated time`, {text: duration(rank), rank}));
    for (const {check, milliseconds: rank} of result.timings || [])
        if (rank > 0)
            all.set(`${check}: measured time`, {text: `${rank.toPrecision(3)} ms`, rank});
    return all;
}

/** @type {(shots: Snapshot[]) => (HTMLElement | false)[]} */
function compareFigures(shots) {
    const [before, after] = shots.map(figuresOf);
    /** @type {import("./dom.js").Child[][][]} */
    const [changed, same] = [[], []];
    for (const name of new Set([...after.keys(), ...before.keys()])) {
        const [was, is] = [before, after].map(all => all.get(name) || {text: "–"});
        const gain = Number(was.rank) - Number(is.rank);
        const mark = gain && was.text !== is.text
            ? html("span", {class: `badge ${gain > 0 ? "good" : "bad"}`},
                                 gain > 0 ? "better" : "worse") : "";
        (was.text === is.text && name !== "Score"
            ? same : changed).push([name, was.text, is.text, mark]);
    }
    const headings = ["What", "#Before", "#After", "Change"];
    return [
        changed.length ? table("Changes", headings, changed) : aside("No figure has changed."),
        same.length > 0 && html("details", {},
                                html("summary", {}, `${same.length} that are the same`),
                                table("Figures that are the same", headings, same)),
    ];
}

/** @type {(parts: import("./dom.js").Child[][]) => HTMLElement} */
const sideBySide = parts => html("div", {class: "sides"}, parts.map((children, i) =>
    html("div", {}, html("b", {}, i ? "After" : "Before"), children)));

/**
 * Lines move in an edit, so a finding counts as the same if its kind is.
 * @param {Snapshot[]} shots
 */
function compareFindings(shots) {
    /** @type {any[][]} */
    const lists = shots.map(shot => shot.result.findings);
    return sideBySide(lists.map((findings, i) => !findings.length ? [aside("None.")] :
        findings.map(finding => html("p", {}, details.finding_titles[finding.id] || finding.id,
            finding.line ? `, ${placeName(placeOf(finding))} ` : " ",
            !lists[1 - i].some(other => other.id === finding.id) &&
                html("span", {class: `badge ${i ? "bad" : "good"}`}, i ? "new" : "gone")))));
}

/** @type {(shots: Snapshot[], space: "global" | "shared") => HTMLElement[]} */
function compareWorst(shots, space) {
    const accesses = shots.map(shot => space === "global" ? shot.worst_global : shot.worst_shared);
    const steps = accesses.map(worst => worst && readLoneStep(worst));
    return !steps.every(Boolean) ? [] : [
        heading(`The costliest ${space} access`),
        sideBySide(steps.map(step => [
            aside(`A ${step.action} on ${placeName(step.place)}`),
            ...space === "global" ? [sectorFigures(step), sectorPicture(step)]
                                  : [bankFigures(step), bankPicture(step)],
        ])),
    ];
}

/**
 * Pairs the lines of two texts along their longest common subsequence.
 * @param {string[]} old
 * @param {string[]} now
 * @returns {[number, number][]} indexes; -1 where one side has no line
 */
function alignLines(old, now) {
    const common = range(old.length + 1).map(() => new Uint16Array(now.length + 1));
    for (let i = old.length - 1; i >= 0; i--)
        for (let k = now.length - 1; k >= 0; k--)
            common[i][k] = old[i] === now[k] ? common[i + 1][k + 1] + 1
                                             : Math.max(common[i + 1][k], common[i][k + 1]);
    /** @type {[number, number][]} */
    const pairs = [];
    for (let i = 0, k = 0; i < old.length || k < now.length;) {
        if (i < old.length && k < now.length &&
            (old[i] === now[k] || common[i + 1][k + 1] === common[i][k]))
            pairs.push([i++, k++]);
        else if (k === now.length || (i < old.length && common[i + 1][k] === common[i][k]))
            pairs.push([i++, -1]);
        else
            pairs.push([-1, k++]);
    }
    return pairs;
}

/** @type {(shots: Snapshot[]) => HTMLElement} */
function compareSources(shots) {
    if (!shots.every(shot => shot.result.source))
        return aside("One of the two results has no source to compare.");
    const texts = shots.map(shot => String(shot.result.source).split(/\r?\n/).slice(0, 4000));
    const pairs = alignLines(texts[0], texts[1]);
    const differs = pairs.map(([i, k]) => texts[0][i] !== texts[1][k]);
    const isShown = range(pairs.length).map(at =>
        differs.slice(Math.max(0, at - CONTEXT_LINES), at + CONTEXT_LINES + 1).includes(true));
    if (!differs.includes(true))
        return aside("The main file is the same in both.");
    return scroller("The edit", html("table", {class: "edit"}, pairs.map((pair, at) => isShown[at]
        ? html("tr", {}, pair.flatMap((line, side) => [
            html("th", {}, line >= 0 && line + 1),
            html("td", {class: differs[at] && line >= 0 && (side ? "good" : "bad")},
                 code(texts[side][line] || "")),
        ]))
        : isShown[at - 1] && html("tr", {}, html("th", {}, "⋮")))));
}

/** @type {(before: Snapshot) => (HTMLElement | false)[]} */
function compare(before) {
    const shots = [before, snapshot], [was, is] = shots.map(shot => shot.result);
    const differences = [
        Boolean(before.run) !== Boolean(snapshot.run) || (!before.run && was.lab !== is.lab)
            ? "labs or programs" : "",
        was.traffic_case && is.traffic_case && was.traffic_case !== is.traffic_case ? "cases" : "",
        was.architecture !== is.architecture ? "architectures" : "",
    ].filter(Boolean);
    return [
        heading("From ", code(String(was.file)), " to ", code(is.file)),
        differences.length > 0 && callout("warn", `The two are of different ${differences[0]}, `,
                                          "so their counts may not be comparable."),
        ...compareFigures(shots), heading("Findings"), compareFindings(shots),
        ...compareWorst(shots, "global"), ...compareWorst(shots, "shared"),
        heading("The edit"), compareSources(shots),
    ];
}

export function compareView() {
    const text = openedText === undefined ? embedded("earlier").trim() : openedText;
    const opener = html("label", {class: "opener"}, "Compare with another page or JSON result: ",
        html("input", {type: "file", accept: ".html,.htm,.json", "data-key": "opener",
            onchange: async ({target}) => {
                openedText = target.files.length ? await target.files[0].text() : openedText;
                go({});
            }}));
    if (!text && openedText === undefined)
        return [aside("There is no earlier result yet. Edit your file and run ",
                      code("make report"),
                      " again, and this view shows what the edit changed."), opener];
    try {
        return [...compare(readSnapshot(text)), opener];
    } catch (error) {
        return [callout("bad", "That file is neither a page nor a JSON result of labcheck."),
                opener];
    }
}
