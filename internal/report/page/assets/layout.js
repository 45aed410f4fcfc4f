// One scheduler's layout: the blocks in the order of their addresses.

const ROW_HEIGHT = 20, ROW_GAP = 15, FOLD_HEIGHT = 20, BOX_LEFT = 16, ARC_ROOM = 64;
const TAKEN_RIGHT = 136, MISSES_WIDTH = 46;

/**
 * @param {View} view
 * @param {Layout} layout
 * @param {string} totals
 */
function drawLayout(view, layout, totals) {
  const { fn, shown } = view, right = TAKEN_RIGHT + 5 + (layout.misses ? MISSES_WIDTH : 0);
  const { drawing, tops, height } = drawRows(view, layout, right);
  const arrows = svg("g");
  fn.from.forEach((from, edge) => {
    const to = fn.to[edge], way = layout.ways[edge];
    if (!shown.has(from)) return;
    const crossed = Number(fn.weights[edge]) > 0;
    if (way === "f") {
      const x = BOX_LEFT + 22, y = tops[from] + ROW_HEIGHT, length = (shown.has(to) ? tops[to] - y : ROW_GAP) - HEAD;
      const fall = arrow(view, layout, edge, `M${x} ${y}v${length}`, { x, y: y + length, turn: 0 });
      fall.append(label(x + 10, y + ROW_GAP / 2, "weight", short(fn.weights[edge])));
      arrows.append(fall);
    } else if (crossed && shown.has(to)) {
      const start = tops[from] + ROW_HEIGHT - 5, end = tops[to] + 5, distance = Math.abs(end - start);
      const x = right + 16 + (ARC_ROOM - 6) * distance / (distance + 220);
      arrows.append(arrow(view, layout, edge, `M${right} ${start}C${x} ${start} ${x} ${end} ${right + HEAD} ${end}`, { x: right + HEAD, y: end, turn: 90 }));
    } else if (crossed && way !== "i") {
      const y = tops[from] + ROW_HEIGHT - 5;
      arrows.append(arrow(view, layout, edge, `M${right} ${y}h8`, { x: right + 8, y, turn: -90 }));
    }
  });
  const width = right + ARC_ROOM;
  return html("div", { class: "layout stops", "data-sched": layout.sched },
    html("h3", {}, called(layout.sched),
      html("small", {}, totals),
      svg("svg", { width, height: 18 }, label(BOX_LEFT + 5, 9, "faint", "block"), label(TAKEN_RIGHT, 9, "faint end", "taken"),
        label(right - 3, 9, "faint end", layout.misses ? "misses" : ""))),
    svg("svg", { width, height }, drawing, arrows));
}

/**
 * Draws the shown blocks with their traces, and a line for whatever lies between two of them.
 * @param {View} view
 * @param {Layout} layout
 * @param {number} right the blocks' right side
 */
function drawRows(view, layout, right) {
  const { fn, shown } = view, { place, addr, size, trace } = layout;
  const taken = fn.names.map(() => 0n);
  fn.from.forEach((from, edge) => (taken[from] += layout.ways[edge] === "f" ? 0n : BigInt(fn.weights[edge])));

  const drawing = svg("g"), /** @type {number[]} by block */ tops = [];
  let y = 10, previous = -1, traceTop = 0, /** @type {SVGElement | undefined} */ bar;
  /** @type {(text: string) => void} */
  const fold = (text) => {
    drawing.append(label(BOX_LEFT + 2, y + 7, "faint fold", `⋯ ${text}`));
    y += FOLD_HEIGHT;
  };
  /** @type {(next: number) => number} */
  const blocksBefore = (next) => next - (previous < 0 ? 0 : place[previous] + 1);
  for (const block of [...shown].sort((a, b) => place[a] - place[b])) {
    const blocks = blocksBefore(place[block]), bytes = previous < 0 ? 0 : addr[block] - addr[previous] - size[previous];
    if (blocks > 0) fold(counted(blocks, "block") + (bytes ? `, ${short(bytes)} B` : ""));
    else if (bytes > 0) fold(`${short(bytes)} B`);
    if (!bar || trace[block] !== trace[previous]) {
      bar = drawing.appendChild(svg("rect", { class: "trace", x: 6, y: (traceTop = y), width: 5 }));
    }
    bar.setAttribute("height", String(y + ROW_HEIGHT - traceTop));
    drawing.append(drawRow(view, layout, block, taken[block], (tops[block] = y), right));
    y += ROW_HEIGHT + ROW_GAP;
    previous = block;
  }
  if (blocksBefore(fn.blocks) > 0) fold(counted(blocksBefore(fn.blocks), "block"));
  return { drawing, tops, height: y };
}

/** @type {(view: View, layout: Layout, block: number, taken: bigint, y: number, right: number) => SVGElement} */
const drawRow = (view, layout, block, taken, y, right) => {
  const middle = y + ROW_HEIGHT / 2, misses = layout.misses?.[block];
  const row = svg("g", blockAttributes(view, block),
    svg("title", {}, `${view.fn.names[block]}: ${counted(layout.size[block], "byte")} at ${hex(layout.addr[block])}, ${exact(taken)} taken`),
    blockBox(view, block, { x: BOX_LEFT, y, width: right - BOX_LEFT, height: ROW_HEIGHT }),
    label(BOX_LEFT + 5, middle, "name", clipped(view.fn.names[block], 11)));
  if (taken) row.append(label(TAKEN_RIGHT, middle, "end taken", short(taken)));
  if (misses) {
    row.append(svg("rect", { class: "missed", x: right - MISSES_WIDTH + 1, y: y + 3, width: MISSES_WIDTH - 4, height: 14, rx: 7 }),
      label(right - MISSES_WIDTH / 2 - 1, middle, "middle misses", short(misses)));
  }
  return row;
};
