// A function's numbers under each layout, and the edges, copies and inlined blocks that explain them.

/** @type {[column: string, heading: string, best?: "least" | "most"][]} */
const COLUMNS = [
  ["taken", "taken", "least"], ["cond_taken", "= branches"], ["jumps", "+ jumps"], ["indirect", "+ indirect"],
  ["fallthroughs", "fall-throughs", "most"], ["mispredicts", "mispredicts", "least"], ["icache_misses", "misses", "least"],
  ["traces", "traces"], ["code_bytes", "bytes"], ["copies", "copies"], ["copied_bytes", "bytes copied"],
];

/** @type {(caption: string, headings: string[], rows: HTMLElement[]) => HTMLElement[]} */
const tableParts = (caption, headings, rows) => [
  html("caption", {}, caption),
  html("thead", {}, html("tr", {}, ...headings.map((heading) => html("th", {}, heading)))),
  html("tbody", {}, ...rows),
];

/** @param {Choice} choice */
function totalsTable({ overview: { scheds, scores }, f }) {
  const columns = COLUMNS.filter(([column]) => column in scores);
  const rows = scheds.map((sched, layout) => html("tr", {},
    html("td", {}, html("label", {}, html("input", { type: "checkbox", value: sched, autocomplete: "off" }), called(sched))),
    ...columns.map(([column, , best]) => {
      const totals = scores[column].functions.map((counts) => BigInt(counts[f]));
      const leads = totals.map((other) => (other - totals[layout]) * (best === "most" ? -1n : 1n));
      const wins = best && leads.every((lead) => lead >= 0n) && leads.some((lead) => lead > 0n);
      return html("td", { "data-column": column }, html(wins ? "b" : "span", {}, exact(totals[layout])));
    })));
  return tableParts("The whole function; tick the layouts to draw", ["layout", ...columns.map(([, heading]) => heading)], rows);
}

/**
 * Tells, for each edge of the function, how often a layout crosses and takes it, and in which way or ways.
 * @param {Func} fn
 * @param {Layout} layout
 */
function crossings(fn, { copied, ways }) {
  const all = fn.from.map(() => ({ crossed: 0n, taken: 0n, ways: "" }));
  (copied ?? fn).weights.forEach((weight, edge) => {
    const own = all[copied?.edge_origins[edge] ?? edge];
    if (!own) return;
    own.crossed += BigInt(weight);
    if (Number(weight) > 0 && !own.ways.includes(ways[edge])) own.ways += ways[edge];
    if (ways[edge] !== "f") own.taken += BigInt(weight);
  });
  return all;
}

/**
 * Lists the edges that some of the layouts take more often than others, the heaviest first.
 * @param {Func} fn
 * @param {Layout[]} layouts
 */
function differencesTable(fn, layouts) {
  if (layouts.length < 2) return [];
  const crossed = layouts.map((layout) => crossings(fn, layout));
  const edges = [...fn.from.keys()]
    .filter((edge) => new Set(crossed.map((own) => own[edge].taken)).size > 1)
    .sort((a, b) => Number(fn.weights[b]) - Number(fn.weights[a]));
  if (edges.length === 0) return [html("caption", {}, "These layouts take each of the function’s own edges equally often")];
  const rows = edges.map((edge) => html("tr", { "data-edge": edge, tabindex: -1 },
    html("td", {}, edgeName(fn, edge)), html("td", {}, exact(fn.weights[edge])),
    ...crossed.map(({ [edge]: { crossed, taken, ways } }) => html("td", { class: ways },
      crossed < BigInt(fn.weights[edge]) ? `${exact(taken)} taken of ${exact(crossed)} left here` : WAYS[ways] ?? `${exact(taken)} taken`))));
  return tableParts(`Where the layouts differ: ${counted(edges.length, "edge")}`, ["edge", "count", ...layouts.map(({ sched }) => called(sched))], rows);
}

/**
 * Lists the copies and inlined blocks in the drawn layouts, each with counts of its own, the hottest first.
 * @param {Choice} choice
 * @param {Func} fn
 */
function copiesTable({ overview: { scores }, f, layouts }, fn) {
  const copies = layouts.reduce((n, layout) => n + Number(scores.copies?.functions[layout][f] ?? 0), 0);
  const inlined = layouts.reduce((n, layout) => n + (fn.layouts[layout].copied?.inlined ?? 0), 0), all = copies + inlined;
  if (all === 0) return [];
  const rows = layouts.flatMap((layout) => {
    const { sched, copied, size, misses } = fn.layouts[layout];
    if (!copied) return [];
    const { names, sources, callees, origins, runs } = copied;
    return [...names.keys()].filter((block) => isAdded(copied, block)).sort((a, b) => Number(runs[b]) - Number(runs[a])).map((block) =>
      html("tr", { "data-sched": sched, "data-block": origins[block], "data-own": block, tabindex: -1 },
        ...[names[block], sources[block] || (callees?.[block] ?? ""), called(sched), exact(runs[block]), exact(size[block]), ...(misses ? [exact(misses[block])] : [])]
          .map((text) => html("td", {}, text))));
  });
  const kinds = [copies && counted(copies, "copy", "copies"), inlined && counted(inlined, "inlined block")].filter(Boolean).join(" and ");
  const idle = all > rows.length ? `; ${exact(all - rows.length)} belong to blocks that never ran, and are not listed` : "";
  return tableParts(kinds + idle, [inlined ? "block" : "copy", "of", "layout", "runs", "bytes", ...(scores.icache_misses ? ["misses"] : [])], rows);
}

/** Tells where else a layout runs the function. @param {Layout} layout */
function hostsNote({ sched, copied }) {
  if (!copied?.hosts) return [];
  const named = copied.hosts.slice(0, 8), more = copied.hosts.length - named.length;
  return [html("p", { class: "note" }, `In ${called(sched)} it is inlined into ${named.join(", ")}${more ? ` and ${exact(more)} more` : ""}. What runs there counts there.`)];
}
