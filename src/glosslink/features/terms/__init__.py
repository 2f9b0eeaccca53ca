"""All the evidence for a pair of meanings: their names, definitions, hierarchies and rivals.

A feature has a value for each pair, or in shape (2, pairs) one for each of its ends. It is NaN
where the evidence is missing. What comes before the dot in its name is the kind of evidence.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from glosslink.base.arrays import Array, best_other, normalise
from glosslink.base.parallel import each
from glosslink.features.meaning.english_vectors import opposition
from glosslink.features.terms import naming
from glosslink.features.terms.profiles import Profiles, cosines, sums

Features = dict[str, Array]

BATCH = 10_000
ALIKE = 0.5  # the cosine from which two definitions are taken to be worded alike
CLEAR = 0.2  # a greater lead over a rival says no more
TWO_FILES, UNRELATED, COUSINS, SIBLINGS, PARENT = range(5)  # how close two terms of one file are
VIEWS = {
    "headwords.all_letters": "letters",
    "wording.definitions": "definition_stems",
    "meaning.names": "name_words",
    "meaning.definitions": "definition_words",
    "meaning.names_encoder": "name_encoder",
    "meaning.definitions_encoder": "definition_encoder",
}


def features(profiles: Profiles, ends: Array, paired: Array, beside: Array) -> Features:
    """`paired` says which pairs blocking found to have a headword in common. `beside` has further
    such pairs, which count only as rivals."""
    found = _in_batches(lambda rows: _own(profiles, ends[:, rows], paired[rows]), len(paired))
    side, kin = profiles.table["side"].to_numpy(), _kin(profiles, ends)
    everyone = np.hstack([ends, beside])
    whole = _in_batches(lambda rows: _whole(profiles, everyone[:, rows]), everyone.shape[1])
    near, others = np.split(whole["meaning.whole"], [len(paired)])

    def lead(values: Array, of_beside: Array) -> Array:
        """Within one file, a term's relatives are near it anyway, and so are no rivals."""
        best = rivals(everyone, np.append(values * (kin < SIBLINGS), of_beside).clip(0))
        return (values - best[:, : len(values)]).clip(max=CLEAR).astype(np.float32)

    by_name = (found["headwords.letters"] + 1 - found["meaning.unmatched"].mean(axis=0)) / 2
    by_name = by_name + np.float32(0.02) * found["headwords.same"]
    ahead = lead(near, others)
    choosers = np.bincount(ends[::-1][ahead >= 0], minlength=len(side))
    children, sizes = profiles.parents.sum(axis=0), np.bincount(side)
    children[(np.bincount(side, children) == 0)[side]] = np.nan
    ratio = np.log2(sizes / sizes[::-1]).round().clip(-1, 1)
    of_run = {
        # Among more senses, more are near by chance.
        "nearest.crowd": np.nan if profiles.of_terms else np.log2(sizes).mean().round(),
        "nearest.of_terms": profiles.of_terms,
        "headwords.bilingual": profiles.bilingual,
    }
    return found | {
        "meaning.whole": near,
        "nearest.lead": ahead,
        "nearest.name_lead": lead(by_name, np.ones_like(others)),
        # A term that is the nearest of several others is likely to be wider than they are.
        "nearest.chosen_by": (choosers[ends] - (ahead[::-1] >= 0)).clip(max=5),
        "hierarchy.children": children[ends].clip(max=5),
        "hierarchy.finer": ratio[side[ends]],
        "hierarchy.kin": kin,
        **{name: np.full(len(near), value, np.float32) for name, value in of_run.items()},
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
    found["contrast.definitions"] = _opposed(profiles, ends, found["wording.definitions"] > ALIKE)
    mentions = (cosines(views["definition_stems"], views["name_stems"], turn) for turn in turns)
    found["wording.names_other"] = np.stack([*mentions])
    above, rows = profiles.above, profiles.vectors
    found["hierarchy.parents"] = cosines(above, above, ends)
    found["hierarchy.parent_like_other"] = np.stack([cosines(above, rows, turn) for turn in turns])
    return {name: values.astype(np.float32) for name, values in found.items()}


def _opposed(profiles: Profiles, ends: Array, alike: Array) -> Array:
    """For English definitions that are worded `alike`, whether their other words are opposites."""
    found = np.full(len(alike), np.nan)
    if profiles.english and alike.any():
        one, other = (profiles.defined[end] for end in ends[:, alike])
        rests = (own - one.multiply(other) for own in (one, other))
        units = (normalise(sums(rest, profiles.defining_vectors)) for rest in rests)
        found[alike] = opposition(*units).round(2)
    return found


def _whole(profiles: Profiles, ends: Array) -> Features:
    return {"meaning.whole": np.nan_to_num(cosines(profiles.vectors, profiles.vectors, ends))}


def _in_batches(measure: Callable[[Array], Features], count: int) -> Features:
    parts = list(each(measure, np.array_split(np.arange(count), count // BATCH + 1)))
    return {name: np.hstack([part.pop(name) for part in parts]) for name in list(parts[0])}


def _kin(profiles: Profiles, ends: Array) -> Array:
    if not profiles.one_file:
        return np.full(ends.shape[1], TWO_FILES, np.float32)
    parents, (one, other) = profiles.parents, ends % (len(profiles.table) // 2)

    def share(relatives: sparse.csr_array) -> Array:
        return relatives[one].multiply(relatives[other]).sum(axis=1) > 0

    own = parents[one, other] + parents[other, one] > 0
    tests = own, share(parents), share(parents + parents @ parents)
    return np.select(tests, [PARENT, SIBLINGS, COUSINS], UNRELATED).astype(np.float32)
