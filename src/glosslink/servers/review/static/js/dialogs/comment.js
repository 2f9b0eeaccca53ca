import { comment } from "../deciding.js";
import { h } from "../dom.js";
import { perform } from "../session.js";
import { state } from "../state.js";
import { remark } from "../views/texts.js";
import { show, submitButton } from "./dialog.js";

const drafts = new Map(); // by entry: closing the dialog loses no typing

export function askComment() {
  const { sheet } = state;
  const { number, headword } = sheet.entry;
  const field = h("textarea", {
    "aria-label": "Comment",
    autofocus: true,
    dir: "auto",
    maxlength: 10_000,
    oninput: () => drafts.set(number, field.value),
    onkeydown(event) {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      field.form.requestSubmit();
    },
  });
  field.value = drafts.get(number) ?? "";
  const hint = h("p.soft", "Enter saves the comment. Shift+Enter starts a new line.");
  const earlier = sheet.comments().toReversed().map(remark);
  const content = [field, hint, submitButton("Save comment"), earlier];
  show(["Comment on ", h("bdi", headword)], content, () => {
    if (!field.value.trim()) return;
    perform(() => {
      drafts.delete(number);
      return comment(sheet, field.value);
    });
  });
}
