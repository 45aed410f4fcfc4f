// Draws a choice. A part whose inputs are the same is left alone, and so keeps its focus and its scroll position.

/** The choice that was drawn last. @type {Choice | undefined} */
let shown;

/** By part: what it was last drawn from. @type {WeakMap<Element, unknown[]>} */
const drawnFrom = new WeakMap();

/**
 * Fills a part anew if its inputs have changed, and reports whether they have.
 * @type {(element: Element, inputs: unknown[], children: () => (Node | string)[]) => boolean}
 */
const redraw = (element, inputs, children) => {
  if (drawnFrom.get(element)?.every((input, i) => input === inputs[i])) return false;
  drawnFrom.set(element, inputs);
  element.replaceChildren(...children());
  return true;
};

/** @param {Choice} choice */
function show(choice) {
  for (const [id, { options, index }] of choice.menus) {
    redraw(part(id), [JSON.stringify(options)], () => options.map(([value, text]) => new Option(text, value)));
    /** @type {HTMLSelectElement} */ (part(id)).selectedIndex = index;
    if (id === "setting") /** @type {HTMLElement} */ (part(id).parentElement).hidden = options.length < 2;
  }
  part("notice").textContent = choice.unknown.length ? `The link names what this page lacks: ${choice.unknown.join(", ")}. The default is shown instead.` : "";
  const target = document.getElementById(choice.show);
  for (const fold of document.querySelectorAll("details")) fold.open = choice.open.includes(fold.id) || fold.contains(target);
  showProgram(choice);
  part("one-function").hidden = choice.f < 0;
  if (choice.f >= 0) showFunction(choice);
  for (const group of document.querySelectorAll("nav, #explorer .stops")) setStop(group);
  shown = choice;
}

/** @param {Choice} choice */
function showProgram(choice) {
  const { view, overview, rival, metric, order, find, f } = choice;
  part("program-note").textContent = view.note;
  redraw(part("maps"), [overview, rival, f], () => [...new Set([0, rival])].map((layout) => drawMap(choice, layout)));
  redraw(part("map-note"), [overview], () => mapNote(overview.space));
  const search = /** @type {HTMLInputElement} */ (part("find"));
  if (search.value !== find) search.value = find;
  redraw(part("changes"), [view, rival, metric, order, find], () => {
    const { parts, found } = changesTable(choice);
    part("found").textContent = found;
    part("changes-pane").scrollTop = 0;
    return parts;
  });
  for (const link of part("changes").querySelectorAll("a")) link.setAttribute("aria-current", String(link.dataset.function === overview.names[f]));
}

/** @param {Choice} choice */
function showFunction(choice) {
  const { overview, f, fn, layouts, rival } = choice;
  part("function").textContent = part("function").title = overview.names[f];
  part("share").textContent = fn?.share ?? "";
  redraw(part("totals"), [overview, f], () => totalsTable(choice));
  part("totals").querySelectorAll("input").forEach((box, layout) => {
    [box.checked, box.disabled] = [layouts.includes(layout), layout === rival || !fn];
    box.title = layout === rival ? "The Layout menu chooses this one" : "";
  });
  redraw(part("differences"), [fn, String(layouts)], () => (fn ? differencesTable(fn, layouts.map((layout) => fn.layouts[layout])) : []));
  redraw(part("copies"), [fn, String(layouts)], () => (fn ? copiesTable(choice, fn) : []));
  redraw(part("hosts"), [fn, String(layouts)], () => (fn ? layouts.flatMap((layout) => hostsNote(fn.layouts[layout])) : []));
  [part("undrawn").hidden, part("drawings").hidden] = [Boolean(fn), !fn];
  if (fn) showBlocks(choice, fn);
}

/**
 * @param {Choice} choice
 * @param {Func} fn
 */
function showBlocks({ overview: { scores }, f, layouts, colouring, limit, mark }, fn) {
  const graphs = [fn, ...fn.layouts.flatMap(({ copied }) => copied ?? [])]; // an inlined loop may run more often than any block of its caller
  const mostRuns = largest(graphs.flatMap(({ runs }) => runs)), heaviest = largest(graphs.flatMap(({ weights }) => weights));
  const view = { fn, shown: hottest(fn, limit, mark), mostRuns, heaviest }, blocks = String([...view.shown]);
  const colder = fn.names.length - view.shown.size, idle = fn.blocks - fn.names.length;
  const folded = [colder ? `${exact(colder)} colder` : "", idle ? `${exact(idle)} that never ran` : ""].filter(Boolean).join(" and ");
  part("cut").textContent = `Blocks drawn: ${exact(view.shown.size)} of ${exact(fn.blocks)}.` + (folded && ` Folded: ${folded}.`);

  const graph = part("graph"), coloured = fn.layouts[colouring], panes = part("layouts"), /** @type {Element[]} */ fresh = [];
  graph.dataset.sched = coloured.sched;
  if (redraw(graph, [coloured, blocks], () => [drawGraph(withCopies(view, coloured), coloured)])) fresh.push(graph);
  redraw(panes, [fn, blocks], () => []);
  for (const pane of [...panes.children]) if (!layouts.some((l) => fn.layouts[l].sched === pane.getAttribute("data-sched"))) pane.remove();
  layouts.forEach((l, i) => {
    const layout = fn.layouts[l], misses = scores.icache_misses?.functions[l][f];
    if (panes.children[i]?.getAttribute("data-sched") === layout.sched) return;
    const totals = `${exact(scores.taken.functions[l][f])} taken` + (misses === undefined ? "" : `, ${counted(misses, "miss", "misses")}`);
    fresh.push(panes.insertBefore(drawLayout(withCopies(view, layout), layout, totals), panes.children[i] ?? null));
  });

  const isNewMark = mark && JSON.stringify(mark) !== JSON.stringify(shown?.mark);
  for (const pane of isNewMark ? [graph, ...panes.children] : fresh) reveal(pane, fn, mark ?? { block: 0 }, fresh.includes(pane));
  light(fn, mark);
}

/**
 * Picks the entry and the blocks with the largest share of the runs, inlined ones too, or of some layout's misses, and adds what is marked.
 * @type {(fn: Func, limit: number, mark?: Mark) => Set<number>}
 */
const hottest = (fn, limit, mark) => {
  const heat = fn.names.map((_, block) => (block === 0 ? Infinity : 0));
  for (const counts of [fn.runs, ...fn.layouts.map((layout) => missesOf(fn, layout))]) {
    // The floor keeps a few cold-start misses from crowding out the hot path.
    const total = counts.map(Number).reduce((a, b) => a + b, 0), floor = counts === fn.runs ? 1 : largest(fn.runs) / 10;
    counts.forEach((count, block) => (heat[block] = Math.max(heat[block], Number(count) / Math.max(total, floor, 1))));
  }
  for (const { copied } of fn.layouts) {
    if (!copied?.inlined) continue;
    const total = Math.max(copied.runs.map(Number).reduce((a, b) => a + b, 0), 1);
    copied.origins.forEach((origin, block) => (heat[origin] = Math.max(heat[origin], Number(copied.runs[block]) / total)));
  }
  const marked = !mark ? [] : mark.edge === undefined ? [mark.block] : [mark.block, fn.to[mark.edge]];
  return new Set([...[...heat.keys()].sort((a, b) => heat[b] - heat[a] || a - b).slice(0, limit), ...marked].sort((a, b) => a - b));
};
