/* table.js: lets staff sort and filter the table of students. Without it, they only read it. */
"use strict";

/**
 * @param {string} text
 * @returns {string} the same in lower case and without accents
 */
function plain(text) {
    return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

/**
 * Sorts by one column, or turns that order round. Rows without a number come last.
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 */
function sortBy(table, heading) {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const names = new Intl.Collator("en", {numeric: true});
    const rows = Array.from(table.tBodies[0].rows, row => {
        const text = row.cells[heading.cellIndex].textContent || "";
        return {row, text, number: parseFloat(text)};
    });
    if (heading.classList.contains("number"))
        rows.sort((one, other) => Number(isNaN(one.number)) - Number(isNaN(other.number)) ||
                                  sign * (one.number - other.number) || 0);
    else
        rows.sort((one, other) => sign * names.compare(one.text, other.text));
    table.tBodies[0].append(...rows.map(item => item.row));
    table.querySelectorAll("[aria-sort]").forEach(cell => cell.removeAttribute("aria-sort"));
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
}

/**
 * @param {HTMLTableElement} table
 * @returns {HTMLElement} a field that hides the rows which lack one of its words
 */
function makeFilter(table) {
    const field = Object.assign(document.createElement("input"), {type: "search"});
    const count = document.createElement("output");
    field.addEventListener("input", () => {
        const words = plain(field.value).split(/\s+/);
        const rows = Array.from(table.tBodies[0].rows);
        for (const row of rows) {
            const text = plain(Array.from(row.cells, cell => cell.textContent).join(" "));
            row.hidden = !words.every(word => text.includes(word));
        }
        count.value = ` ${rows.filter(row => !row.hidden).length} of ${rows.length}`;
    });
    const label = document.createElement("label");
    label.append("Show only ", field, count);
    return label;
}

for (const table of document.querySelectorAll("#students table")) {
    if (!(table instanceof HTMLTableElement) || !table.parentElement)
        continue;
    table.parentElement.before(makeFilter(table));
    table.parentElement.classList.add("tall");
    for (const heading of table.rows[0].cells) {
        const button = document.createElement("button");
        button.append(...heading.childNodes);
        button.addEventListener("click", () => sortBy(table, heading));
        heading.append(button);
    }
}
