// What the page calls things.

export const RELATIONS = {
  exact: { name: "same", left: "same as", right: "same as" },
  broader: { name: "left is wider", left: "wider than", right: "narrower than" },
  narrower: { name: "right is wider", left: "narrower than", right: "wider than" },
  related: { name: "related", left: "related to", right: "related to" },
};
export const STATES = {
  open: "to review",
  changed: "changed",
  skipped: "skipped",
  bulk: "bulk-accepted",
  done: "reviewed",
  unshared: "on one side",
};
const DEEDS = {
  accept: "accepting",
  decide: "a decision on",
  close: "closing a dispute on",
  skip: "skipping",
  comment: "a comment on",
  bulk: "accepting",
};

export const other = (side) => (side === "left" ? "right" : "left");
export const named = (relation) => RELATIONS[relation]?.name ?? "no link";
export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const percent = (share) => `${Math.round(share * 100)}%`;
export const figure = (n) => n.toLocaleString("en", { maximumFractionDigits: n < 10 ? 1 : 0 });
export const count = (n, one, many = `${one}s`) => `${figure(n)} ${figure(n) === "1" ? one : many}`;
export const stamped = ({ status }, text) =>
  ({ proposed: text, bulk: `${text} · bulk` })[status] ?? `✓ ${text}`;
export const deed = (action) => `${DEEDS[action.kind]} ${action.headword ?? action.text}`;
export const when = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
