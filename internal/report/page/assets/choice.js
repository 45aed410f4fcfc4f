// What an address chooses. This is the page's only state: all else is drawn from it.

/**
 * @typedef {object} Mark What is lit.
 * @property {number} block
 * @property {number} [edge] one that leaves it
 * @property {{layout: number, block: number}} [own] one of the blocks that it became, in a layout with copies
 */
/** @typedef {[value: string, text: string][]} Options */
/**
 * @typedef {object} Choice
 * @property {Case} view
 * @property {Overview} overview
 * @property {Metric} metric
 * @property {number} rival the layout that is set against the first
 * @property {string} order a key of ORDERS
 * @property {string} find
 * @property {number} f the function, or -1 if none ran
 * @property {Func} [fn] its drawing, if the page has one
 * @property {number[]} layouts those that are drawn; the rival always is
 * @property {number} colouring
 * @property {number} limit
 * @property {Mark} [mark]
 * @property {string[]} open the ids of the folds
 * @property {string} show the id of the part to scroll to, or ""
 * @property {Map<string, {options: Options, index: number}>} menus by id, which is the address's key
 * @property {URLSearchParams} address the same choice, in which no default can shift when another key changes
 * @property {string[]} unknown what the address names and the page lacks
 */

/** @type {Options} */
const LIMITS = [["30", "the 30 hottest blocks"], ["100", "the 100 hottest blocks"], ["400", "the 400 hottest blocks"], ["Infinity", "every block that ran"]];

/** The keys of an address, each with what a message calls it. */
const KEYS = new Map(Object.entries({
  program: "program", setting: "setting", metric: "metric", rival: "layout", order: "order", find: "search", function: "function", layouts: "layout",
  colouring: "layout", limit: "limit", block: "block", to: "edge to", in: "layout", copy: "copy", open: "table", show: "part",
}));

/** Reads an address's keys, and notes each value that is not on offer. */
class Reader {
  /** @type {string[]} */
  unknown = [];
  /** @type {Choice["menus"]} */
  menus = new Map();

  /** @param {URLSearchParams} asked */
  constructor(asked) {
    this.address = new URLSearchParams(asked);
    for (const key of new Set(asked.keys())) {
      if (KEYS.has(key)) continue;
      this.unknown.push(`choice named “${key}”`);
      this.address.delete(key);
    }
  }

  /**
   * Returns where the key's values are among those on offer.
   * @param {string} key
   * @param {string[]} offered
   */
  all(key, offered) {
    return this.address.getAll(key).flatMap((value) => {
      if (offered.includes(value)) return [offered.indexOf(value)];
      if (value === "") return [];
      this.unknown.push(`${KEYS.get(key)} “${value}”`);
      this.address.delete(key, value);
      return [];
    });
  }

  /** @type {(key: string, offered: string[]) => number | undefined} */
  one = (key, offered) => this.all(key, offered)[0];

  /** @type {(key: string, options: Options, byDefault?: number) => number} */
  menu = (key, options, byDefault = 0) => {
    const index = this.one(key, options.map(([value]) => value)) ?? byDefault;
    this.menus.set(key, { options, index });
    return index;
  };
}

/**
 * @param {URLSearchParams} asked
 * @returns {Promise<Choice>}
 */
