// A program's functions, by their change from the baseline to the rival.

const LISTED_ROWS = 100;

/** Each sorts by a key, the least first. A gain is negative. @type {Record<string, {text: string, key: (loss: number, before: number) => number}>} */
const ORDERS = {
  change: { text: "largest change", key: (loss) => -Math.abs(loss) },
  loss: { text: "worst loss", key: (loss) => -loss },
  gain: { text: "best gain", key: (loss) => loss },
  count: { text: "largest count", key: (_, before) => -before },
};

/**
 * @typedef {object} Breakdown A metric under the baseline and the rival, as pairs of numbers.
 * @property {string} caption
 * @property {bigint[][]} [functions] absent if only the whole is counted
 * @property {bigint[]} [executing] the part of the whole that is no function's
 * @property {(bigint | number)[]} whole
 */

/** @type {(choice: Choice) => Breakdown} */
const breakdown = ({ view, overview: { scheds, names, scores }, metric: { column, caption }, rival }) => {
  const sides = [0, rival];
  /** @type {(column: string) => (bigint | number)[]} */
  const whole = (column) => sides.map((layout) => view.wholes[column][scheds[layout]]).map((text) => (/^\d+$/.test(text) ? BigInt(text) : Number(text)));
  /** @type {(weights: [column: string, weight: number][]) => bigint[][]} */
  const weighed = (weights) => names.map((_, f) =>
    sides.map((layout) => weights.reduce((sum, [column, weight]) => sum + BigInt(weight) * BigInt(scores[column].functions[layout][f]), 0n)));
  if (column in scores) return { caption, functions: weighed([[column, 1]]), whole: sides.map((layout) => BigInt(scores[column].all[layout])) };
  if (column !== "cycles") return { caption: `${caption}: counted here only for the whole program`, whole: whole(column) };
  return {
    caption: `${caption}; a function’s are those lost to taken transfers, mispredicts and misses`,
    functions: weighed(Object.entries(view.costs)), executing: whole("instructions").map(BigInt), whole: whole(column),
  };
};

/**
 * Returns the functions that the search finds, in the chosen order.
 * @type {(choice: Choice, counts?: bigint[][]) => number[]}
 */
const findFunctions = ({ overview: { names }, metric, order, find }, counts) => {
  const words = find.toLowerCase().split(/\s+/), sign = metric.more_is_better ? -1 : 1;
  const found = [...names.keys()].filter((f) => words.every((word) => names[f].toLowerCase().includes(word)));
  const keys = names.map((name, f) =>
    (name === find.trim() ? -Number.MAX_VALUE : counts ? ORDERS[order].key(sign * Number(counts[f][1] - counts[f][0]), Number(counts[f][0])) : 0));
  return found.sort((a, b) => keys[a] - keys[b]);
};

/**
 * Makes the table, whose rows add up to the whole program, and tells what the search found.
 * @param {Choice} choice
 */
function changesTable(choice) {
  const { overview: { scheds, names }, rival, find } = choice, { caption, functions, executing, whole } = breakdown(choice);
  const found = findFunctions(choice, functions), listed = found.slice(0, LISTED_ROWS);
  /** @type {(name: Node | string, counts?: (bigint | number)[]) => HTMLElement} */
  const row = (name, counts) => html("tr", {}, ...[name, ...(counts ? changeCells(counts, Number(whole[0])) : ["", "", "", ""])].map((cell) => html("td", {}, cell)));
  const rest = functions && [0, 1].map((side) => listed.reduce((left, f) => left - functions[f][side], BigInt(whole[side]) - (executing?.[side] ?? 0n)));
  const parts = [
    ...tableParts(caption, ["function", called(scheds[0]), called(scheds[rival]), "change", "of the program"],
      listed.map((f) => row(html("a", { href: "#", "data-function": names[f], title: names[f] }, names[f]), functions?.[f]))),
    html("tfoot", {}, ...(rest?.some(Boolean) ? [row("the other functions", rest)] : []),
      ...(executing ? [row("executing the instructions", executing)] : []), row("the whole program", whole)),
  ];
  const cut = found.length > listed.length ? `; the first ${listed.length} are listed` : "";
  return { parts, found: find && found.length === 0 ? "No listed function has that in its name." : `${counted(found.length, "function")}${cut}.` };
}

/** @type {(counts: (bigint | number)[], whole: number) => string[]} */
const changeCells = ([before, after], whole) => {
  const change = typeof before === "bigint" && typeof after === "bigint" ? after - before : Number(after) - Number(before), sign = change > 0 ? "+" : "";
  return [exactFormat.format(before), exactFormat.format(after), sign + exactFormat.format(change), whole ? `${sign}${(100 * Number(change) / whole).toFixed(1)}%` : ""];
};
