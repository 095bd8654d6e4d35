// The data, and the only ways to make elements. Strings become text nodes, and never markup.

const root = document.currentScript.closest(".mistakes");
const data = JSON.parse(root.querySelector(".mk-data").textContent);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

/** An element from "tag.class.class", its attributes or listeners, and its children. */
function el(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.map((each) => `mk-${each}`));
  return filled(node, attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const plural = (count, word) => `${count} ${word}${count === 1 ? "" : "s"}`;
const spaced = (name) => name.replaceAll("_", " ");
const nameOf = (attempt) => (data.runs > 1 ? `${attempt.run} / ` : "") + attempt.method;

/** An answer with its mark, which doesn't rely on colour. */
function verdict({ text, right }) {
  return el(
    `span.said.${right ? "right" : "wrong"}`,
    {},
    el("span.mark", { role: "img", "aria-label": right ? "right" : "wrong" }, right ? "✓" : "✗"),
    text ? el("bdi", { title: text }, text) : el("i", {}, "unreadable"),
  );
}

/** A disclosure whose content is made when it is first opened. */
function disclosure(name, summary, content, open) {
  const details = el(`details.${name}`, {}, el("summary", {}, summary));
  const fill = () => details.children.length > 1 || details.append(el("div.inside", {}, content()));
  details.addEventListener("toggle", fill);
  if (open) fill();
  details.open = open;
  return details;
}
