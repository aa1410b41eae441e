// The data that report/html*.c put in the page. A run is named by its place in the table of runs.

/** @typedef {{name: string, heading: string, numeric: boolean, shown: boolean}} PackedColumn */
/** @typedef {null | string | [number | boolean, string]} PackedCell a number has its wording */
/** @typedef {{columns: PackedColumn[], rows: PackedCell[][]}} PackedTable */
/** @typedef {{words: string[], tables: Record<string, PackedTable | undefined>}} Result */
/** @typedef {{run: number, sequence: number, call?: string, quote: string}} Example */
/**
 * @typedef {object} Mined A pattern, or several taken as one.
 * @property {number[]} runs
 * @property {string[]} [members]
 * @property {Example[]} [examples]
 * @property {string} [trend]
 * @property {{batch: string, runs: number, met: number}[]} [history]
 */
/**
 * @typedef {Mined & {id: string, slug: string, title: string, link: string, cases: number,
 *   change: string, gain: string, yaml: string}} Draft
 */
/**
 * @typedef {object} Answer
 * @property {string} section
 * @property {string} question
 * @property {string} verdict
 * @property {"good" | "open" | "bad"} tone
 * @property {string[]} sentences
 */
/**
 * @typedef {object} Step
 * @property {number} at its first sequence
 * @property {number} [to] the sequence of its result
 * @property {string} by
 * @property {string} in
 * @property {string} [out]
 * @property {number} [exit]
 * @property {boolean} [prose] it is no call
 * @property {boolean} [failed]
 * @property {boolean} [evidence]
 * @property {{id: string, title: string}[]} [marks]
 */
/**
 * @typedef {"soundness" | "stats" | "compare" | "gate" | "mine" | "trend" | "runs" | "filed"} Part
 * @typedef {Record<Part, Result> & {version: string, title: string, coverage: string,
 *   choice?: string, sides: string[], answers: Answer[], patterns: Mined[], families: Mined[],
 *   patternCount: number, drafts: Draft[], fixes: number[]}} Report
 */
/** @typedef {{place: number, value: Record<string, any>, text: Record<string, string>}} Row */
/** @typedef {{columns: PackedColumn[], rows: Row[]}} Table */

/** @type {Report} */
const report = JSON.parse(byId("report-data").textContent || "");

/** @type {Record<number, Step[] | undefined>} */
const timelines = JSON.parse(byId("timeline-data").textContent || "");

/**
 * One of a result's tables, with no rows if it lacks that one.
 * @param {Result} result
 * @param {string} name
 * @returns {Table}
 */
function unpack(result, name) {
  const { columns, rows } = result.tables[name] || { columns: [], rows: [] };
  return {
    columns,
    rows: rows.map((cells, place) => {
      /** @type {Row} */
      const row = { place, value: {}, text: {} };
      cells.forEach((cell, i) => {
        const [value, text] = Array.isArray(cell) ? cell : [cell, cell === null ? "–" : cell];
        row.value[columns[i].name] = value;
        row.text[columns[i].name] = text;
      });
      return row;
    }),
  };
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => string} keyOf
 */
function groupBy(items, keyOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return [...groups.values()];
}

const runs = unpack(report.runs, "runs");
const patterns = unpack(report.mine, "patterns");
const families = unpack(report.mine, "families");
const pairedCases = unpack(report.compare, "cases");

/** @param {Row} row of runs or of cases */
function caseKey(row) {
  return JSON.stringify([row.value.suite, row.value.case_id || row.value.run_id]);
}

const pairByCase = new Map(pairedCases.rows.map((row) => [caseKey(row), row]));
for (const run of runs.rows) {
  const pair = pairByCase.get(caseKey(run));
  run.value.change = pair ? pair.value.change : null;
  run.value.paired = pair ? "yes" : "no";
  run.value.timeline = run.text.timeline = timelines[run.place] ? "kept" : "left out";
}

/**
 * The runs whose fields have these values.
 * @param {URLSearchParams} query
 */
function runsWhere(query) {
  const wanted = [...query];
  return runs.rows.filter((run) => wanted.every(([name, value]) => {
    const own = run.value[name];
    return String(own === null ? "" : own) === value;
  }));
}

/** @param {string} id */
function patternRow(id) {
  return patterns.rows.find((row) => row.value.pattern_id === id);
}

const OUTCOMES = ["pass", "fail", "invalid", "unjudged"];
const GROUP_KEYS = ["suite", "harness", "model", "batch"];

/**
 * What selects the runs of a row that stands for a group.
 * @param {Row} row
 * @returns {Query}
 */
function groupQuery(row) {
  return Object.fromEntries(GROUP_KEYS.map((key) => [key, row.value[key]]));
}

/**
 * The keys that tell the rows of a table apart.
 * @param {Row[]} rows
 */
function varyingKeys(rows) {
  return GROUP_KEYS.filter((key) => rows.some((row) => row.value[key] !== rows[0].value[key]));
}

/**
 * The same, but one key alone if that is enough.
 * @param {Row[]} rows
 * @param {string[]} keys
 */
function namingKeys(rows, keys = varyingKeys(rows)) {
  /** @param {string[]} some */
  const groups = (some) => groupBy(rows, (row) => some.map((key) => row.text[key]).join()).length;
  const enough = keys.find((key) => groups([key]) === groups(keys));
  return enough ? [enough] : keys;
}

const runNamingKeys = namingKeys(runs.rows);
