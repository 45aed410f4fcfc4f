// A table or a drawing of class "stops" is one stop for Tab. The arrows move within it.

/** @type {(group: Element) => HTMLElement[]} */
const stopsOf = (group) => /** @type {HTMLElement[]} */ ([...group.querySelectorAll("a, input:enabled, [tabindex]")]);

/** Lets Tab reach one element of a group: the given one, or else the one that it reached before. @type {(group: Element, stop?: EventTarget | null) => void} */
const setStop = (group, stop) => {
  const stops = stopsOf(group), chosen = stops.find((other) => other === stop) ?? stops.find((other) => other.getAttribute("tabindex") === "0") ?? stops[0];
  for (const other of stops) other.setAttribute("tabindex", other === chosen ? "0" : "-1");
};

/** @type {(event: Event) => Element | null} */
const groupOf = ({ target }) => (target instanceof Element ? target.closest(".stops") : null);

document.addEventListener("focusin", (event) => {
  const group = groupOf(event);
  if (group) setStop(group, event.target);
});

document.addEventListener("keydown", (event) => {
  const group = groupOf(event), step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
  if (!group || !step || event.altKey || event.metaKey) return;
  const from = /** @type {HTMLElement} */ (event.target), keepsColumn = event.key === "ArrowDown" || event.key === "ArrowUp";
  const stops = stopsOf(group).filter((stop) => !keepsColumn || stop.closest("td")?.cellIndex === from.closest("td")?.cellIndex);
  if (!stops.includes(from)) return;
  event.preventDefault();
  stops[stops.indexOf(from) + step]?.focus();
});
