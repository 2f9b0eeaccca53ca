// Building elements. Strings only ever become text nodes, so markup in a definition stays text.

export const $ = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** Use this, and no `on…` property: there, a handler that gives false cancels its event. */
export function listen(element, handlers) {
  for (const [name, handler] of Object.entries(handlers))
    element.addEventListener(name.slice(2), handler);
}

/** `h("p.soft", {title, onclick}, ...children)`; the attributes may be left out. */
export function h(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = ["svg", "path"].includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  const { class: more = [], ...given } =
    children[0]?.constructor === Object ? children.shift() : {};
  element.classList.add(...classes, ...present([more]));
  for (const [key, value] of Object.entries(given)) {
    if (key.startsWith("on")) listen(element, { [key]: value });
    else if (key.startsWith("aria-")) element.setAttribute(key, value);
    else if (value != null && value !== false) element.setAttribute(key, value);
  }
  element.append(...present(children));
  return element;
}

/** Replace an element's children. A button that had the focus passes it to its successor. */
export function fill(element, ...children) {
  const buttons = () => [...element.querySelectorAll("button")];
  const focused = buttons().indexOf(document.activeElement);
  element.replaceChildren(...present(children));
  buttons()[focused]?.focus({ preventScroll: true });
}

export const toast = (...text) => fill($("toast"), h("p", text));
