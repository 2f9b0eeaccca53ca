// The frame that every dialog shares.

import { fill, h } from "../dom.js";
import { capital } from "../words.js";

const dialog = document.querySelector("dialog");

export const close = () => dialog.close();
export const submitButton = (label) => h("footer", h("button.primary", label));

/** Show a form, and resolve when it closes. It does so on `submit`, unless that returns false. */
export function show(title, content, submit = () => {}) {
  let busy = false;
  const onsubmit = async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    if ((await guarded(submit)) !== false) close();
    busy = false;
  };
  const onkeydown = (event) => {
    if (event.key !== "Enter" || !event.target.matches("select")) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  };
  const dismiss = h("button.quiet", { type: "button", onclick: close }, "Close", h("kbd", "Esc"));
  const header = h("header", h("h2", { id: "dialog-title" }, title), dismiss);
  const fault = h("p.fault", { role: "alert", hidden: true });
  fill(dialog, h("form", { onsubmit, onkeydown, autocomplete: "off" }, header, content, fault));
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
}

/** Run a task, and show its failure in the dialog. */
export async function guarded(task) {
  const fault = dialog.querySelector(".fault");
  try {
    fault.hidden = true;
    return await task();
  } catch (error) {
    Object.assign(fault, { hidden: false, textContent: capital(error.message) });
    return false;
  }
}

export function checkbox(label, checked) {
  const box = h("input", { type: "checkbox", checked });
  return [box, h("label.row", box, label)];
}

export const figures = (...items) =>
  h(
    "div.figures",
    items.map(([value, label]) => h("div", h("b", value), label)),
  );
