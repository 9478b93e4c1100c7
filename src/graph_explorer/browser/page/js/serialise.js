// The document as HTML that a parser without a browser can select from. docs/capture.md describes the format.

const VOID_TAGS = new Set("area base br col embed hr img input link meta param source track wbr frame".split(" "));
const INERT_TAGS = new Set(["template", "noscript", "noframes", "noembed", "iframe"]);
const UNWRAPPED_IN_FRAMES = new Set(["html", "head", "body", "frameset"]);
const DROPPED_IN_FRAMES = new Set(["title", "base", "meta"]);
const WITHOUT_A_BOX = new Set(["option", "optgroup", "source", "track", "area", "map", "wbr", "col", "colgroup"]);
const ESCAPES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
// "parent>child" pairs that a parser would pull apart. A comment tells extract/documents.py not to.
const PULLED_APART = new RegExp(
  "^(p>(address|blockquote|center|d[dlt]|div|fieldset|form|h[1-6r]|li|menu|[ou]l|p|pre|table)|table>tr" +
    "|a>(a|fieldset|table)|(b|i|s|u|small|font)>(p|center)|h[1-6]>(fieldset|form|li|p|table)|li>li|d[dt]>d[lt]" +
    "|(address|menu|pre)>(d[dlt]|form|table|ul)|([dou]l|form)>form|dl>li|ul>(address|menu|pre))$",
);
const XHTML = "http://www.w3.org/1999/xhtml";

