// The data's types, and what all drawings share. The scripts are joined into one module.

/** @typedef {number | string} Count A string where a number would round it. */
/**
 * @typedef {object} Layout
 * @property {string} sched
 * @property {Graph & Copies} [copied] if set, the lists below are parallel to its
 * @property {number[]} cells of the address space, where the function ran
 * @property {string} ways by edge: a key of WAYS
 * @property {number[]} place by block, like the rest
 * @property {number[]} addr
 * @property {number[]} size
 * @property {number[]} trace
 * @property {Count[]} [misses]
 */
/**
 * @typedef {object} Graph Its blocks are in reverse post-order.
 * @property {number} blocks how many there are, with those that the lists leave out
 * @property {string[]} names by block
 * @property {Count[]} runs by block
 * @property {number[]} from by edge
 * @property {number[]} to by edge
 * @property {Count[]} weights by edge
 */
/**
 * @typedef {object} Copies What the parts of a layout's graph stand for in the function's own, if its blocks or its counts differ.
 * @property {number[]} origins by block: the one that it is drawn and lit with
 * @property {number[]} edge_origins by edge; -1 if inlining or promotion made it
 * @property {string[]} sources by block: the name of what it is a copy of, or ""
 * @property {number[]} copies by block: how many there are of it
 * @property {string[]} [hosts] the functions that this one is inlined into
 * @property {string[]} [callees] by block: the function that it was inlined from, or ""
 * @property {number} [inlined] how many blocks were, with those that the lists leave out
 * @property {Listing[]} [code] by block, if they are not those of the function
 */
/** @typedef {[code: string, source: string]} Listing */
/** @typedef {Graph & {share: string, layouts: Layout[], code?: Listing[]}} Func */
/**
 * @typedef {object} View The part of a function that is drawn.
 * @property {Graph & Partial<Copies>} fn
 * @property {Set<number>} shown blocks, in ascending order
 * @property {number} mostRuns
 * @property {number} heaviest
 */
/** @typedef {Record<string, string | number>} Attributes */

/** @type {(id: string) => HTMLElement} */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Record<string, string>} */
const WAYS = { f: "falls", b: "branch", j: "jump", i: "indirect" };

const exactFormat = new Intl.NumberFormat("en"), shortFormat = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @type {(n: Count | bigint) => string} */
const exact = (n) => exactFormat.format(BigInt(n));

/** @type {(n: Count | bigint) => string} */
const short = (n) => (Number(n) < 10000 ? String(n) : shortFormat.format(BigInt(n)));

/** @type {(n: Count | bigint, one: string, many?: string) => string} */
const counted = (n, one, many = one + "s") => `${exact(n)} ${Number(n) === 1 ? one : many}`;

/** @type {(address: number) => string} */
const hex = (address) => `0x${address.toString(16)}`;

/** Keeps the end of a long name, where labels tend to differ. @type {(name: string, most: number) => string} */
const clipped = (name, most) => ([...name].length > most ? "…" + [...name].slice(1 - most).join("") : name);

/** @type {(numbers: Count[]) => number} */
const largest = (numbers) => numbers.map(Number).reduce((a, b) => Math.max(a, b), 0);

/**
 * Strings become text nodes, so a name is never read as markup.
 * @type {<E extends Element>(element: E, attributes: Attributes, children: (Node | string)[]) => E}
 */
const filled = (element, attributes, children) => {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
};

/** @type {(tag: string, attributes?: Attributes, ...children: (Node | string)[]) => HTMLElement} */
const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: (Node | string)[]) => SVGElement} */
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(x: number, y: number, style: string, text: string) => SVGElement} */
const label = (x, y, style, text) => svg("text", { x, y, class: style }, text);

/** A copy lights up with its original, and inlined code with its call. @type {(view: View, block: number) => number} */
const originOf = ({ fn }, block) => fn.origins?.[block] ?? block;

/** Returns the same part of the function, with a layout's copies. @type {(view: View, layout: Layout) => View} */
const withCopies = (view, { copied }) =>
  (copied ? { ...view, fn: copied, shown: new Set([...copied.origins.keys()].filter((block) => view.shown.has(copied.origins[block]))) } : view);

/** Reports whether a block is a copy, or inlined. @type {(graph: Partial<Copies>, block: number) => boolean} */
const isAdded = ({ sources, callees }, block) => Boolean(sources?.[block] || callees?.[block]);

/** @type {(view: View, block: number) => Attributes} */
const blockAttributes = (view, block) => ({
  class: isAdded(view.fn, block) ? "block copy" : "block", "data-block": originOf(view, block), ...(view.fn.sources && { "data-own": block }),
  tabindex: -1, role: "button", "aria-label": view.fn.names[block],
});

/** @type {(view: View, edge: number) => Attributes} */
const edgeEnds = (view, edge) => {
  const origin = view.fn.edge_origins?.[edge] ?? edge;
  return { ...(origin >= 0 && { "data-edge": origin }), "data-from": originOf(view, view.fn.from[edge]), "data-to": originOf(view, view.fn.to[edge]) };
};

/** @type {(view: View, block: number, bounds: Attributes) => SVGElement} */
const blockBox = (view, block, bounds) => {
  const heat = Math.ceil(4 * Math.sqrt(Number(view.fn.runs[block]) / Math.max(view.mostRuns, 1)));
  return svg("rect", { ...bounds, rx: 3, class: `box heat${heat}` });
};

/**
 * Draws an edge along a path, with a head whose base is at x, y.
 * @param {View} view
 * @param {Layout} layout
 * @param {number} edge
 * @param {string} path
 * @param {{x: number, y: number, turn: number}} head turn is in degrees, clockwise from downward
 */
function arrow(view, layout, edge, path, head) {
  const { fn } = view, way = layout.ways[edge], weight = Number(fn.weights[edge]);
  const width = 1 + 3.5 * Math.sqrt(weight / Math.max(view.heaviest, 1)), half = 2.5 + width / 1.5;
  return svg("g", { class: weight ? way : `${way} never`, ...edgeEnds(view, edge) },
    svg("title", {}, `${edgeName(fn, edge)}: ${exact(fn.weights[edge])} (${WAYS[way]})`),
    svg("path", { class: `edge ${way}`, d: path, "stroke-width": width }),
    svg("path", { class: "head", d: `M${-half} 0H${half}L0 ${HEAD}z`, transform: `translate(${head.x} ${head.y}) rotate(${head.turn})` }));
}

/** The length of an arrow's head. */
const HEAD = 6;

/** @type {(fn: Graph, edge: number) => string} */
const edgeName = (fn, edge) => `${fn.names[fn.from[edge]]} → ${fn.names[fn.to[edge]]}`;
