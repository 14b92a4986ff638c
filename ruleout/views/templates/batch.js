// What is shown is kept in the address alone, so that a reload, Back and a copied link all show the same.
const PAGE_SIZE = 100;
const byId = (id) => document.getElementById(id);
const body = byId("rows");
const filters = [...document.querySelectorAll("[data-show]")];
const sorters = [...document.querySelectorAll("[data-sort]")];
const collator = new Intl.Collator(undefined, { numeric: true });
const warningsAbove = new Set([...document.querySelectorAll("#warnings bdi")].map((warning) => warning.textContent));

// Only one page of rows is in the document at a time. They come with the most urgent first.
const rows = [...body.rows].map((element, urgency) => ({ element, urgency, name: element.dataset.name }));
const rowOf = new Map(rows.map((row) => [row.element, row]));
let matching = [];
let state;
let printing = false;

const textOf = (cell) => [...cell.children].map((part) => part.textContent.trim()).join("\n");
const openerOf = (row) => row.element.querySelector("button");

// Without case, accents and typographers' quotes and dashes, which people do not type.
function folded(text) {
  const bare = text.normalize("NFKD").replace(/\p{Mn}/gu, "").toLowerCase();
  return bare.replace(/[‘’ʼ`]/g, "'").replace(/[“”„«»]/g, '"').replace(/[\p{Pd}−]/gu, "-");
}

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  state = { show: "", search: "", sort: "", page: "", open: "", ...Object.fromEntries(given) };
  byId("search").value = state.search;
  show();
  // A row's own address names no page.
  if (!given.has("page")) body.querySelector("[aria-expanded=true]")?.closest("tr").scrollIntoView();
}

function change(changes, replace = false) {
  Object.assign(state, changes);
  show();
  const kept = Object.entries(state).filter(([name, value]) => (name === "page" ? value > 1 || state.open : value));
  history[replace ? "replaceState" : "pushState"](null, "", `#${new URLSearchParams(kept)}`);
}

function filtered() {
  const filter = filters.find((button) => button.dataset.show === state.show) ?? filters[0];
  for (const button of filters) button.setAttribute("aria-pressed", button === filter);
  const tasks = filter.dataset.tasks.split(" ");
  const words = folded(state.search).split(/\s+/).filter(Boolean);
  const wordsOf = (row) => (row.words ??= folded([...row.element.cells].map(textOf).join(" ")));
  return rows.filter(
    (row) => tasks.includes(row.element.dataset.task) && words.every((word) => wordsOf(row).includes(word)),
  );
}

function sorted(unsorted) {
  const sign = state.sort.startsWith("-") ? -1 : 1;
  const name = sorters.map((button) => button.dataset.sort).find((name) => state.sort.endsWith(name)) ?? "urgency";
  for (const { dataset, parentElement } of sorters) {
    parentElement.setAttribute("aria-sort", dataset.sort !== name ? "none" : sign > 0 ? "ascending" : "descending");
  }
  const valueOf = ({ element, urgency }) => {
    if (name === "urgency") return urgency;
    if (name in element.dataset) return Number(element.dataset[name]);
    return element.querySelector(`.${name} :is(bdi, button)`)?.textContent ?? "";
  };
  const values = new Map(unsorted.map((row) => [row, valueOf(row)]));
  const compare = (a, b) => (typeof a === "number" ? a - b : collator.compare(a, b));
  return unsorted.sort((a, b) => sign * compare(values.get(a), values.get(b)));
}

const openNames = () => state.open.split(" ").filter(Boolean);

function show() {
  matching = sorted(filtered());
  const open = new Set(openNames());
  const pageOfOpenRow = Math.floor(matching.findIndex((row) => open.has(row.name)) / PAGE_SIZE) + 1;
  const pages = Math.ceil(matching.length / PAGE_SIZE);
  state.page = Math.max(1, Math.min(parseInt(state.page) || pageOfOpenRow, pages));
  const first = printing ? 0 : (state.page - 1) * PAGE_SIZE;
  const shown = printing ? matching : matching.slice(first, first + PAGE_SIZE);

  const focused = document.activeElement;
  const list = document.createDocumentFragment();
  for (const row of shown) {
    openerOf(row).setAttribute("aria-expanded", open.has(row.name));
    list.append(row.element, ...(open.has(row.name) ? [(row.view ??= viewOf(row))] : []));
  }
  body.replaceChildren(list);
  if (body.contains(focused)) focused.focus({ preventScroll: true });

  const count = `${first + 1} to ${first + shown.length} of ${matching.length}`;
  byId("count").textContent = shown.length ? count : "No row matches.";
  byId("previous").disabled = state.page === 1;
  byId("next").disabled = state.page >= pages;
}

function viewOf(row) {
  const view = document.createElement("tr");
  view.className = "view";
  const cell = view.insertCell();
  cell.colSpan = row.element.cells.length - byId("results").classList.contains("keyless");
  inflate(row.element.dataset.view).then((html) => {
    cell.innerHTML = html; // It was escaped when the page was written.
    for (const place of cell.querySelectorAll("[data-drawing]")) {
      place.replaceWith(byId(`drawing-${place.dataset.drawing}`).content.cloneNode(true));
    }
    for (const warning of cell.querySelectorAll(".warning bdi")) {
      if (warningsAbove.has(warning.textContent)) warning.parentElement.remove();
    }
    unlinkFiles(cell);
  });
  return view;
}

function inflate(base64) {
  const bytes = Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
}

function toggle(row) {
  const open = openNames();
  change({ open: (open.includes(row.name) ? open.filter((name) => name !== row.name) : [...open, row.name]).join(" ") });
}

function closeRow() {
  const views = [...body.querySelectorAll(":scope > .view")];
  const holdsFocus = (view) => [view, view.previousSibling].some((part) => part.contains(document.activeElement));
  const row = rowOf.get((views.find(holdsFocus) ?? views.at(-1))?.previousSibling);
  if (!row) return;
  toggle(row);
  openerOf(row).focus();
}

function turn(pages) {
  change({ page: state.page + pages });
  byId("controls").scrollIntoView();
  body.querySelector("button").focus({ preventScroll: true });
}

// All the rows that match, on whatever page, as a spreadsheet reads them.
function table(separator) {
  const cellsOf = ({ element }) => {
    const cell = (name) => element.querySelector(`td.${name}`);
    const parts = (name) => [0, 1].map((place) => cell(name).children[place]?.textContent.trim() ?? "");
    const [question, id] = parts("question");
    const others = ["key", "answer", "grounds", "confidence"].map((name) => textOf(cell(name)));
    return [element.dataset.line, id, ...parts("task"), question, ...others];
  };
  const header = ["Line", "Id", "Finding", "Why", "Question", "Key", "Answer", "Evidence", "Confidence"];
  // An apostrophe keeps a spreadsheet from running text as a formula.
  const guarded = (text) => (/^\s*[=+\-@]/.test(text) && !/^-\d+([.,]\d+)?$/.test(text) ? `'${text}` : text);
  const quoted = (text) => `"${guarded(text).replaceAll('"', '""')}"`;
  return [header, ...matching.map(cellsOf)].map((cells) => `${cells.map(quoted).join(separator)}\r\n`).join("");
}

function download() {
  const link = document.createElement("a");
  // Without a byte-order mark, Excel reads the file in the system's code page.
  link.href = URL.createObjectURL(new Blob(["\ufeff", table(",")], { type: "text/csv" }));
  link.download = `${document.querySelector("h1").textContent.replace(/\.\w+$/, "")}-${state.show || "all"}.csv`;
  link.click();
}

function copy() {
  const report = (outcome) => () => {
    byId("copy").textContent = outcome;
    setTimeout(() => (byId("copy").textContent = "Copy"), 2000);
  };
  navigator.clipboard.writeText(table("\t")).then(report("Copied"), report("Not allowed"));
}

function setPrinting(value) {
  printing = value;
  show();
}

for (const button of filters) button.onclick = () => change({ show: button.dataset.show, page: 1 });
for (const button of sorters) {
  const sign = () => (button.parentElement.getAttribute("aria-sort") === "ascending" ? "-" : "");
  button.onclick = () => change({ sort: sign() + button.dataset.sort, page: 1 });
}
// One search is one step in the history, however many keys it took.
byId("search").oninput = ({ target }) => change({ search: target.value, page: 1 }, Boolean(state.search));
byId("previous").onclick = () => turn(-1);
byId("next").onclick = () => turn(1);
byId("download").onclick = download;
byId("copy").onclick = copy;
byId("copy").hidden = !navigator.clipboard; // Browsers withhold it from pages served over plain HTTP.
byId("print").onclick = () => print();
body.onclick = ({ target }) => {
  const row = rowOf.get(target.closest("tr"));
  // Selecting a row's text is not asking to open it.
  if (row && !target.closest("a") && (target.closest("button") || getSelection().isCollapsed)) toggle(row);
};
addEventListener("keydown", ({ key, target }) => {
  if (key !== "Escape") return;
  if (target === byId("search") && state.search) change({ search: (target.value = ""), page: 1 });
  else closeRow();
});
addEventListener("popstate", readAddress);
addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
body.replaceChildren();
body.classList.remove("loading");
readAddress();
