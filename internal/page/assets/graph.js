// The control-flow graph, in layers. Only a loop's back edges point upward.

const NODE_HEIGHT = 22, LAYER_PITCH = 64, MARGIN = 28, LOOP_ROOM = 52;
const BLOCKS_IN_LAYER = 5; // the rest of a switch's cases move down
const LONGEST_EDGE = 20; // in layers; a longer one ends at a stub that names its target

/** @typedef {{edge: number, spots: Spot[], upward: boolean, xs: number[]}} Route Its spots run from top to bottom. */

/** @type {(spot: Spot) => number} */
const topOf = (spot) => MARGIN + spot.layer * LAYER_PITCH;

/** @type {(text: string) => number} */
const nodeWidth = (text) => Math.max(44, 14 + 7 * text.length);

/**
 * @param {View} view
 * @param {Layout} layout gives the edges their colours
 */
function drawGraph(view, layout) {
  const { fn } = view, { layers, nodes, stubs, routes, loops } = planGraph(view);
  const width = arrange(layers) + 2 * MARGIN;
  const lines = svg("g"), boxes = svg("g"), weights = svg("g");
  /** @type {(edge: number, x: number, y: number, style: string) => void} */
  const weigh = (edge, x, y, style) => weights.append(filled(
    label(x, y, `weight ${layout.ways[edge]} ${style}`, short(fn.weights[edge])), { "data-from": fn.from[edge], "data-to": fn.to[edge] }, []));

  /** @type {(spot: Spot) => number} */
  const boxWidth = (spot) => spot.width - (loops.has(spot) ? 2 * LOOP_ROOM : 0);
  spreadEnds(routes, boxWidth);
  /** @type {{x: number, y: number}[][]} */
  const written = layers.map(() => []);
  for (const route of routes) {
    const { edge, spots, upward, xs } = route, last = spots.length - 1;
    const start = topOf(spots[0]) + NODE_HEIGHT + (upward ? HEAD : 0), end = topOf(spots[last]) - (upward ? 0 : HEAD);
    let path = `M${xs[0]} ${start}`;
    for (let i = 1; i <= last; i++) {
      const y = i < last ? topOf(spots[i]) : end, bend = topOf(spots[i]) - (LAYER_PITCH - NODE_HEIGHT) / 2;
      path += `C${xs[i - 1]} ${bend} ${xs[i]} ${bend} ${xs[i]} ${y}` + (i < last ? `v${NODE_HEIGHT}` : "");
    }
    lines.append(arrow(view, layout, edge, path, upward ? { x: xs[0], y: start, turn: 180 } : { x: xs[last], y: end, turn: 0 }));
    const at = weightPosition(route, upward || layout.ways[edge] === "i" ? last - 1 : 0, written);
    weigh(edge, at.x, at.y, "middle");
  }
  for (const [spot, edge] of loops) {
    const x = spot.x + boxWidth(spot) / 2, y = topOf(spot);
    lines.append(arrow(view, layout, edge, `M${x} ${y + 18}c24 6 24 -20 ${HEAD} -14`, { x: x + HEAD, y: y + 4, turn: 90 }));
    weigh(edge, x + 23, y + 11, "");
  }

  /** @type {(spot: Spot) => Attributes} */
  const bounds = (spot) => ({ x: spot.x - boxWidth(spot) / 2, y: topOf(spot), width: boxWidth(spot), height: NODE_HEIGHT });
  for (const [block, spot] of nodes) {
    boxes.append(svg("g", { class: "block", "data-block": block },
      blockBox(view, block, bounds(spot)), label(spot.x, topOf(spot) + NODE_HEIGHT / 2, "middle", clipped(fn.names[block], 16))));
  }
  for (const { spot, text, block } of stubs) {
    boxes.append(svg("g", { "data-block": block },
      svg("rect", { ...bounds(spot), rx: 11, class: "stub" }), label(spot.x, topOf(spot) + NODE_HEIGHT / 2, "middle faint", text)));
  }
  return svg("svg", { width, height: layers.length * LAYER_PITCH + MARGIN }, svg("g", { transform: `translate(${MARGIN})` }, lines, boxes, weights));
}

/**
 * Gives each block a layer below its forward predecessors, and each edge a route.
 * @param {View} view
 */
