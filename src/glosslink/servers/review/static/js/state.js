// All that the page shows. Commands change it and announce which parts; views listen.

export const state = {
  status: null,
  reviewer: null, // without a name, the page only reads
  blind: false,
  filter: {},
  limit: 50,
  queue: null,
  sheet: null, // the open entry
  visit: 0, // counts each opening of an entry
  saving: false,
  offline: null, // why the project cannot be read
  refusal: null, // a change that is not known to be saved: {what, message, retry, unsure}
};

const listeners = [];

export const on = (parts, view) => listeners.push([parts.split(" "), view]);

export function changed(...parts) {
  for (const [wanted, view] of listeners) if (wanted.some((part) => parts.includes(part))) view();
}

export const hasSeveral = () => state.status.dictionaries.length > 2;
export const placeOf = (side) => state.status.dictionaries.findIndex(([it]) => it === side);
export const byDictionary = (a, b) => placeOf(a.side) - placeOf(b.side);

/** What the page calls a dictionary: with only two, it goes by its side. */
export const nameOf = (side) => (hasSeveral() ? state.status.dictionaries[placeOf(side)][1] : side);
export const senseName = ({ side, number }) => `${nameOf(side)} ${number}`;

export const sharedEntries = () =>
  Object.values(state.status.progress.entries).reduce((sum, n) => sum + n);
