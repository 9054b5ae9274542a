/* source.js: colours the listing, and marks the line that the explorer is on. */
import {html, reveal} from "./dom.js";

/** @type {Map<string, HTMLElement>} */
const sourceLines = new Map();

/* Only comments and CUDA's own words stand out: they are what a reader of these labs looks for. */
const TOKENS = new RegExp([
    /(\/\/.*|\/\*.*?(?:\*\/|$))/, /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/,
    /(\b(?:__|cuda|threadIdx|blockIdx|gridDim|blockDim)\w*)/,
].map(part => part.source).join("|"), "g");

/**
 * @param {Element} line
 * @param {boolean} isInComment at its start
 * @returns {boolean} the same at its end
 */
function colour(line, isInComment) {
    const opening = isInComment ? "/* " : "", text = opening + line.textContent;
    const parts = [];
    let end = opening.length, last = "";
    for (const {0: token, 1: comment, 2: word, index = 0} of text.matchAll(TOKENS)) {
        if (!comment && !word)
            continue;
        const start = Math.max(index, end);
        parts.push(text.slice(end, start),
                   html(comment ? "i" : "b", {}, text.slice(start, index + token.length)));
        end = index + token.length;
        last = token;
    }
    line.replaceChildren(...parts, text.slice(end));
    return last.startsWith("/*") && !last.slice(2).endsWith("*/");
}

/**
 * @param {HTMLElement} pane
 * @param {(place: string) => void} choose called for a click on a line
 */
export function prepareSource(pane, choose) {
    let isInComment = false;
    for (const line of pane.querySelectorAll("div")) {
        const place = line.dataset.place || "";
        sourceLines.set(place, line);
        isInComment = colour(line.children[1], isInComment);
        line.addEventListener("click", event => {
            if (!(event.target instanceof HTMLAnchorElement) && !String(getSelection()))
                choose(place);
        });
    }
}

/** @type {(place: string) => string} */
export function sourceText(place) {
    const line = sourceLines.get(place);
    return line ? (line.children[1].textContent || "").trim() : "";
}

/**
 * @param {HTMLElement} pane
 * @param {string} current
 * @param {Set<string>} choices the lines that lead somewhere
 */
export function markSource(pane, current, choices) {
    for (const [place, line] of sourceLines) {
        line.classList.toggle("current", place === current);
        line.classList.toggle("choice", choices.has(place));
        if (place === current)
            reveal(pane, line);
    }
}