function planGraph({ fn, shown, heaviest }) {
  const /** @type {Spot[][]} */ layers = [], /** @type {Route[]} */ routes = [];
  const /** @type {Map<number, Spot>} */ nodes = new Map(), /** @type {Map<Spot, number>} */ loops = new Map();
  const /** @type {{spot: Spot, text: string, block: number}[]} */ stubs = [];
  const /** @type {number[][]} */ out = fn.names.map(() => []);
  fn.from.forEach((from, edge) => out[from].push(edge));

  // Blocks that are not drawn still push their successors down, which keeps the order of the flow.
  const earliest = fn.names.map(() => 0);
  earliest.forEach((_, block) => {
    let layer = earliest[block];
    if (shown.has(block)) {
      while (layers[layer]?.length >= BLOCKS_IN_LAYER) layer++;
      nodes.set(block, addSpot(layers, layer++, nodeWidth(clipped(fn.names[block], 16))));
    }
    for (const edge of out[block]) earliest[fn.to[edge]] = Math.max(earliest[fn.to[edge]], layer);
  });

  /** Long edges into one block, or out of one switch, share a lane. @type {Map<string, Spot>} */
  const lanes = new Map();
  /** @type {(edge: number, source: Spot, target: Spot) => void} */
  const connect = (edge, source, target) => {
    const upward = target.layer < source.layer, [top, bottom] = upward ? [target, source] : [source, target];
    const lane = !upward && fn.layouts[0].ways[edge] === "i" ? `from ${fn.from[edge]}` : `to ${fn.to[edge]} ${upward}`;
    const spots = [top];
    for (let layer = top.layer + 1; layer < bottom.layer; layer++) {
      const spot = lanes.get(`${lane} ${layer}`) ?? addSpot(layers, layer, 4);
      lanes.set(`${lane} ${layer}`, spot);
      spots.push(spot);
    }
    spots.push(bottom);
    const pull = 1 + 4 * Math.sqrt(Number(fn.weights[edge]) / Math.max(heaviest, 1));
    spots.slice(1).forEach((spot, i) => tie(spots[i], spot, i > 0 && spot !== bottom ? 3 * pull : pull));
    routes.push({ edge, spots, upward, xs: [] });
  };
  /** @type {(edge: number, source: Spot, text: string) => void} */
  const connectStub = (edge, source, text) => {
    const spot = addSpot(layers, source.layer + 1, nodeWidth(text) - 8);
    stubs.push({ spot, text, block: fn.to[edge] });
    connect(edge, source, spot);
  };
  for (const [block, source] of nodes) {
    const fanOut = out[block].length > 2;
    for (const edge of out[block]) {
      const target = nodes.get(fn.to[edge]);
      if (target === source) {
        loops.set(source, edge);
        source.width += 2 * LOOP_ROOM;
      } else if (target && target.layer !== source.layer && (fanOut || Math.abs(target.layer - source.layer) <= LONGEST_EDGE)) {
        connect(edge, source, target);
      } else if (target || !fanOut) {
        connectStub(edge, source, "to " + clipped(fn.names[fn.to[edge]], 10));
      }
    }
  }
  return { layers, nodes, stubs, routes, loops };
}

/**
 * Sets the routes' xs, spreading the ends along the sides of the boxes.
 * @param {Route[]} routes
 * @param {(spot: Spot) => number} boxWidth
 */
function spreadEnds(routes, boxWidth) {
  for (const route of routes) route.xs = route.spots.map((spot) => spot.x);
  for (const atTop of [true, false]) {
    /** @type {Map<Spot, Route[]>} */
    const meeting = new Map();
    /** @type {(route: Route, inward: number) => number} */
    const index = (route, inward) => (atTop ? inward : route.spots.length - 1 - inward);
    for (const route of routes) {
      const spot = route.spots[index(route, 0)];
      meeting.get(spot)?.push(route) ?? meeting.set(spot, [route]);
    }
    for (const [spot, group] of meeting) {
      group.sort((a, b) => a.spots[index(a, 1)].x - b.spots[index(b, 1)].x || a.edge - b.edge);
      group.forEach((route, i) => (route.xs[index(route, 0)] += boxWidth(spot) * ((i + 0.5) / group.length - 0.5)));
    }
  }
}

/**
 * Finds a point on one hop of a route that is clear of other weights, if there is one.
 * @param {Route} route
 * @param {number} hop
 * @param {{x: number, y: number}[][]} written by layer
 */
function weightPosition({ spots, xs }, hop, written) {
  const others = written[spots[hop].layer];
  const points = [[0.5, 0.46], [0.12, 0.19], [0.9, 0.73]].map(([across, down]) => ({
    x: xs[hop] + across * (xs[hop + 1] - xs[hop]),
    y: topOf(spots[hop]) + NODE_HEIGHT + down * (LAYER_PITCH - NODE_HEIGHT),
  }));
  const point = points.find((p) => others.every((q) => Math.abs(p.x - q.x) > 34 || Math.abs(p.y - q.y) > 10)) ?? points[0];
  others.push(point);
  return point;
}
