// The list of results, its filter and the keyboard. Names and messages only ever become text nodes.

const { summary, entries } = JSON.parse(byId("data").textContent);
const RANKS = { mismatch: 0, error: 1, missing: 2, updated: 3, skipped: 4, ok: 5 };
const NOTES = {
  ok: "This passed.",
  updated: "Its golden was written.",
  skipped: "This has no golden frame and no expectation.",
};
const isFailure = (entry) => !(entry.status in NOTES);

let shown = entries;
let current = null;

function select(entry) {
  current?.row.removeAttribute("aria-current");
  current = entry;
  byId("detail").hidden = !entry;
  byId("empty").hidden = Boolean(entry);
  if (entry) describe(entry);
  showPictures(entry);
}

function describe(entry) {
  const index = shown.indexOf(entry);
  entry.row.setAttribute("aria-current", true);
  entry.row.scrollIntoView({ block: "nearest" });
  Object.assign(byId("status"), { className: `badge ${entry.status}`, textContent: entry.status });
  byId("name").textContent = entry.name;
  byId("input").textContent = entry.input;
  byId("message").textContent = entry.message || NOTES[entry.status];
  byId("position").textContent = `${index + 1} of ${shown.length}`;
  byId("previous").disabled = index === 0;
  byId("next").disabled = index === shown.length - 1;
  byId("accept").hidden = !entry.command;
  byId("command").textContent = entry.command ?? "";
  byId("copy").textContent = "Copy";
}

function step(by) {
  const entry = shown[shown.indexOf(current) + by];
  if (entry) select(entry);
}

function applyFilter() {
  const wanted = byId("filter").value.toLowerCase();
  for (const entry of entries) entry.row.hidden = !entry.name.toLowerCase().includes(wanted);
  shown = entries.filter((entry) => !entry.row.hidden);
  byId("empty").textContent = entries.length ? "No name matches the filter." : "Nothing was checked.";
  select(shown.includes(current) ? current : shown[0]);
}

// navigator.clipboard is missing where a CI server shows the page over plain HTTP.
function copyCommand() {
  if (!current?.command) return;
  getSelection().selectAllChildren(byId("command"));
  byId("copy").textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
}

const KEYS = {
  "j": () => step(1),
  "k": () => step(-1),
  "ArrowDown": () => step(1),
  "ArrowUp": () => step(-1),
  "/": () => byId("filter").focus(),
  "+": () => zoomBy(2),
  "=": () => zoomBy(2),
  "-": () => zoomBy(0.5),
  "0": zoomToFit,
  "d": zoomToDifference,
  "c": copyCommand,
  ...Object.fromEntries(Object.keys(VIEWS).map((mode, index) => [index + 1, () => setMode(mode)])),
};

document.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === byId("filter")) {
    if (event.key === "Enter" || event.key === "Escape") event.target.blur();
    if (!event.key.startsWith("Arrow")) return;
  }
  if (!(event.key in KEYS)) return;
  event.preventDefault();
  KEYS[event.key]();
};

entries.sort((a, b) => RANKS[a.status] - RANKS[b.status]);
for (const entry of entries) {
  entry.row = element("button", { title: entry.name, onclick: () => select(entry) },
    element("span", { className: "name" }, entry.name),
    element("span", { className: `badge ${entry.status}` }, entry.status));
  byId("list").append(entry.row);
}
Object.assign(byId("summary"), { textContent: summary, className: entries.some(isFailure) ? "mismatch" : "ok" });
document.title = `${summary} - glshot report`;
byId("filter").oninput = applyFilter;
byId("previous").onclick = () => step(-1);
byId("next").onclick = () => step(1);
byId("copy").onclick = copyCommand;
applyFilter();
