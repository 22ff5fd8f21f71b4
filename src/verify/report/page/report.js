// The list of results, their addresses, the filter and the keyboard. Names and messages only ever become text nodes.

const { entries } = report;
const NOTES = {
  ok: "This passed.",
  updated: "Its golden was written.",
  skipped: "This has no golden frame and no expectation.",
};
const KEPT_LETTERS = 16; // at the end of a name that is too long for the list
const ROWS_IN_A_BLOCK = 100; // the browser skips the blocks that are out of sight
const SLIDER_STEP = 2;
// Pasting this does nothing, where the command of an earlier result would accept the wrong change.
const NO_COMMAND = "# no command accepts this result";

const byAddress = new Map();
let shown = []; // by the filter
let current = null;

function select(entry) {
  if (entry && entry === current) return showPosition();
  current?.row.removeAttribute("aria-current");
  current?.row.setAttribute("tabindex", -1);
  current = entry;
  byId("detail").hidden = !entry;
  byId("empty").hidden = Boolean(entry);
  if (entry) describe(entry);
  showPictures(entry);
}

function describe(entry) {
  entry.row.setAttribute("aria-current", true);
  entry.row.tabIndex = 0; // the list is one stop for Tab
  if (byId("list").contains(document.activeElement)) entry.row.focus();
  Object.assign(byId("status"), { className: `badge ${entry.kind}`, textContent: entry.kind });
  byId("name").textContent = entry.name;
  byId("input").textContent = entry.input;
  byId("message").textContent = entry.message ?? NOTES[entry.kind];
  byId("accept").hidden = !entry.command;
  byId("command").textContent = entry.command ?? "";
  byId("copy").textContent = "Copy";
  byId("obstacle").hidden = !entry.obstacle;
  byId("obstacle").textContent = `This cannot be accepted yet. ${entry.obstacle}`;
  byId("not-copied").hidden = true;
  showPosition();
}

function showPosition() {
  const index = shown.indexOf(current);
  current.row.scrollIntoView({ block: "nearest" });
  byId("position").textContent = `${index + 1} of ${shown.length}`;
  byId("previous").disabled = index === 0;
  byId("next").disabled = index === shown.length - 1;
}

const hashOf = (entry) => `#${encodeURIComponent(entry.address).replaceAll("%2F", "/")}`;

// Each result that the reader chooses is a step for Back.
function visit(entry) {
  if (!entry || entry === current) return;
  byId("unknown").hidden = true;
  select(entry);
  history.pushState(null, "", hashOf(entry));
}

function decodedHash() {
  const typed = location.hash.slice(1);
  try {
    return decodeURIComponent(typed);
  } catch {
    return typed; // with a "%" of its own
  }
}

const addressedEntry = () => byAddress.get(decodedHash()) ?? entries[0];

function followAddress() {
  const [address, entry] = [decodedHash(), addressedEntry()];
  byId("unknown").hidden = !address || byAddress.has(address);
  byId("unknown").textContent = `This report has no result named "${address}".`;
  if (!shown.includes(entry)) narrowList("");
  select(entry);
}

// A result may be named like a part of this page, to which the browser then jumps.
function undoJump() {
  const target = document.querySelector(":target");
  target?.blur();
  if (target) scrollTo(0, 0);
}

// Keeps the results whose name or path holds each word.
function narrowList(text) {
  byId("filter").value = text;
  const words = text.toLowerCase().split(/\s+/).map((word) => word.replace(/^\.\//, ""));
  for (const entry of entries) {
    const searched = `${entry.name} ${entry.input}`.toLowerCase();
    entry.row.hidden = !words.every((word) => searched.includes(word));
  }
  for (const block of byId("list").children) {
    block.style.setProperty("--rows", block.querySelectorAll("button:not([hidden])").length);
  }
  shown = entries.filter((entry) => !entry.row.hidden);
  byId("filtered").textContent = shown.length < entries.length ? `Showing ${shown.length} of ${entries.length}` : "";
}

function applyFilter(text) {
  narrowList(text);
  const before = addressedEntry();
  select(shown.includes(before) ? before : shown[0]);
  if (current && current !== before) history.replaceState(null, "", hashOf(current));
}

// navigator.clipboard is missing where a CI server shows the page over plain HTTP.
function copyCommand() {
  document.oncopy = (event) => {
    event.clipboardData.setData("text/plain", current?.command ?? NO_COMMAND);
    event.preventDefault();
  };
  getSelection().selectAllChildren(byId("command"));
  byId("not-copied").hidden = Boolean(current?.command);
  byId("not-copied").scrollIntoView({ block: "nearest" });
  byId("copy").textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  document.oncopy = null;
}

const step = (by) => visit(shown[shown.indexOf(current) + by]);

const KEYS = {
  "j": () => step(1),
  "k": () => step(-1),
  "ArrowDown": () => step(1),
  "ArrowUp": () => step(-1),
  "ArrowLeft": () => moveSplit(-SLIDER_STEP),
  "ArrowRight": () => moveSplit(SLIDER_STEP),
  "/": () => byId("filter").focus(),
  "Escape": () => applyFilter(""),
  "+": () => zoomBy(2),
  "=": () => zoomBy(2),
  "-": () => zoomBy(0.5),
  "0": zoomToFit,
  "d": goToDifference,
  "c": copyCommand,
  ...Object.fromEntries(Object.keys(VIEWS).map((mode, index) => [index + 1, () => setMode(mode)])),
};
const KEYS_OF_FILTER = ["ArrowDown", "ArrowUp", "Escape"];

document.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (event.target === byId("filter")) {
    if (event.key === "Enter" || event.key === "Escape") event.target.blur();
    if (!KEYS_OF_FILTER.includes(event.key)) return;
  }
  if (!(event.key in KEYS)) return;
  event.preventDefault();
  KEYS[event.key]();
};

function makeRow(entry) {
  const letters = [...entry.name];
  const end = letters.splice(-KEPT_LETTERS).join("");
  return element("button", { title: entry.name, tabIndex: -1, onclick: () => visit(entry) },
    element("span", { className: "name" }, element("span", { className: "start" }, letters.join("")), element("span", {}, end)),
    element("span", { className: "about" },
      element("span", { className: `badge ${entry.kind}` }, entry.kind),
      element("span", { className: "amount" }, entry.amount ?? "")));
}

for (const [index, entry] of entries.entries()) {
  // An input's error has the name of its picture, and inputs that collide have the same name.
  entry.address = entry.name;
  for (let copy = 2; byAddress.has(entry.address); ++copy) entry.address = `${entry.name}~${copy}`;
  byAddress.set(entry.address, entry);
  if (index % ROWS_IN_A_BLOCK === 0) byId("list").append(element("div"));
  entry.row = byId("list").lastChild.appendChild(makeRow(entry));
}
document.title = `${report.summary} - ${report.title}`;
byId("title").textContent = report.title;
byId("coverage").hidden = !report.hasCoverage;
byId("summary").append(...report.summary.split(/(?<=, )/).map((count) => element("span", {}, count)));
byId("summary").className = entries.every((entry) => entry.kind in NOTES) ? "ok" : "failed";
byId("hints").append(...report.hints.map((hint) => element("p", {}, `${hint}.`)));
byId("empty").textContent = entries.length ? "Nothing matches the filter." : "Nothing was checked.";
byId("filter").oninput = (event) => applyFilter(event.target.value);
byId("previous").onclick = () => step(-1);
byId("next").onclick = () => step(1);
byId("copy").onclick = copyCommand;
addEventListener("popstate", followAddress);
addEventListener("hashchange", undoJump);
addEventListener("load", undoJump);
followAddress();
