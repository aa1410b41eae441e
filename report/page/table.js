// Tables that sort and filter, and show their first rows until more are asked for.

/**
 * @typedef {object} Column
 * @property {string} name of the value that it sorts by
 * @property {string} [heading]
 * @property {(row: Row) => Child | Child[]} [cell] by default the value's wording
 * @property {(row: Row) => string} [href] where a value other than 0 leads
 * @property {"wide" | "chart" | "optional"} [kind] a narrow screen drops an optional column
 */

const FIRST_ROWS = 12;
const MORE_ROWS = 200;
const LONG_TEXT = 32;
const collator = new Intl.Collator("en", { numeric: true });

/**
 * A list with a filter above it and a button for more below it, where it is long.
 * @template T
 * @param {{items: () => T[], words: (item: T) => string, draw: (shown: T[]) => void,
 *   first: number, noun: string}} list
 * @param {Child[]} controls
 * @param {Node} content
 */
function browsable(list, controls, content) {
  const filter = html("input",
    { type: "search", placeholder: "Filter", "aria-label": `Filter by ${list.noun}` });
  const status = html("span", { class: "note", role: "status" });
  let limit = list.first;
  const more = button("Show more", () => {
    limit += MORE_ROWS;
    redraw();
  });
  function redraw() {
    const terms = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = list.items().filter((item) =>
      terms.every((term) => list.words(item).toLowerCase().includes(term)));
    list.draw(found.slice(0, limit));
    more.hidden = found.length <= limit;
    status.textContent = `${more.hidden ? "" : `${limit} of `}${counted(found.length, list.noun)}`;
  }
  filter.addEventListener("input", redraw);
  redraw();
  const element = html("div", {},
    !more.hidden && html("div", { class: "controls" }, filter, controls, status), content, more);
  return { element, redraw };
}

/**
 * Unknown values come last in either direction.
 * @param {any} a
 * @param {any} b
 * @param {number} direction
 */
function compareValues(a, b, direction) {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  return direction * (typeof a === "string" ? collator.compare(a, b) : a - b);
}

/**
 * @param {Column} column
 * @param {Row} row
 */
function cellContent(column, row) {
  const content = column.cell ? column.cell(row) : row.text[column.name];
  return column.href && row.value[column.name] ? link(column.href(row), content) : content;
}

/**
 * Nothing if the table has no rows. A column without any value is left out.
 * @param {Table} table
 * @param {(Column | string)[]} wanted a string is a column's name
 * @param {string} noun what a row is
 */
function tableView(table, wanted, noun = "row") {
  if (!table.rows.length) return null;
  const columns = wanted
    .map((column) => (typeof column === "string" ? { name: column } : column))
    .filter(({ name }) => table.rows.some((row) => (row.text[name] || "–") !== "–"));
  const packed = columns.map(({ name }) => table.columns.find((each) => each.name === name));
  const numeric = columns.map((_, i) => Boolean((packed[i] || {}).numeric));
  const classes = columns.map(({ name, kind }, i) => {
    const long = !kind && table.rows.some((row) => (row.text[name] || "").length > LONG_TEXT);
    return `${kind || ""} ${numeric[i] ? "number" : ""} ${long ? "long" : ""}`;
  });
  const rows = [...table.rows];
  const body = html("tbody");

  /** @param {number} i */
  function sortBy(i) {
    const before = headings[i].getAttribute("aria-sort");
    const descending = before ? before === "ascending" : numeric[i];
    const { name } = columns[i];
    rows.sort((a, b) => compareValues(a.value[name], b.value[name], descending ? -1 : 1));
    for (const heading of headings) heading.removeAttribute("aria-sort");
    headings[i].setAttribute("aria-sort", descending ? "descending" : "ascending");
    view.redraw();
  }
  const headings = columns.map((column, i) => html("th", { scope: "col", class: classes[i] },
    button(column.heading || (packed[i] || {}).heading || column.name, () => sortBy(i))));

  const view = browsable({
    items: () => rows,
    words: (row) => columns.map(({ name }) => row.text[name]).join(" "),
    draw: (shown) => body.replaceChildren(...shown.map((row) => html("tr", {},
      columns.map((column, i) => html("td", { class: classes[i] }, cellContent(column, row)))))),
    first: FIRST_ROWS,
    noun,
  }, [], html("div", { class: "scrolls" },
    html("table", {}, html("thead", {}, html("tr", {}, headings)), body)));
  return view.element;
}

/**
 * A table with the columns that the terminal shows; `changed` take the place of their namesakes.
 * @param {Table} table
 * @param {Column[]} changed
 */
function plainTableView(table, changed = []) {
  return tableView(table, table.columns.filter((column) => column.shown).map(({ name }) =>
    changed.find((column) => column.name === name) || name));
}

/**
 * @param {string} name
 * @returns {Column}
 */
function badgeColumn(name) {
  return { name, cell: (row) => (row.value[name] ? badge(row.value[name]) : "–") };
}
