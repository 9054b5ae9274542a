/* order.js: the Order view. Two threads on a timeline, and the active lanes at each step. */
import {noAccess} from "./access.js";
import {blockName, covers, elementName, fillerOf, hasBit, indexName, isAccess, placeName, threadName, touchName, touchOf, volume} from "./data.js";
import {aside, callout, code, grid, heading, html, legend, link, note, range, say, scroller} from "./dom.js";
import {go, goToStep, state, stepsOfWarp} from "./state.js";

/** @typedef {import("./data.js").Block} Block */
/** @typedef {import("./data.js").Race} Race */
/** @typedef {import("./data.js").Step} Step */
/** @typedef {{block?: Block, name: string, thread: number, marked?: Step}} Party */

const SHOWN_STEPS = 24;

/** @type {(step: Step) => string} */
const stepName = step =>
    isAccess(step) ? `${step.space} ${step.action}` : step.space === "warp"
        ? "warp barrier" : "barrier";

/** @type {(party: Party) => Step[]} */
const stepsOfParty = ({block, thread}) =>
    (block ? stepsOfWarp(block, thread >> 5) : []).filter(step => hasBit(step.lanes, thread & 31));

/**
 * A thread's steps between two barriers. Those of one line and kind are folded into one row.
 * @param {Party} party
 * @param {number} phase
 * @param {string} tone of its marked step
 */
function eventsOf(party, phase, tone) {
    /** @type {Step[][]} */
    const runs = [];
    for (const step of stepsOfParty(party)) {
        if (step.phase !== phase || step.kind === "block_barrier")
            continue;
        const since = runs.slice(runs.map(([first]) =>
            first === party.marked || !isAccess(first)).lastIndexOf(true) + 1);
        const run = step !== party.marked && isAccess(step) &&
                    since.find(([first]) => first.place === step.place && first.kind === step.kind);
        run ? run.push(step) : runs.push([step]);
    }
    const lane = party.thread & 31;
    return html("ol", {}, runs.map(([step, ...more]) => {
        const touch = touchOf(step, lane);
        return html("li", {class: step === party.marked ? `marked ${tone}` : !touch && "fence"},
            link(placeName(step.place), () => goToStep(step, {lane})), " ",
            touch ? [step.writes ? "writes " : "reads ", code(touchName(touch))] : stepName(step),
            more.length ? ` and ${more.length} more` : touch && [": ", html("b", {}, touch.value)]);
    }));
}

/** @type {(party: Party, phase: number) => HTMLElement | false} */
function barrierOf(party, phase) {
    const steps = stepsOfParty(party);
    const step = steps.find(next => next.phase === phase && next.kind === "block_barrier");
    return step ? html("div", {class: "fence"}, "barrier on ",
                       link(placeName(step.place), () => goToStep(step)))
                : html("div", {class: "end"}, party.block && party.block.leftOut[party.thread >> 5]
                    ? "later steps are left out" : party.block && "ends");
}

/**
 * The stretch around the marked steps. Time runs down within a column, and only a barrier ties one
 * column to the other.
 * @param {Party[]} parties
 * @param {string} tone
 */
function timeline(parties, tone) {
    const marked = parties.flatMap(party => party.marked ? [party.marked.phase] : []);
    const last = Math.max(0, ...parties.flatMap(stepsOfParty).map(step => step.phase));
    const phases = range(last + 1).filter(phase =>
        (marked.length ? marked : [0]).some(near => Math.abs(phase - near) <= 1));
    const isOneBlock = parties[0].block === parties[1].block;
    return scroller("Timeline", html("table", {class: `timeline ${isOneBlock ? "" : "apart"}`},
        html("tr", {}, parties.map(party => html("th", {scope: "col"}, party.name))),
        phases.flatMap((phase, i) => [
            phase !== (i ? phases[i - 1] + 1 : 0) &&
                html("tr", {}, html("td", {colspan: 2, class: "end"}, "⋮")),
            html("tr", {}, parties.map(party => html("td", {}, party.block
                ? eventsOf(party, phase, tone)
                : !i && aside("This block was left out of the page.")))),
            html("tr", {class: "joint"},
                 parties.map(party => html("td", {}, barrierOf(party, phase)))),
        ])));
}

/**
 * The two threads of a race, each with its step if the page has that.
 * @param {import("./data.js").Recording} recording
 * @param {number} number
 * @returns {Party[]}
 */
export function partiesOfRace(recording, number) {
    const race = recording.races[number];
    const launch = recording.launches.find(next => next.number === race.launch);
    return !launch ? [] : race.sides.map(side => {
        const block = launch.blocks.find(next => String(next.index) === String(side.block));
        const marked = block && stepsOfWarp(block, side.thread >> 5).filter(step => {
            const touch = step.place === side.place && step.writes === side.writes &&
                          touchOf(step, side.thread & 31);
            return touch && covers(touch, launch.arrays[race.array], race.offset);
        }).sort((a, b) => Number(b.race === number) - Number(a.race === number))[0];
        return {block, marked, thread: side.thread,
                name: `Thread ${threadName(side.thread, launch)} of block ` +
                      indexName(side.block, launch.grid)};
    });
}

