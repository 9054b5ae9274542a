/* dom.js: builds elements. Strings only ever become text nodes, so users' text stays text. */

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((e: any) => void)>} Traits */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Traits} traits attributes, and listeners under names such as "onclick"
 * @param {(Child | Child[])[]} children
 */
function furnish(element, traits, children) {
    for (const [name, value] of Object.entries(traits)) {
        if (typeof value === "function")
            element.addEventListener(name.slice(2), value);
        else if (value !== undefined && value !== false)
            element.setAttribute(name, value === true ? "" : String(value));
    }
    for (const child of children.flat())
        if (child || child === 0)
            element.append(child instanceof Node ? child : String(child));
    return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Traits} traits
 * @param {(Child | Child[])[]} children
 */
export function html(tag, traits = {}, ...children) {
    return furnish(document.createElement(tag), traits, children);
}

/** @type {(tag: string, traits: Traits, ...children: (Child | Child[])[]) => SVGElement} */
export const svg = (tag, traits, ...children) =>
    furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), traits, children);

/** @type {(width: number, height: number, label: string, parts: Child[]) => SVGElement} */
export const diagram = (width, height, label, parts) =>
    svg("svg", {class: "diagram", viewBox: `0 0 ${width} ${height}`, role: "img",
                "aria-label": label, style: `max-width:${1.15 * width}px`}, parts);

/** @type {(...children: (Child | Child[])[]) => HTMLElement} */
export const say = (...children) => html("p", {}, ...children);

/** @type {(...children: (Child | Child[])[]) => HTMLElement} */
export const aside = (...children) => html("p", {class: "quiet"}, ...children);

/** @type {(tone: string, ...children: (Child | Child[])[]) => HTMLElement} */
export const callout = (tone, ...children) => html("p", {class: `callout ${tone}`}, ...children);

/** @type {(...children: (Child | Child[])[]) => HTMLElement} */
export const heading = (...children) => html("h3", {}, ...children);

/**
 * The small print after a heading.
 * @type {(...children: Child[]) => HTMLElement}
 */
export const note = (...children) => html("small", {}, " ", children);

/** @type {(text: string) => HTMLElement} */
export const code = text => html("code", {}, text);

/**
 * Findings put names in backticks.
 * @type {(text: string) => (string | HTMLElement)[]}
 */
