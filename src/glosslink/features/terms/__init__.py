"""All the evidence for a pair of meanings: their names, definitions, hierarchies and rivals.

A feature has a value for each pair, or in shape (2, pairs) one for each of its ends. It is NaN
where the evidence is missing. What comes before the dot in its name is the kind of evidence.
"""

import numpy as np
from scipy import sparse

from glosslink.base.arrays import Array, best_other
from glosslink.base.parallel import each
from glosslink.features.terms import naming
from glosslink.features.terms.profiles import Profiles, cosines

Features = dict[str, Array]

BATCH = 10_000
CLEAR = 0.2  # a greater lead over a rival says no more
VIEWS = {
    "headwords.all_letters": "letters",
    "wording.definitions": "definition_stems",
    "meaning.names": "name_words",
    "meaning.definitions": "definition_words",
    "meaning.names_encoder": "name_encoder",
    "meaning.definitions_encoder": "definition_encoder",
}


def features(profiles: Profiles, ends: Array, paired: Array) -> Features:
    """`paired` says which pairs blocking found to have a headword in common."""
    batches = np.array_split(np.arange(len(paired)), len(paired) // BATCH + 1)
    parts = list(each(lambda rows: _own(profiles, ends[:, rows], paired[rows]), batches))
    found = {name: np.hstack([part.pop(name) for part in parts]) for name in list(parts[0])}

    near, side = found["meaning.whole"].clip(0), profiles.table["side"].to_numpy()
    lead = near - rivals(ends, near)
    by_name = (found["headwords.letters"] + 1 - found["meaning.unmatched"].mean(axis=0)) / 2
    by_name = by_name + np.float32(0.02) * found["headwords.same"]
    choosers = np.bincount(ends[::-1][lead >= 0], minlength=len(side))
    children, sizes = profiles.parents.sum(axis=0), np.bincount(side)
    children[(np.bincount(side, children) == 0)[side]] = np.nan
    ratio = np.log2(sizes / sizes[::-1]).round().clip(-1, 1)
    return found | {
        "nearest.lead": lead.clip(max=CLEAR),
        "nearest.name_lead": (by_name - rivals(ends, by_name.clip(0))).clip(max=CLEAR),
        # A term that is the nearest of several others is likely to be wider than they are.
        "nearest.chosen_by": (choosers[ends] - (lead[::-1] >= 0)).clip(max=5),
        "hierarchy.children": children[ends].clip(max=5),
        "hierarchy.finer": ratio[side[ends]],
        "hierarchy.kin": _kin(profiles, ends),
        # Among more meanings, more are near by chance.
        "nearest.crowd": np.full(len(near), np.log2(sizes).mean().round().clip(12), np.float32),
        "nearest.of_terms": np.full(len(near), profiles.of_terms, np.float32),
        "headwords.bilingual": np.full(len(near), profiles.bilingual, np.float32),
    }


def in_context(parents: sparse.csr_array, ends: Array, exact: Array) -> Features:
    """How each pair fits with the others, given a first probability that each is `exact`."""
    likely = exact > 0.05
    links = sparse.csr_array((exact[likely], tuple(ends[:, likely])), parents.shape)
    links = links + links.T
    ancestors = parents + 0.5 * parents @ parents

    def between(one: sparse.csr_array, other: sparse.csr_array | None, ends: Array) -> Array:
        """The links from these relatives of the first end, to those of the second or to itself."""
        reached = sparse.csr_array(one @ links)
        if other is None:
            found = reached[ends[0], ends[1]]
        else:
            found = reached[ends[0]].multiply(other[ends[1]]).sum(axis=1)
        # Without relatives that are linked anywhere, there is no evidence.
        return np.where(np.diff(reached.indptr)[ends[0]] > 0, found.clip(max=2).round(3), np.nan)

    turns, children = (ends, ends[::-1]), sparse.csr_array(parents.T)
    return {
        "nearest.rival": rivals(ends, exact),
        "hierarchy.parents_linked": np.fmax(*(between(ancestors, ancestors, e) for e in turns)),
        "hierarchy.children_linked": np.fmax(*(between(children, children, e) for e in turns)),
        "hierarchy.parent_is_other": np.stack([between(parents, None, e) for e in turns]),
    }


def rivals(ends: Array, values: Array) -> Array:
    """For both ends of each pair, the greatest value of their other pairs, or 0."""
    return np.stack([best_other(end, values, end.max(initial=0) + 1) for end in ends])


def seen_from(found: Features, names: list[str], side: int, rows: Array | slice) -> Array:
    """The named features from one end, in shape (features, pairs). A feature that each end has is
    named `NAME.own` or `NAME.other`. One that was not measured is missing."""

    def column(name: str) -> Array:
        stem, _, end = name.rpartition(".")
        if name in found:
            return found[name][rows]
        if stem in found:
            return found[stem][side ^ (end == "other"), rows]
        return np.full_like(found["meaning.whole"][rows], np.nan)

    return np.array([*map(column, names)], np.float32)


def _own(profiles: Profiles, ends: Array, paired: Array) -> Features:
    """The features that do not depend on other pairs."""
    views, turns = profiles.views, (ends, ends[::-1])
    found = naming.features(profiles, ends, paired)
    found |= {
        name: cosines(views[view], views[view], ends)
        for name, view in VIEWS.items()
        if view in views
    }
    found["meaning.whole"] = np.nan_to_num(cosines(profiles.vectors, profiles.vectors, ends))
    mentions = (cosines(views["definition_stems"], views["name_stems"], turn) for turn in turns)
    found["wording.names_other"] = np.stack([*mentions])
    above, rows = profiles.above, profiles.vectors
    found["hierarchy.parents"] = cosines(above, above, ends)
    found["hierarchy.parent_like_other"] = np.stack([cosines(above, rows, turn) for turn in turns])
    return {name: values.astype(np.float32) for name, values in found.items()}


def _kin(profiles: Profiles, ends: Array) -> Array:
    """0 between two files. Within one file 1, or 2 for siblings, or 3 for a parent and its child."""
    if not profiles.one_file:
        return np.zeros(ends.shape[1], np.float32)
    parents, (one, other) = profiles.parents, ends % (len(profiles.table) // 2)
    siblings = parents[one].multiply(parents[other]).sum(axis=1) > 0
    return np.where(parents[one, other] + parents[other, one] > 0, 3, 1 + siblings)
