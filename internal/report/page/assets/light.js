// The lighting of a block or an edge in every drawing, by the pointer or the keyboard.

/**
 * Returns a layout's misses by block of the function, with those of its copies and of the code inlined into it.
 * @type {(fn: Func, layout: Layout) => Count[]}
 */
const missesOf = (fn, { misses = [], copied }) => {
  if (!copied) return misses;
  const sums = fn.names.map(() => 0);
  misses.forEach((n, block) => (sums[copied.origins[block]] += Number(n)));
  return sums;
};

/** Returns the edges that leave a block, the heaviest first. @type {(graph: Graph, block: number) => number[]} */
const exitsOf = ({ from, weights }, block) => [...from.keys()].filter((edge) => from[edge] === block).sort((a, b) => Number(weights[b]) - Number(weights[a]));

/** @type {(graph: Graph, block: number) => string} */
const describeExits = (graph, block) => {
  const exits = exitsOf(graph, block), named = exits.slice(0, 4).map((edge) => `${graph.names[graph.to[edge]]} (${exact(graph.weights[edge])})`);
  if (exits.length > named.length) named.push(`${exits.length - named.length} more`);
  return named.length ? ` It leads to ${named.join(", ")}.` : "";
};

/** @type {(fn: Func, mark: Mark) => [name: string, facts: string]} */
const describeMark = (fn, { block, edge, own }) => {
  if (edge !== undefined) return [edgeName(fn, edge), ` was crossed ${counted(fn.weights[edge], "time")}.`];
  const layout = own && fn.layouts[own.layout], copied = layout?.copied;
  if (own && layout && copied) {
    const source = copied.sources[own.block], copies = copied.copies[own.block], callee = copied.callees?.[own.block];
    const kinds = [source && `a copy of ${source}`, callee && `inlined from ${callee}`].filter(Boolean).join(", ");
    return [copied.names[own.block], `${kinds && `, ${kinds},`} ran ${counted(copied.runs[own.block], "time")} in ${called(layout.sched)}` +
      (copies ? `, not counting its ${counted(copies, "copy", "copies")}.` : ".") + describeExits(copied, own.block) +
      (layout.misses ? ` Misses: ${exact(layout.misses[own.block])}.` : "")];
  }
  const misses = fn.layouts.flatMap((layout) => (layout.misses ? [`${called(layout.sched)} ${exact(missesOf(fn, layout)[block])}`] : []));
  return [fn.names[block], ` ran ${counted(fn.runs[block], "time")}.${describeExits(fn, block)}${misses.length ? ` Misses: ${misses.join("; ")}.` : ""}`];
};

/** @type {(fn: Func, mark: Mark) => string} */
const ownSelector = (fn, { own }) => {
  const within = own && `[data-sched="${CSS.escape(fn.layouts[own.layout].sched)}"]`;
  return own ? `${within} [data-own="${own.block}"], ${within}[data-own="${own.block}"]` : ":not(*)";
};

/**
 * @param {Func} fn
 * @param {Mark} [mark]
 */
function light(fn, mark) {
  const whole = part("one-function");
  for (const element of whole.querySelectorAll(".lit")) element.classList.remove("lit", "own");
  whole.classList.toggle("focused", mark !== undefined);
  const ownCode = mark?.own && fn.layouts[mark.own.layout].copied?.code?.[mark.own.block];
  const [code, source] = ownCode || (mark && fn.code?.[mark.block]) || ["", ""];
  part("listing").hidden = !fn.code;
  part("code").textContent = mark ? code || "The page holds no code for this block." : "";
  part("source").textContent = source;
  if (!mark) {
    part("status").textContent = "Point at a block or an edge, or reach it with Tab and the arrows, to light it up everywhere. A click or Enter keeps it lit, and scrolls each drawing to it.";
    return;
  }
  const { block, edge } = mark, edges = edge === undefined ? `[data-from="${block}"], [data-to="${block}"]` : `[data-edge="${edge}"]`;
  for (const element of whole.querySelectorAll(`[data-block="${block}"], ${edges}`)) element.classList.add("lit");
  for (const element of whole.querySelectorAll(ownSelector(fn, mark))) element.classList.add("own");
  const [name, facts] = describeMark(fn, mark);
  part("status").replaceChildren(html("b", {}, name), facts);
}

/**
 * Scrolls a drawing to a mark. One that the reader has seen stays as it is, if the mark is in sight.
 * @param {Element} pane
 * @param {Func} fn
 * @param {Mark} mark
 * @param {boolean} isFresh
 */
function reveal(pane, fn, mark, isFresh) {
  const element = pane.querySelector(ownSelector(fn, mark)) ?? pane.querySelector(`.block[data-block="${mark.block}"]`);
  if (!element) return;
  const inner = element.getBoundingClientRect(), outer = pane.getBoundingClientRect();
  const top = pane.querySelector("h3")?.getBoundingClientRect().bottom ?? outer.top;
  if (!isFresh && top <= inner.top && inner.bottom <= outer.bottom && outer.left <= inner.left && inner.right <= outer.right) return;
  pane.scrollBy(pane === part("graph") ? inner.x + inner.width / 2 - outer.x - outer.width / 2 : 0, inner.y - outer.y - outer.height / 2);
}

/** @type {(fn: Func, event: Event) => Mark | undefined} */
const markAt = (fn, { target }) => {
  const element = /** @type {HTMLElement | null} */ (/** @type {Element} */ (target).closest("[data-block], [data-edge]"));
  if (!element) return undefined;
  const { block, edge, own } = element.dataset, sched = element.closest("[data-sched]")?.getAttribute("data-sched");
  if (edge !== undefined) return { block: fn.from[Number(edge)], edge: Number(edge) };
  return { block: Number(block), own: own === undefined ? undefined : { layout: fn.layouts.findIndex((layout) => layout.sched === sched), block: Number(own) } };
};

/** Chooses what an event points at, or drops the mark if that is it already. @param {Event} event */
function pin(event) {
  const { fn, mark } = shown ?? {}, pointed = fn && markAt(fn, event);
  if (fn) choose(pointed && JSON.stringify(pointed) !== JSON.stringify(mark) ? writeMark(fn, pointed) : NO_MARK, part("one-function"), "replaceState");
}

for (const group of ["graph", "layouts", "differences", "copies"].map(part)) {
  for (const type of ["mouseover", "focusin"]) group.addEventListener(type, (event) => shown?.fn && light(shown.fn, markAt(shown.fn, event) ?? shown.mark));
  for (const type of ["mouseleave", "focusout"]) group.addEventListener(type, () => shown?.fn && light(shown.fn, shown.mark));
  group.addEventListener("click", pin);
  group.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    pin(event);
  });
}