export const withNames = text =>
    text.split(/`([^`\n]+)`/).map((part, i) => i % 2 ? code(part) : part);

/** @type {(text: string, onclick: () => void) => HTMLElement} */
export const link = (text, onclick) => html("button", {class: "link", onclick}, text);

/** @type {(label: string, ...children: Child[]) => HTMLElement} */
export const scroller = (label, ...children) =>
    html("div", {class: "scroll", role: "group", tabindex: 0, "aria-label": label}, ...children);

/** @type {(number: number) => string} */
export const digits = number => Number(number).toLocaleString("en");

/** @type {(number: number, noun: string) => string} */
export const counted = (number, noun) =>
    `${digits(number)} ${noun}${Math.abs(number) === 1 ? "" : noun.endsWith("s") ? "es" : "s"}`;

/** @type {(seconds: number) => string} */
export const duration = seconds => seconds >= 1 ? `${+seconds.toPrecision(3)} s`
    : seconds >= 1e-3 ? `${+(1e3 * seconds).toPrecision(3)} ms`
    : seconds >= 1e-6 ? `${+(1e6 * seconds).toPrecision(3)} µs`
    : `${+(1e9 * seconds).toPrecision(3)} ns`;

/** @type {(length: number, first?: number) => number[]} */
export const range = (length, first = 0) => Array.from({length}, (_, i) => first + i);

/**
 * A row of large figures.
 * @param {[value: Child, label: string, tone?: string][]} items
 */
export function figures(items) {
    return html("dl", {class: "facts"}, items.map(([value, label, tone]) =>
        html("div", {class: tone}, html("dt", {}, label), html("dd", {}, value))));
}

/**
 * @param {string} label
 * @param {string[]} headings those of numbers start with "#"
 * @param {(Child | Child[])[][]} rows
 */
export function table(label, headings, rows) {
    const classes = headings.map(text => text.startsWith("#") && "number");
    return scroller(label, html("table", {class: "tight"},
        html("thead", {}, html("tr", {}, headings.map((text, i) =>
            html("th", {scope: "col", class: classes[i]}, text.replace(/^#/, ""))))),
        html("tbody", {}, rows.map(row =>
            html("tr", {}, row.map((cell, i) => html("td", {class: classes[i]}, cell)))))));
}

/** @type {(items: [className: string, text: string][]) => HTMLElement} */
export const legend = items => html("p", {class: "legend"}, items.map(([className, text]) =>
    html("span", {}, html("i", {class: className}), text)));

/**
 * Bars that share one scale.
 * @param {{label: Child, value: number, text: string, tone: string}[]} items
 * @param {number} most
 */
export function bars(items, most) {
    return html("div", {class: "bars"}, items.flatMap(item => [
        html("span", {}, item.label),
        html("span", {class: `bar ${item.tone}`},
             html("span", {style: `width:${Math.min(100, 100 * item.value / most)}%`})),
        html("span", {}, item.text),
    ]));
}

/**
 * The wanted indexes with their neighbours. NaN stands for each long run that is left out.
 * @param {Iterable<number>} wanted
 * @param {number} low the least index to add as a neighbour
 * @param {number} high the greatest
 * @param {number} longestRun that is still shown whole
 */
export function axisAround(wanted, low, high, longestRun) {
    const near = [...wanted].flatMap(at =>
        [at - 1, at, at + 1].filter(next => next === at || (next >= low && next <= high)));
    return [...new Set(near)].sort((a, b) => a - b).flatMap((at, i, all) => {
        const gap = i ? at - all[i - 1] - 1 : 0;
        return gap > longestRun ? [NaN, at] : range(gap + 1, at - gap);
    });
}

/**
 * @typedef {object} Grid
 * @property {string} label
 * @property {string} kind its class
 * @property {number[]} columns NaN marks a gap
 * @property {number[]} rows
 * @property {(x: number, y: number) => {text?: Child, className?: string, title?: string}} cell
 * @property {(y: number) => Child} [rowLabel]
 * @property {number} [labelStep] only every such column has its number
 * @property {{x: number, y: number}} [picked]
 * @property {(x: number, y: number) => void} [pick] called on a click, or for an arrow key
 */

/** @type {(spec: Grid, event: KeyboardEvent, x: number, y: number) => void} */
function moveInGrid(spec, event, x, y) {
    const [columns, rows] = [spec.columns, spec.rows].map(axis => axis.filter(at => !isNaN(at)));
    const across = Number(event.key === "ArrowRight") - Number(event.key === "ArrowLeft");
    const down = Number(event.key === "ArrowDown") - Number(event.key === "ArrowUp");
    if (!across && !down && event.key !== "Enter")
        return;
    event.preventDefault();
    const [toX, toY] = [columns[columns.indexOf(x) + across], rows[rows.indexOf(y) + down]];
    if (spec.pick && toX !== undefined && toY !== undefined)
        spec.pick(toX, toY);
}

/** @param {Grid} spec */
export function grid(spec) {
    const {columns, rows, picked, pick, labelStep = 1} = spec;
    const hasPicked = picked && columns.includes(picked.x) && rows.includes(picked.y);
    const stop = hasPicked ? picked : {x: columns[0], y: rows[0]};
    /** @type {(x: number, y: number) => HTMLElement} */
    const cellAt = (x, y) => {
        if (isNaN(x) || isNaN(y))
            return html("td", {class: "gap"}, x === columns[0] ? "⋮" : isNaN(y) ? "" : "⋯");
        const {text, className, title} = spec.cell(x, y);
        const isStop = pick && x === stop.x && y === stop.y;
        return html("td", {
            class: className, title, onclick: pick && (() => pick(x, y)),
            "aria-selected": isStop && hasPicked ? "true" : undefined,
            tabindex: isStop ? 0 : undefined, "data-key": isStop && spec.label,
            onkeydown: isStop && (event => moveInGrid(spec, event, x, y)),
        }, html("span", {}, text));
    };
    let unlabelled = labelStep;
    const labels = columns.map((x, i) => {
        const isDue = ++unlabelled >= labelStep && !isNaN(x) &&
                      (x % labelStep === 0 || !i || isNaN(columns[i - 1]));
        unlabelled = isDue ? 0 : unlabelled;
        return html("th", {scope: "col"}, isDue && html("span", {}, x));
    });
    return html("div", {class: `scroll frame for-${spec.kind.split(" ").pop()}`, tabindex: pick
        ? undefined : 0},
        html("table", {class: `grid ${spec.kind}`, role: pick && "grid", "aria-label": spec.label,
                       style: `--columns:${columns.length}`},
            html("tr", {}, html("td", {class: "corner"}), labels),
            rows.map(y => html("tr", {},
                html("th", {scope: "row"}, isNaN(y) ? "" : spec.rowLabel ? spec.rowLabel(y) : y),
                columns.map(x => cellAt(x, y))))));
}

/**
 * Scrolls a pane, but not the page, until the element can be seen in it.
 * @param {Element} pane
 * @param {Element} element
 */
export function reveal(pane, element) {
    const outer = pane.getBoundingClientRect(), inner = element.getBoundingClientRect();
    /* The pane's end may lie below the window's. */
    const height = Math.min(outer.height, Math.max(innerHeight - outer.top, outer.height / 2));
    if (inner.top < outer.top + 24 || inner.bottom > outer.top + height)
        pane.scrollTop += inner.top - outer.top - height / 4;
    if (inner.left < outer.left || inner.right > outer.right)
        pane.scrollLeft += inner.left - outer.left - outer.width / 3;
}
