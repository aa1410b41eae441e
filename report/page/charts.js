// Charts, as SVG. Series differ in shape and dash as well as in colour.

/** @param {number} share */
function percent(share) {
  return `${(100 * share).toFixed(1)}%`;
}

/**
 * An estimate and its interval on a line that runs from `from` to `to`; it stretches with its cell.
 * @param {{value: number | null, low: number | null, high: number | null}} estimate
 * @param {{from: number, to: number, tone?: string}} scale
 */
function intervalBar({ value, low, high }, { from, to, tone = "plain" }) {
  if (value === null) return null;
  /** @param {number} x */
  const at = (x) => percent((x - from) / (to - from));
  return svg("svg", { class: `interval ${tone}`, "aria-hidden": "true" },
    svg("line", { class: "track", x1: 0, x2: "100%", y1: "50%", y2: "50%" }),
    from < 0 && svg("line", { class: "zero", x1: at(0), x2: at(0), y1: -7, y2: 27 }),
    low !== null && high !== null &&
      svg("line", { class: "range", x1: at(low), x2: at(high), y1: "50%", y2: "50%" }),
    svg("circle", { cx: at(value), cy: "50%", r: from < 0 ? 4.5 : 2.5 }));
}

/**
 * The scale that holds these differences with zero in its middle.
 * @param {Row[]} rows
 */
function differenceScale(rows) {
  const reach = rows.reduce((most, { value }) =>
    Math.max(most, Math.abs(value.low), Math.abs(value.high), Math.abs(value.delta)), 0.05);
  return { from: -1.05 * reach, to: 1.05 * reach };
}

/**
 * @param {Row} row with a difference, its interval and a verdict
 * @param {{from: number, to: number}} scale
 */
function differenceBar({ value }, scale) {
  return intervalBar({ value: value.delta, low: value.low, high: value.high },
    { from: scale.from, to: scale.to, tone: toneOf(value.verdict) });
}

/** @param {number} share of the full width */
function shareBar(share) {
  return svg("svg", { class: "share", "aria-hidden": "true" },
    svg("rect", { width: percent(share), y: 5, height: 10, rx: 2 }));
}

/**
 * @typedef {{x: number, y: number, low?: number, high?: number, words: string, href?: string,
 *   flag?: string}} Point `x` is its place among the labels, and `y` a rate
 * @typedef {{name: string, points: Point[]}} Series
 */

const SHAPES = ["M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "M0-5.2 5.2 0 0 5.2-5.2 0z",
  "M-3.7-3.7h7.4v7.4h-7.4z", "M0-5 5 4H-5z", "M0 5 5-4H-5z", "M-5 0 4-5V5z"];
const FRAME = { width: 380, height: 190, left: 40, right: 14, top: 16, bottom: 26 };

/** @param {Series[]} series */
function legend(series) {
  return html("p", { class: "legend" }, series.map(({ name }, i) => html("span", {},
    svg("svg", { class: `series-${i}`, viewBox: "-16 -6 32 12", "aria-hidden": "true" },
      svg("path", { class: "line", d: "M-16 0H16" }), svg("path", { d: SHAPES[i] })), name)));
}

/**
 * @param {string[]} labels
 * @param {number} top the highest rate on the axis
 * @param {(x: number) => number} xAt
 * @param {(y: number) => number} yAt
 */
function axes(labels, top, xAt, yAt) {
  const LETTERS_ACROSS = 54;
  const short = labels.map((label) => (label.length > 16 ? `…${label.slice(-15)}` : label));
  const widest = Math.max(...short.map((label) => label.length + 2));
  const every = Math.ceil((widest * labels.length) / LETTERS_ACROSS);
  return svg("g", { class: "axes" },
    [0, 1, 2, 3, 4].map((quarter) => (top * quarter) / 4).flatMap((rate) => [
      svg("line", { x1: FRAME.left, x2: FRAME.width - FRAME.right, y1: yAt(rate), y2: yAt(rate) }),
      svg("text", { x: FRAME.left - 6, y: yAt(rate) + 4, "text-anchor": "end" },
        `${Math.round(100 * rate)}%`)]),
    short.map((label, x) => (labels.length - 1 - x) % every === 0 &&
      svg("text", { x: xAt(x), y: FRAME.height - 7, "text-anchor": "middle" }, label)));
}

/**
 * Rates over labels. Series stand a little apart, so that their intervals do not overlap.
 * @param {string} title
 * @param {string[]} labels
 * @param {Series[]} all past as many as there are shapes, the last are drawn
 * @param {number} top
 */
function lineChart(title, labels, all, top = 1) {
  const series = all.slice(-SHAPES.length);
  const step = (FRAME.width - FRAME.left - FRAME.right) / labels.length;
  /** @param {number} x */
  const xAt = (x) => FRAME.left + step * (x + 0.5);
  /** @param {number} y */
  const yAt = (y) => FRAME.top + (FRAME.height - FRAME.top - FRAME.bottom) * (1 - y / top);
  const lines = series.map(({ points }, i) => svg("g",
    { class: `series-${i}`, transform: `translate(${7 * (i - (series.length - 1) / 2)})` },
    svg("polyline", { class: "line", points: points.map((p) => [xAt(p.x), yAt(p.y)]).join(" ") }),
    points.map(({ x, y, low = y, high = y, words, href, flag }) => svg(href ? "a" : "g", { href },
      svg("title", {}, words),
      svg("line", { class: "range", x1: xAt(x), x2: xAt(x), y1: yAt(low), y2: yAt(high) }),
      svg("path", { d: SHAPES[i], transform: `translate(${xAt(x)} ${yAt(y)})` }),
      flag && svg("text", { x: xAt(x), y: yAt(high) - 5, "text-anchor": "middle" }, flag)))));
  return html("figure", {},
    svg("svg",
      { viewBox: `0 0 ${FRAME.width} ${FRAME.height}`, role: "group", "aria-label": title },
      axes(labels, top, xAt, yAt), lines),
    series.length > 1 && legend(series),
    series.length < all.length && note(`The last ${series.length} of ${all.length} groups.`));
}
