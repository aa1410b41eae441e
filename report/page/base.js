// The page's scripts are joined in the order of their names, and share one scope.
// All text reaches the page through these functions, as text nodes: nothing is parsed as markup.
"use strict";

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes those that are null or false are left out
 * @param {(Child | Child[])[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined || value === false) continue;
    element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} label
 * @param {() => void} action
 */
function button(label, action) {
  const element = html("button", { type: "button" }, label);
  element.addEventListener("click", action);
  return element;
}

/** @typedef {Record<string, string | number | null | undefined>} Query */

/**
 * The address of a view in the panel. Null stands for "has no value".
 * @param {"runs" | "run" | "pattern" | "family" | "proposal"} view
 * @param {Query} query
 */
function address(view, query) {
  const parameters = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined) parameters.set(name, value === null ? "" : String(value));
  }
  return `#${view}?${parameters}`;
}

/**
 * @param {string} href
 * @param {(Child | Child[])[]} children
 */
function link(href, ...children) {
  return html("a", { href }, ...children);
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  const word = count === 1 ? noun : `${noun.replace(/y$/, "ie")}s`;
  return `${count.toLocaleString("en-US")} ${word}`;
}

/** @param {(Child | Child[])[]} children */
function note(...children) {
  return html("p", { class: "note" }, ...children);
}

/**
 * A titled part of a section, or nothing if it has nothing to show.
 * @param {string} title
 * @param {Child} content
 * @param {string} [explanation]
 */
function block(title, content, explanation) {
  return content && html("div", { class: "block" },
    html("h3", {}, title), explanation && note(explanation), content);
}

/** Each tone has a sign as well as a colour. */
const SIGNS = { good: "✓", bad: "✕", open: "?", warn: "!", plain: "" };

/** @type {Record<string, keyof SIGNS>} */
const TONES = {
  pass: "good", better: "good", win: "good", confirmed: "good", gone: "good",
  fail: "bad", worse: "bad", regression: "bad", refuted: "bad",
  unjudged: "open", undecided: "open",
  invalid: "warn", new: "warn", growing: "warn", back: "warn",
};

/** @param {string} word */
function toneOf(word) {
  return Object.keys(TONES).includes(word) ? TONES[word] : "plain";
}

/** @param {string} word an outcome, a verdict or a trend */
function badge(word) {
  const tone = toneOf(word);
  return html("span", { class: `badge ${tone}` },
    tone !== "plain" && html("span", { "aria-hidden": "true" }, `${SIGNS[tone]} `),
    word.replace(/_/g, " "));
}

/** @param {string} strength a link to failure, or a kind of pattern that has none */
function strengthBadge(strength) {
  const dots = new Map([["strong", "●● "], ["weak", "●○ "]]).get(strength);
  return html("span", { class: `badge ${dots ? strength : "plain"}` },
    dots && html("span", { "aria-hidden": "true" }, dots), strength);
}
