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