/** @type {(block: Block, number: number) => HTMLElement[]} */
function raceOf({launch}, number) {
    const race = launch.recording.races[number], parties = partiesOfRace(launch.recording, number);
    const [first, second] = race.sides.map((side, i) =>
        `${parties[i].name} ${side.writes ? "writes" : "reads"} it on ${placeName(side.place)}.`);
    const [one, other] = parties.map(party => party.marked);
    const reason = String(race.sides[0].block) !== String(race.sides[1].block)
        ? "A barrier holds only within one block, and blocks run in any order."
        : one && other && one.phase !== other.phase
            ? "The barrier between them does not wait for an asynchronous copy."
            : "No barrier lies between the two, so a GPU may run either one first.";
    return [
        heading("A race on ", code(elementName(launch.arrays[race.array], race.offset))),
        callout("bad", `${first} ${second} ${reason}`), timeline(parties, "bad"),
    ];
}

/**
 * A thread that does not wait at this barrier, if there is one.
 * @type {(block: Block, step: Step) => number | undefined}
 */
function absentFrom(block, step) {
    const waiting = block.steps.filter(next =>
        next.kind === step.kind && next.phase === step.phase && next.place === step.place);
    return step.kind !== "block_barrier" ? undefined : range(volume(block.launch.size)).find(
        thread => !block.leftOut[thread >> 5] &&
                  !waiting.some(next => next.warp === thread >> 5 &&
                      hasBit(next.lanes, thread & 31)));
}

/** @type {(block: Block, step: Step) => HTMLElement[]} */
function pairOf(block, step) {
    const touch = touchOf(step, state.lane), threads = volume(block.launch.size);
    const filler = touch && step.kind === "shared_load" ? fillerOf(touch) : undefined;
    const own = 32 * step.warp + state.lane;
    const [other = (own + (threads > 32 ? 32 : 1)) % threads] = [
        state.other, filler && filler.thread !== own ? filler.thread : absentFrom(block, step),
    ].filter(thread => thread !== undefined);
    const parties = [own, other].map((thread, i) => ({
        block, thread,
        marked: !i ? step : filler && filler.thread === thread ? filler.step : undefined,
        name: `Thread ${threadName(thread, block.launch)} of block ${blockName(block)}`,
    }));
    const field = html("label", {class: "inline"}, "the second is number ", html("input", {
        type: "number", min: 0, max: threads - 1, value: other, "data-key": "other",
        onchange: ({target}) =>
            go({other: Math.max(0, Math.min(threads - 1, Math.round(target.value) || 0))}),
    }));
    return [heading("Two threads", note(field)), timeline(parties, "")];
}

/** @type {(block: Block, step: Step) => HTMLElement[]} */
function activeLanes(block, step) {
    const steps = stepsOfWarp(block, step.warp), at = steps.indexOf(step);
    const from = Math.max(0, Math.min(at - SHOWN_STEPS / 2, steps.length - SHOWN_STEPS));
    return [
        heading(`Active lanes of warp ${step.warp}`, steps.length > SHOWN_STEPS &&
                note(`steps ${from + 1} to ${from + SHOWN_STEPS} of ${steps.length}`)),
        grid({
            label: "Lanes from left to right, steps from top to bottom", kind: "map activity",
            columns: range(32), rows: range(Math.min(SHOWN_STEPS, steps.length), from),
            labelStep: 4,
            rowLabel: y => `${placeName(steps[y].place)}, ${stepName(steps[y])}`,
            picked: {x: state.lane, y: at}, pick: (lane, y) => goToStep(steps[y], {lane}),
            cell: (lane, y) => hasBit(steps[y].lanes, lane)
                ? {className: isAccess(steps[y]) ? "lane" : "lane good", title: `Lane ${lane}`}
                : {title: `Lane ${lane} is idle`},
        }),
        legend([["lane", "takes part"], ["lane good", "waits at a barrier"], ["", "idle"]]),
    ];
}

/** @type {(recording: import("./data.js").Recording, number: number) => boolean} */
export function goToRace(recording, number) {
    const {place, sides} = recording.races[number];
    const parties = partiesOfRace(recording, number).filter((party, i) =>
        party.marked && sides[i].place === place);
    const {marked, thread = 0} = parties.pop() || partiesOfRace(recording, number)[1] || {};
    if (marked)
        goToStep(marked, {view: "order", lane: thread & 31, only: "", other: undefined});
    return Boolean(marked);
}

export function orderView() {
    const {block, step} = state;
    if (!block || !step)
        return [noAccess("any")];
    const {recording} = block.launch, {races} = recording;
    const shown = state.other !== undefined ? -1 : races.findIndex((_, number) =>
        partiesOfRace(recording, number).some(party => party.marked === step));
    const others = range(races.length).filter(number => number !== shown);
    return [
        ...shown >= 0 ? raceOf(block, shown) : pairOf(block, step),
        aside("Time runs down each column. Only a barrier makes one thread wait for the other."),
        others.length > 0 && say(shown >= 0 ? "Other races: " : "Races: ", others.flatMap(number =>
            [link(placeName(races[number].place), () => goToRace(recording, number)), " "])),
        ...activeLanes(block, step),
    ];
}
