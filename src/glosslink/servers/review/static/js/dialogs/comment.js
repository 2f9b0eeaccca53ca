import { comment } from "../deciding.js";
import { h } from "../dom.js";
import { keepDraft, unsent } from "../drafts.js";
import { perform } from "../session.js";
import { state } from "../state.js";
import { remark } from "../views/texts.js";
import { show, submitButton } from "./dialog.js";

export function askComment() {
  const { sheet } = state;
  const { number, headword } = sheet.entry;
  const field = h("textarea", {
    "aria-label": "Comment",
    autofocus: true,
    dir: "auto",
    maxlength: 10_000,
    oninput: () => keepDraft(number, field.value),
    onkeydown(event) {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      field.form.requestSubmit();
    },
  });
  field.value = unsent();
  const hint = h("p.soft", "Enter saves the comment. Shift+Enter starts a new line.");
  const earlier = sheet.comments().toReversed().map(remark);
  const content = [field, hint, submitButton("Save comment"), earlier];
  show(["Comment on ", h("bdi", headword)], content, () => {
    if (field.value.trim()) perform(() => comment(sheet, field.value));
  });
}
