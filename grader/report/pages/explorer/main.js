/* main.js: puts the explorer into the page: its tabs, the source, and the chosen view beside it.
 *
 * A view is a function that makes its elements anew from the state. */
import {findingCallout} from "./access.js";
import {codeView, listingOf} from "./code.js";
import {compareView} from "./compare.js";
import {keepToLine, makeControls, stepBy} from "./controls.js";
import {blocksOf, isAccess, placeOf, recordings, snapshot} from "./data.js";
import {aside, html, link, range, reveal, withNames} from "./dom.js";
import {showFinding, showOutput, showStart} from "./findings.js";
import {globalView} from "./global.js";
import {orderView} from "./order.js";
import {outputView} from "./output.js";
import {sharedView} from "./shared.js";
import {markSource, prepareSource} from "./source.js";
import {costliest, go, goToStep, state, stepsOfWarp, viewOf} from "./state.js";
import {timeView} from "./time.js";

const VIEWS = [
    {id: "global", name: "Global", needs: "steps", draw: globalView},
    {id: "shared", name: "Shared", needs: "steps", draw: sharedView},
    {id: "order", name: "Order", needs: "steps", draw: orderView},
    {id: "code", name: "Machine code", needs: "kernel", draw: codeView},
    {id: "time", name: "Memory and time", needs: "kernel", draw: timeView},
    {id: "output", name: "Output", needs: snapshot.run ? "steps" : "case", draw: outputView},
    {id: "compare", name: "Before and after", needs: "", draw: compareView},
];

/** The recorded steps, from the nearest to the farthest: the warp's, the block's, and so on. */
function circles() {
    const {block, warp} = state;
    return !block ? [] : [
        stepsOfWarp(block, warp), block.steps, ...[block.launch.recording, ...recordings].map(
            recording => blocksOf(recording).flatMap(next => next.steps)),
    ];
}

/** @param {string} view */
function chooseView(view) {
    const {step, block} = state, recording = block && block.launch.recording;
    const hasWrongCell = recording && recording.actual && recording.actual.cells.includes("!");
    const needsStep = (view === "global" || view === "shared") && !(step && viewOf(step) === view);
    const near = needsStep && circles().map(steps => steps.filter(next => viewOf(next) === view))
        .find(steps => steps.length);
    if (near)
        goToStep(near.find(next => next.place === state.place) || costliest(near) || near[0],
                 {view});
    else if (view === "output" && !snapshot.run && !state.cell)
        showOutput(hasWrongCell || !snapshot.result.mismatch ? recording : undefined);
    else
        go({view, place: step && ["global", "shared", "order"].includes(view) ? step.place
                                                                             : state.place});
}

/** @param {string} place */
function chooseLine(place) {
    const owner = [state.kernel, ...range(snapshot.result.kernels.length)].find(kernel =>
        listingOf(kernel).ptx.some(row => placeOf(row) === place));
    const near = circles().map(steps => steps.filter(step => step.place === place))
        .find(steps => steps.length);
    if (state.view === "code" || state.view === "time" || !near)
        go({place, kernel: owner === undefined ? state.kernel : owner});
    else if (state.only === place)
        keepToLine("");
    else
        goToStep(near[0], {only: place, view: state.view === "order" ? "order" : viewOf(near[0])});
}

const sourcePane = document.getElementById("source") || html("section");
const controls = makeControls();
const panel = html("div", {id: "view", role: "tabpanel", tabindex: -1});
const tabs = VIEWS.map((view, i) => html("button", {
    role: "tab", id: `tab-${view.id}`, "aria-controls": "view", title: `Key ${i + 1}`,
    onclick: () => chooseView(view.id),
    onkeydown: event => {
        const move = Number(event.key === "ArrowRight") - Number(event.key === "ArrowLeft");
        if (!move)
            return;
        event.preventDefault();
        const next = tabs[(i + move + tabs.length) % tabs.length];
        next.focus();
        next.click();
    },
}, view.name));
const explorer = html("section", {class: "card", id: "explorer", "aria-label": "Explorer"},
    html("div", {role: "tablist", "aria-label": "Views"}, tabs), controls.element,
    html("div", {class: "panes"}, sourcePane, panel),
    html("p", {class: "quiet keys"},
         "Keys: 1 to 7 choose a view, and ← and → take a step. A click ",
         "on a marked line of the source keeps to that line."));

function choicesInSource() {
    if (state.view === "code")
        return listingOf(state.kernel).ptx.map(placeOf);
    return (circles()[2] || []).filter(step => isAccess(step) || state.view === "order")
        .map(step => step.place);
}

function redraw() {
    const view = VIEWS.find(next => next.id === state.view) || VIEWS[0];
    const focused = document.activeElement, hadFocus = panel.contains(focused);
    const key = focused && focused.getAttribute("data-key");
    tabs.forEach((tab, i) => {
        tab.setAttribute("aria-selected", String(VIEWS[i] === view));
        tab.tabIndex = VIEWS[i] === view ? 0 : -1;
    });
    explorer.dataset.view = view.id;
    controls.update(view.needs);
    panel.setAttribute("aria-labelledby", `tab-${view.id}`);
    if (hadFocus)
        panel.focus({preventScroll: true});
    const undrawn = state.undrawn && [findingCallout(state.undrawn),
                                      aside("No picture shows this finding.")];
    panel.replaceChildren(html("div", {}, undrawn, view.draw()));
    for (const cell of panel.querySelectorAll(".grid [aria-selected], .grid .picked"))
        reveal(cell.closest(".frame") || panel, cell);
    const successor = [...panel.querySelectorAll("[data-key]")].find(element =>
        hadFocus && element.getAttribute("data-key") === key);
    if (successor instanceof HTMLElement)
        successor.focus({preventScroll: true});
    markSource(sourcePane, state.place, new Set(choicesInSource()));
}

/** @param {KeyboardEvent} event */
function onKey(event) {
    const {target, key} = event, view = VIEWS[Number(key) - 1];
    const move = Number(key === "ArrowRight") - Number(key === "ArrowLeft");
    if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey ||
        !(target instanceof Element) || target.matches("input, select"))
        return;
    if (view)
        chooseView(view.id);
    else if (move && !target.matches(".scroll") &&
        controls.element.querySelector(".stepper:not([hidden])"))
        stepBy(move);
}

document.documentElement.classList.add("scripted");
document.querySelectorAll("#verdict").forEach(verdict => verdict.after(explorer));
Object.assign(sourcePane, {className: "", tabIndex: 0}).setAttribute("aria-label", "Source");
prepareSource(sourcePane, chooseLine);
for (const {lastChild: words} of document.querySelectorAll(".remark, #findings p.message"))
    if (words)
        words.replaceWith(...withNames(words.textContent || ""));
document.querySelectorAll("#findings h3").forEach((title, i) =>
    title.append(" ", link("Show", () => {
    showFinding(snapshot.result.findings[i]);
    explorer.scrollIntoView();
    panel.focus({preventScroll: true});
})));
showStart();
if (VIEWS.some(view => location.hash === `#${view.id}`))
    chooseView(location.hash.slice(1));
document.addEventListener("explore", redraw);
document.addEventListener("keydown", onKey);
redraw();
