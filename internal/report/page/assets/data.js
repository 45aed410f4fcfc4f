// What the page holds of its programs, unpacked when it is chosen.

/**
 * @typedef {object} Case A program under one value of each setting.
 * @property {string} program
 * @property {string} label
 * @property {string} setting
 * @property {string} note
 * @property {number} data which of DATA is its own
 * @property {Record<string, number>} costs the cycles of an event, by the column that counts it
 * @property {Record<string, Record<string, string>>} wholes by column and scheduler: numbers that no function has a share of
 */
/** @typedef {{column: string, caption: string, more_is_better: boolean}} Metric */
/** @typedef {{functions: Count[][], all: Count[]}} Score By layout: of each listed function, and of the whole program. */
/**
 * @typedef {object} Overview
 * @property {string[]} scheds by layout; the baseline is first
 * @property {string[]} names of the listed functions; the hottest is first
 * @property {Record<string, Score>} scores by the CSV's column
 * @property {Space} space
 */

/** @type {{views: Case[], metrics: Metric[], labels: Record<string, string> | null}} */
const CONTENTS = JSON.parse(part("contents").textContent ?? "");

/** The children of each are an overview, and then the drawings of its first functions. */
const DATA = document.querySelectorAll(".data");

const LABELS = new Map(Object.entries(CONTENTS.labels ?? {}));

/** @type {(sched: string) => string} */
const called = (sched) => LABELS.get(sched) ?? sched;

/**
 * Returns a reader of gzipped JSON in base64. It keeps its last answer, so that an equal choice gives the same object.
 * @template T
 * @returns {(element: Element) => Promise<T>}
 */
function unpacker() {
  let /** @type {Element | undefined} */ last, /** @type {Promise<T>} */ answer;
  return (element) => {
    if (element !== last) {
      const text = atob(JSON.parse(element.textContent ?? "")), bytes = new Uint8Array(text.length);
      for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
      [last, answer] = [element, new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json()];
    }
    return answer;
  };
}

/** @type {(element: Element) => Promise<Overview>} */
const unpackOverview = unpacker();
/** @type {(element: Element) => Promise<Func>} */
const unpackFunction = unpacker();
