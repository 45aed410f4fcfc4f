// The address holds all that the reader has chosen, so that Back, a reload and a link show the same.
// A control only changes the address. An entry of the history adds how far the page was scrolled.

/** A plain anchor, such as #summary, names only a part to show. @type {(hash: string) => URLSearchParams} */
const parseAddress = (hash) => new URLSearchParams(hash.includes("=") || hash.length < 2 ? hash.slice(1) : `show=${hash.slice(1)}`);

/** The address that controls change. Once it is drawn, its defaults are spelled out. */
let address = parseAddress(location.hash);

/** @param {Changes} changes */
function addressWith(changes) {
  const changed = new URLSearchParams(address);
  for (const [key, values] of Object.entries(changes)) {
    changed.delete(key);
    for (const value of values) changed.append(key, value);
  }
  return `#${changed}`;
}

/** Links that keep the other choices, each with the part that it shows. */
const PART_LINKS = [...document.querySelectorAll("a")].filter(({ hash }) => !hash.includes("=")).map((link) => ({ link, id: link.hash.slice(1) }));

/** Bears the whole address as its id, so that the browser itself scrolls there when the same address is entered again. */
const anchor = html("span", { class: "anchor" });

let turns = 0;

/**
 * Draws the address. Unpacking takes a moment, in which a later address may overtake this one.
 * @param {"part" | "stay" | number} scroll to the part that the address names, nowhere, or to a height
 */
async function drawAddress(scroll) {
  const turn = ++turns;
  document.body.ariaBusy = "true";
  anchor.remove();
  const choice = await readChoice((address = parseAddress(location.hash)));
  if (turn !== turns) return;
  show(choice);
  address = choice.address;
  for (const { link, id } of PART_LINKS) link.href = addressWith({ show: [id] });
  for (const link of part("changes").querySelectorAll("a")) link.href = addressWith(writeFunction(link.dataset.function ?? ""));

  const target = document.getElementById(choice.show);
  if (location.hash.includes("=")) target?.before(Object.assign(anchor, { id: location.hash.slice(1) }));
  if (typeof scroll === "number") {
    scrollTo(0, scroll);
  } else if (scroll === "part" && target) {
    target.scrollIntoView();
    if (target.tabIndex < 0) target.tabIndex = -1;
    target.focus({ preventScroll: true });
  }
  document.body.ariaBusy = "false";
}

/** Notes the scroll position in the history's entry, unless that entry has yet to be drawn. */
function keepPlace() {
  if (document.body.ariaBusy === "false" && history.state?.top !== scrollY) history.replaceState({ top: scrollY }, "");
}

/** Goes to an address as a link does. @param {string} hash */
function follow(hash) {
  keepPlace();
  if (hash !== location.hash) history.pushState(null, "", hash);
  drawAddress("part");
}

/**
 * Changes some choices, and leaves the page where it is.
 * @param {Changes} changes
 * @param {Element} control which tells what the reader is looking at
 * @param {"pushState" | "replaceState"} [step] whether Back undoes it alone
 */
function choose(changes, control, step = "pushState") {
  if (step === "pushState") keepPlace();
  history[step]({ top: scrollY }, "", addressWith({ ...changes, show: [control.closest("section")?.id ?? ""] }));
  drawAddress("stay");
}

/** What a menu's new value makes void. @type {(id: string, value: string) => Changes} */
const voidedBy = (id, value) => {
  if (id !== "program") return id === "rival" ? { colouring: [] } : {};
  const keepsSetting = CONTENTS.views.some(({ program, setting }) => program === value && setting === address.get("setting"));
  return { function: [], find: [], ...NO_MARK, ...(!keepsSetting && { setting: [] }) };
};

for (const menu of document.querySelectorAll("select")) {
  menu.addEventListener("change", () => choose({ ...voidedBy(menu.id, menu.value), [menu.id]: [menu.value] }, menu));
}
// The empty value tells a list with none from no list.
part("totals").addEventListener("change", () =>
  choose({ layouts: ["", ...[...part("totals").querySelectorAll("input")].filter((box) => box.checked && !box.disabled).map((box) => box.value)] }, part("totals")));

const search = /** @type {HTMLInputElement} */ (part("find"));
search.addEventListener("input", () => choose({ find: search.value ? [search.value] : [] }, search, "replaceState"));
search.addEventListener("keydown", ({ key }) => key === "Enter" && part("changes").querySelector("a")?.click());

document.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target), link = target.closest("a"), fold = target.closest("summary")?.closest("details");
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey || !(link || fold)) return;
  event.preventDefault();
  if (link) follow(link.hash);
  else if (fold) choose({ open: [...document.querySelectorAll("details")].filter((other) => other.open !== (other === fold)).map(({ id }) => id) }, fold);
});

for (const group of document.querySelectorAll(".stops")) setStop(group);
history.scrollRestoration = "manual";
addEventListener("scrollend", keepPlace);
addEventListener("popstate", () => drawAddress(history.state?.top ?? "part"));
drawAddress(history.state?.top ?? "part");