const escapeText = (text) => text.replace(/[&<>]/g, (character) => ESCAPES[character]);
const escapeValue = (text) => text.replace(/[&<>"]/g, (character) => ESCAPES[character]);
const rawText = (text, tag) => text.replace(new RegExp(`</(?=${tag})`, "gi"), "<\\/");
const rulesOf = (sheet) => Array.from(sheet.cssRules, (rule) => rule.cssText).join("\n");

// Rows are also written out while scrolling, before `serialise` is called.
const writing = { byHand: false, tooDeep: false };

function serialise(byHand) {
  writing.byHand = byHand;
  const doctype = document.doctype && window === top ? `<!DOCTYPE ${document.doctype.name}>` : "";
  const root = document.documentElement;
  const html = root ? doctype + elementHtml(root, 0, false) : "";
  if (html.length > LIMITS.domCharacters) return { too_large: true };
  const { baseURI: base, characterSet: encoding } = document;
  return { html: html.toWellFormed(), url: location.href, base, encoding, too_deep: writing.tooDeep };
}

function nodeHtml(node, depth, inHidden) {
  if (node.nodeType === Node.ELEMENT_NODE) return elementHtml(node, depth, inHidden);
  if (node.nodeType === Node.COMMENT_NODE) return `<!--${node.data.replace(/(^-?|--!?)>/g, "$1&gt;")}-->`;
  return node.nodeType === Node.PROCESSING_INSTRUCTION_NODE ? "" : escapeText(node.data ?? "");
}

function elementHtml(element, depth, inHidden) {
  if (depth > LIMITS.nesting) {
    writing.tooDeep = true;
    return escapeText(element.textContent);
  }
  const tag = element.localName;
  if (window !== top && element.namespaceURI === XHTML) {
    if (DROPPED_IN_FRAMES.has(tag) && element.parentNode === document.head) return "";
    if (UNWRAPPED_IN_FRAMES.has(tag)) return contentHtml(element, depth, inHidden);
  }
  const hidden = !inHidden && isHidden(element);
  const mark = hidden ? " data-gx-hidden" : "";
  let html = `<${tag}${attributesHtml(element)}${mark}>`;
  if (PULLED_APART.test(`${element.parentElement?.localName}>${tag}`)) html = `<!--gx-nested-->${html}`;
  if (!VOID_TAGS.has(tag)) html += `${contentHtml(element, depth, inHidden || hidden)}</${tag}>`;
  if (tag === "iframe" || tag === "frame") html += `${FRAME_MARK}${frameNumber(element)}${mark}${FRAME_MARK}`;
  return (replacedItems.get(element) ?? "") + html;
}

function contentHtml(element, depth, inHidden) {
  const tag = element.localName;
  if (INERT_TAGS.has(tag) || (writing.byHand && isTypedInto(element))) return "";
  if (tag === "textarea") return escapeText(element.value ?? "");
  if (tag === "script") return rawText(element.textContent, tag);
  if (tag === "style") return rawText(styleText(element), tag);
  const shadow = shadowOf(element);
  let html = "";
  if (shadow) {
    const inside = childrenHtml(shadow, depth + 2, inHidden) + adoptedStyles(shadow);
    html = `<template shadowrootmode="${shadow.mode}">${inside}</template>`;
  }
  html += childrenHtml(element, depth + 1, inHidden);
  return element === document.head ? html + adoptedStyles(document) : html;
}

function childrenHtml(parent, depth, inHidden) {
  const ledger = ledgerOf.get(parent);
  if (ledger?.hasDropped()) return ledger.html((node) => nodeHtml(node, depth, inHidden));
  let html = "";
  for (let child = parent.firstChild; child; child = child.nextSibling) html += nodeHtml(child, depth, inHidden);
  return html;
}

const isTypedInto = (element) => element.matches("textarea, [contenteditable]:read-write");

function attributesHtml(element) {
  const tag = element.localName;
  const isTextBox = tag === "input" && element.matches(":read-write");
  const isSecret = tag === "input" && (element.type === "password" || (writing.byHand && isTextBox));
  const state = controlState(element);
  let html = "";
  for (const name of new Set([...element.getAttributeNames(), ...state.keys()])) {
    const forged = name === "data-gx-hidden" || tag === "gx-frame";
    if (forged || (isSecret && /value/.test(name))) continue;
    if (state.get(name) === null) continue;
    let value = state.get(name) ?? element.getAttribute(name) ?? "";
    if (tag === "meta" && name === "charset") value = "utf-8";
    if (tag === "meta" && /^content-type$/i.test(element.httpEquiv) && name === "content") {
      value = "text/html; charset=utf-8";
    }
    html += ` ${name}="${escapeValue(value)}"`;
  }
  return html;
}

// A control's attributes say how it was served. These say how it is now; null stands for no attribute.
function controlState(element) {
  const state = new Map();
  const flag = (name, isOn) => state.set(name, isOn ? (element.getAttribute(name) ?? "") : null);
  if (element instanceof HTMLOptionElement) flag("selected", element.selected);
  if (element instanceof HTMLInputElement) {
    if (element.type === "checkbox" || element.type === "radio") flag("checked", element.checked);
    else if (!writing.byHand && element.value !== element.defaultValue) state.set("value", element.value);
  }
  return state;
}

// Scripts add rules to a sheet without changing its element's text.
function styleText(element) {
  const written = element.textContent;
  if (!element.sheet) return written;
  const parsed = new CSSStyleSheet();
  parsed.replaceSync(written);
  return parsed.cssRules.length === element.sheet.cssRules.length ? written : rulesOf(element.sheet);
}

const adoptedStyles = (root) =>
  root.adoptedStyleSheets
    .map((sheet) => `<style data-gx-adopted>${rawText(rulesOf(sheet), "style")}</style>`)
    .join("");

function isHidden(element) {
  const tag = element.localName;
  if (NEVER_SHOWN.has(tag) || WITHOUT_A_BOX.has(tag) || (element instanceof SVGElement && element.ownerSVGElement)) return false;
  const style = getComputedStyle(element);
  if (!element.checkVisibility()) return style.display !== "contents";
  if (style.visibility !== "visible") return ![...element.querySelectorAll("*")].some(isShown);
  return isClipped(element, style);
}

// The ways in which text is kept for screen readers alone.
function isClipped(element, style) {
  if (style.position !== "absolute" && style.position !== "fixed") return false;
  if (/^rect\(([01]px,? ?){4}\)$/.test(style.clip) || /^inset\((50|100)%\)$/.test(style.clipPath)) return true;
  const box = element.getBoundingClientRect();
  const isSpeck = box.width <= 1 && box.height <= 1 && style.overflow !== "visible";
  return isSpeck || (parseFloat(style.left) <= -999 && box.right < 0);
}
