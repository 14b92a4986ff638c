"use strict";
const PAGE_SIZE = 100;
const byId = (id) => document.getElementById(id);
const body = byId("rows");
const filters = [...document.querySelectorAll("[data-findings]")];
const sorters = [...document.querySelectorAll("[data-sort]")];
const collator = new Intl.Collator(undefined, { numeric: true });

// Only one page of rows is in the document at a time.
const rows = [...body.rows].map((element) => ({
  element,
  words: [...element.cells].map((cell) => cell.textContent).join(" ").toLowerCase(),
  view: null,
}));
const rowOf = new Map(rows.map((row) => [row.element, row]));
let sorted = rows;
let filter = filters[0];
let page = 0;

function show() {
  const findings = filter.dataset.findings.split(" ");
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const matching = sorted.filter(
    (row) => findings.includes(row.element.dataset.finding) && words.every((word) => row.words.includes(word)),
  );
  const first = page * PAGE_SIZE;
  const shown = matching.slice(first, first + PAGE_SIZE);
  body.replaceChildren(...shown.flatMap((row) => (row.view ? [row.element, row.view] : [row.element])));
  byId("count").textContent = shown.length
    ? `${first + 1} to ${first + shown.length} of ${matching.length}`
    : "No row matches.";
  byId("previous").disabled = page === 0;
  byId("next").disabled = first + PAGE_SIZE >= matching.length;
}

function showFirstPage() {
  page = 0;
  show();
}

function sortBy(sorter) {
  const name = sorter.dataset.sort;
  const sign = sorter.parentElement.ariaSort === "ascending" ? -1 : 1;
  for (const other of sorters) other.parentElement.ariaSort = null;
  sorter.parentElement.ariaSort = sign > 0 ? "ascending" : "descending";
  const valueOf = ({ element }) =>
    name in element.dataset ? Number(element.dataset[name]) : element.querySelector(`.${name}`).textContent;
  const values = new Map(rows.map((row) => [row, valueOf(row)]));
  const compare = (a, b) => (typeof a === "number" ? a - b : collator.compare(a, b));
  sorted = rows.toSorted((a, b) => sign * compare(values.get(a), values.get(b)));
  showFirstPage();
}

async function toggle(row) {
  row.view?.remove();
  row.view = row.view ? null : document.createElement("tr");
  row.element.querySelector("button").ariaExpanded = String(Boolean(row.view));
  if (!row.view) return;
  row.view.className = "view";
  const cell = row.view.insertCell();
  cell.colSpan = row.element.cells.length;
  row.element.after(row.view);
  // The view was escaped when the page was written.
  cell.innerHTML = await inflate(row.element.dataset.view);
  for (const place of cell.querySelectorAll("[data-drawing]")) {
    place.replaceWith(byId(`drawing-${place.dataset.drawing}`).content.cloneNode(true));
  }
}

function inflate(base64) {
  const bytes = Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
}

function turn(pages) {
  page += pages;
  show();
  byId("controls").scrollIntoView();
}

for (const button of filters) {
  button.addEventListener("click", () => {
    filter = button;
    for (const other of filters) other.ariaPressed = String(other === filter);
    showFirstPage();
  });
}
for (const sorter of sorters) sorter.addEventListener("click", () => sortBy(sorter));
byId("search").addEventListener("input", showFirstPage);
byId("previous").addEventListener("click", () => turn(-1));
byId("next").addEventListener("click", () => turn(1));
body.addEventListener("click", ({ target }) => {
  const row = rowOf.get(target.closest("tr"));
  // Selecting a row's text is not asking to open it.
  if (row && (target.closest("button") || getSelection().isCollapsed)) toggle(row);
});
show();
body.classList.remove("loading");
