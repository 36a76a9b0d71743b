"use strict";
// Every page is built with `el`, which adds strings as text nodes: users' text is never read as markup.

const byId = (id) => document.getElementById(id);

/** el("p.note", {title: "…", onclick: f}, "text", [more]). Children that are not there are left out. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(node.style, value);
    else node.setAttribute(name, value);
  }
  return fill(node, children);
}

function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

const number = (value) => value.toLocaleString("en");
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const button = (label, onclick, kind = "plain") => el(`button.${kind}`, { type: "button", onclick }, label);
const chips = (words) => el("ul.chips", words.map((word) => el("li", word)));
const headings = (...names) => el("thead", el("tr", names.map((name) => el("th", { scope: "col" }, name))));
const titled = (title, ...content) => el("section", el("h3", title), content);

/** Like `fill`, for what is drawn again while in use: the control with the same `data-key` gets the focus back. */
function refill(node, ...children) {
  const key = node.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(node, children);
  if (key) node.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
  return node;
}

/** A live region is read out again whenever it is filled, even with the same words. */
function say(node, text) {
  if (node.textContent !== (text || "")) fill(node, text);
}

function goTo(node) {
  node.focus({ preventScroll: true });
  node.scrollIntoView();
}

/** The first few of a list, and the rest on request. */
function fewThenAll(list, items, few, item) {
  const more = button(`Show all ${number(items.length)}`, () => {
    fill(list, items.map(item));
    more.remove();
    list.tabIndex = -1;
    list.focus({ preventScroll: true });
  }, "link.more");
  return [fill(list, items.slice(0, few).map(item)), items.length > few && more];
}