async function readChoice(asked) {
  const read = new Reader(asked), { address, menus, unknown } = read;
  const programs = [...new Map(CONTENTS.views.map(({ program, label }) => [program, label]))], [program] = programs[read.menu("program", programs)];
  const views = CONTENTS.views.filter((view) => view.program === program), view = views[read.menu("setting", views.map(({ setting }) => [setting, setting]))];
  const data = DATA[view.data].children, overview = await unpackOverview(data[0]), { scheds, names } = overview;

  const metrics = CONTENTS.metrics.filter(({ column }) => column in overview.scores || column in view.wholes);
  const metric = metrics[read.menu("metric", metrics.map(({ column, caption }) => [column, `${column}: ${caption}`]))];
  /** @type {Options} */
  const layoutOptions = scheds.map((sched) => [sched, called(sched)]);
  const rival = read.menu("rival", layoutOptions, bestRival(view, overview, metric));
  const orders = Object.entries(ORDERS), [order] = orders[read.menu("order", orders.map(([key, { text }]) => [key, text]))];

  const f = read.one("function", names) ?? (names.length > 0 ? 0 : -1), fn = f >= 0 && data[f + 1] ? await unpackFunction(data[f + 1]) : undefined;
  const ticked = read.all("layouts", scheds), others = address.has("layouts") || !fn ? ticked : notable(overview, f, rival);
  const folds = [...document.querySelectorAll("details")].map(({ id }) => id), parts = [...document.querySelectorAll("main [id]")].map(({ id }) => id);
  const choice = {
    view, overview, metric, rival, order, f, fn, menus, address, unknown, find: address.get("find") ?? "",
    layouts: [...scheds.keys()].filter((layout) => layout === rival || others.includes(layout)),
    colouring: read.menu("colouring", layoutOptions, rival), limit: Number(LIMITS[read.menu("limit", LIMITS)][0]), mark: fn && readMark(read, fn),
    open: read.all("open", folds).map((i) => folds[i]),
    show: parts[read.one("show", parts) ?? -1] ?? (asked.has("function") ? "one-function" : asked.has("program") ? "explorer" : ""),
  };
  for (const [key, value] of Object.entries({ program, setting: view.setting, metric: metric.column, rival: scheds[rival], function: names[f] })) {
    if (value) address.set(key, value);
  }
  return choice;
}

/**
 * Returns the best layout other than the baseline, if there is another.
 * @type {(view: Case, overview: Overview, metric: Metric) => number}
 */
const bestRival = (view, { scheds, scores }, { column, more_is_better }) => {
  const costs = (scores[column]?.all ?? scheds.map((sched) => view.wholes[column][sched])).map((n) => Number(n) * (more_is_better ? -1 : 1));
  return [...scheds.keys()].slice(1).sort((a, b) => costs[a] - costs[b])[0] ?? 0;
};

/**
 * Picks as many layouts as fit on a screen: the first, the rival, and of the others the function's best by misses and by taken transfers.
 * @type {(overview: Overview, f: number, rival: number) => number[]}
 */
const notable = ({ scheds, scores }, f, rival) => {
  /** @type {(score?: Score) => number[]} */
  const rankedBy = (score) => (score ? [...scheds.keys()].slice(1).sort((a, b) => Number(score.functions[a][f]) - Number(score.functions[b][f])) : []);
  return [...new Set([0, rival, ...rankedBy(scores.icache_misses).slice(0, 1), ...rankedBy(scores.taken)])].slice(0, 3);
};

/**
 * Returns what an address calls each block: its name, which outlasts a change of setting, with a number if that repeats.
 * @param {Graph} graph
 */
function blockKeys({ names }) {
  const /** @type {Set<string>} */ keys = new Set();
  names.forEach((name, block) => keys.add(keys.has(name) ? `${name} #${block}` : name));
  return [...keys];
}

/** @type {(read: Reader, fn: Func) => Mark | undefined} */
const readMark = (read, fn) => {
  const keys = blockKeys(fn), block = read.one("block", keys);
  if (block === undefined) return undefined;
  const exits = exitsOf(fn, block), edge = exits[read.one("to", exits.map((exit) => keys[fn.to[exit]])) ?? -1];
  const layout = read.one("in", fn.layouts.map(({ sched }) => sched)) ?? -1, copied = fn.layouts[layout]?.copied;
  const own = read.one("copy", copied ? blockKeys(copied) : []);
  return own === undefined ? { block, edge } : { block: copied?.origins[own] ?? block, own: { layout, block: own } };
};

/** @typedef {Record<string, string[]>} Changes By key of the address. An empty list drops one. */

/** @type {Changes} */
const NO_MARK = { block: [], to: [], in: [], copy: [] };

/** @type {(fn: Func, mark: Mark) => Changes} */
const writeMark = (fn, { block, edge, own }) => {
  const keys = blockKeys(fn), layout = own && fn.layouts[own.layout];
  return {
    block: [keys[block]], to: edge === undefined ? [] : [keys[fn.to[edge]]],
    in: layout ? [layout.sched] : [], copy: own && layout?.copied ? [blockKeys(layout.copied)[own.block]] : [],
  };
};

/** @type {(name: string) => Changes} */
const writeFunction = (name) => ({ function: [name], ...NO_MARK, show: ["one-function"] });
