/* time.js: the view of Memory and time. What limits a kernel's speed, and its occupancy. */
import {details, snapshot} from "./data.js";
import {aside, bars, code, counted, digits, heading, html, say} from "./dom.js";
import {state} from "./state.js";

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
    return [occupancy ? occupancyOf(kernel, occupancy)
                      : aside(code(kernel.name), " was not launched.")];
}
