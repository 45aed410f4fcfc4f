// The whole program's address space by heat, in rows like the lines of a text.

/** @typedef {{name: string, origin: number, first: number, cells: number}} Region An object's cells. It starts on a new row. */
/**
 * @typedef {object} Space
 * @property {number} cell_bytes
 * @property {number} columns
 * @property {Region[]} regions
 * @property {{heat: string, owners: number[], hot: number}[]} maps by layout; heat and owners are by cell
 */

const MAP_LEFT = 120, MAP_WIDTH = 512, MAP_HEIGHT = 260, LABEL_HEIGHT = 12, HOTTEST_LEVEL = 7;

/** @type {(bytes: number) => string} */
const size = (bytes) => (bytes < 10240 ? counted(bytes, "byte") : `${exact(Math.round(bytes / 1024))} KiB`);

/**
 * @param {Choice} choice
 * @param {number} layout
 */
function drawMap({ overview, f, fn }, layout) {
  const { cell_bytes, columns, maps } = overview.space, { heat, owners, hot } = maps[layout], name = called(overview.scheds[layout]);
  const rows = Math.ceil(heat.length / columns), width = MAP_WIDTH / columns, height = Math.min(16, Math.max(3, Math.floor(MAP_HEIGHT / rows)));
  /** @type {(cell: number) => string} */
  const square = (cell) => `M${MAP_LEFT + (cell % columns) * width} ${Math.floor(cell / columns) * height}h${width}v${height}h${-width}z`;
  const levels = Array.from({ length: HOTTEST_LEVEL + 1 }, () => "");
  for (const digit of heat.matchAll(/\d/g)) levels[Number(digit[0])] += square(digit.index);
  const here = fn?.layouts[layout].cells ?? [...owners.keys()].filter((cell) => f >= 0 && owners[cell] === f);

  const cells = svg("g", { class: "cells" }, ...levels.map((d, level) => svg("path", { class: `level${level}`, d })));
  const map = svg("svg", { viewBox: `0 -2 ${MAP_LEFT + MAP_WIDTH + 2} ${rows * height + LABEL_HEIGHT}`, role: "img", "aria-label": `The code under ${name}, by heat` },
    cells, svg("path", { class: "here", d: here.map(square).join("") }), ...mapLabels(overview.space, height));
  const pointed = html("p", { class: "note pointed" });
  /** @type {(event: MouseEvent) => number} */
  const cellAt = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(/** @type {SVGGraphicsElement} */ (map).getScreenCTM()?.inverse());
    return Math.floor(y / height) * columns + Math.min(columns - 1, Math.max(0, Math.floor((x - MAP_LEFT) / width)));
  };
  cells.addEventListener("mousemove", (event) => (pointed.textContent = describeCell(overview, layout, cellAt(event))));
  cells.addEventListener("mouseleave", () => (pointed.textContent = ""));
  cells.addEventListener("click", (event) => {
    const owner = overview.names[owners[cellAt(event)]];
    if (owner !== undefined) follow(addressWith(writeFunction(owner)));
  });
  return html("figure", {}, html("figcaption", {}, html("b", {}, name), `: 99% of the heat is in ${counted(hot, "cell")}, or ${size(hot * cell_bytes)}`), map, pointed);
}

/**
 * Names the objects, the largest first, and then gives addresses, wherever there is room.
 * @param {Space} space
 * @param {number} height of a row
 */
function mapLabels({ regions, columns, cell_bytes }, height) {
  const /** @type {SVGElement[]} */ labels = [], /** @type {number[]} */ tops = [], step = Math.ceil(3 * LABEL_HEIGHT / height / 4) * 4 * columns;
  /** @type {(cell: number, style: string, text: string) => void} */
  const add = (cell, style, text) => {
    const top = cell / columns * height;
    if (tops.some((other) => Math.abs(other - top) < LABEL_HEIGHT)) return;
    tops.push(top);
    labels.push(label(MAP_LEFT - 8, top + 4, style, text), svg("path", { class: "tick", d: `M${MAP_LEFT} ${top}h-5` }));
  };
  for (const { name, first } of [...regions].sort((a, b) => b.cells - a.cells)) if (name) add(first, "end", name.length > 17 ? `${name.slice(0, 16)}…` : name);
  for (const { origin, first, cells } of regions) for (let cell = 0; cell < cells; cell += step) add(first + cell, "end faint", hex(origin + cell * cell_bytes));
  return labels;
}

/** @type {(overview: Overview, layout: number, cell: number) => string} */
const describeCell = ({ names, space: { regions, cell_bytes, maps } }, layout, cell) => {
  const region = regions.find(({ first, cells }) => first <= cell && cell < first + cells), { heat, owners } = maps[layout];
  if (!region) return "";
  const what = heat[cell] === "0" ? "never ran" : names[owners[cell]] ?? "a function that is not listed";
  return `${region.name} ${hex(region.origin + (cell - region.first) * cell_bytes)}: ${what}`.trim();
};

/** @param {Space} space */
function mapNote({ cell_bytes, regions }) {
  const scale = svg("svg", { width: 12 * HOTTEST_LEVEL, height: 12, "aria-hidden": "true" },
    ...Array.from({ length: HOTTEST_LEVEL }, (_, i) => svg("rect", { class: `level${i + 1}`, x: 12 * i, width: 12, height: 12 })));
  return [`All the code by address, in cells of ${size(cell_bytes)}. Grey never ran, and each step of `, scale,
    ` is ten times the heat: the bytes of each block, times its runs.${regions[0].name && " A function that keeps its order is one block."}`,
    " Blue marks the chosen function. Point at a cell for the function of its hottest block, and click to draw that."];
}
