"""What the two most alike names of two meanings share, and what each has left over."""

import numpy as np
from rapidfuzz.distance import Indel, Levenshtein, Postfix, Prefix
from rapidfuzz.process import cpdist
from scipy import sparse

from glosslink.base.arrays import Array, combined, group_max, normalise
from glosslink.features.meaning.english_vectors import opposition
from glosslink.features.terms.profiles import Profiles, cosines, unit

MATCHED = 0.75  # from this likeness, a word has a counterpart in the other name


def features(profiles: Profiles, ends: Array, paired: Array) -> dict[str, Array]:
    """`paired` says which pairs blocking found to have a headword in common."""
    names = profiles.names
    pair, rows = combined(names.first[ends], np.diff(names.first)[ends])
    spelling = cpdist(*names.joined[rows], scorer=Indel.normalized_similarity)
    one, other = (unit(names.words[end] * names.rarity) for end in rows)
    overlap = one.multiply(other).sum(axis=1)
    equal = (spelling == 1) | (overlap > 0.9999)
    initials = names.abbreviated[rows].all(axis=0)  # these alone make no two meanings alike
    preferred = rows == names.first[ends[:, pair]]
    merit = np.where(equal, 2, overlap + spelling) * ~initials + 0.02 * preferred.sum(axis=0)
    # Ties go by spelling, so that neither side decides them.
    order = np.lexsort((names.order[rows].sum(axis=0), -merit.round(4), pair))
    best = order[np.searchsorted(pair, np.arange(ends.shape[1]))]

    def any_of(chosen: Array) -> Array:
        return np.bincount(pair, chosen) > 0

    # Blocking knows further ways to print a name, such as with a Roman numeral.
    same, chosen = equal[best] | (paired & ~any_of(equal)), rows[:, best]
    chosen[:, same] = chosen[:, same][
        names.order[chosen[:, same]].argmin(axis=0), range(same.sum())
    ]
    letters = [unit(names.words[end] @ profiles.letters) for end in chosen]
    found = {
        "headwords.same": same * (1 + preferred[:, best].sum(axis=0)),
        "headwords.abbreviation": any_of(equal & initials),
        "headwords.spelling": np.where(same, 1, spelling[best]),
        "headwords.letters": letters[0].multiply(letters[1]).sum(axis=1).round(3),
        "headwords.length": np.diff(names.words.indptr)[names.first[ends]],
    }
    if (encoded := profiles.encoded) is not None:
        alike = np.nan_to_num(cosines(encoded, encoded, rows)).clip(0) * ~initials
        found["meaning.closest_encoder"] = group_max(pair, alike, len(best))
    return found | _left_over(profiles, chosen, ends)


def _left_over(profiles: Profiles, rows: Array, ends: Array) -> dict[str, Array]:
    """Features of the words that one of two names has, and the other lacks."""
    names, size = profiles.names, rows.shape[1]
    words = [names.words[end] for end in rows]
    shared = words[0].multiply(words[1])
    rests = [sparse.csr_array(own - shared) for own in words]
    bounds = np.stack([rest.indptr for rest in rests])
    pair, places = combined(bounds[:, :-1], np.diff(bounds))
    cells = np.stack([rest.indices[place] for rest, place in zip(rests, places, strict=True)])
    spelled, meant, opposed, edits, ending = _compared(profiles, cells)

    sides = []
    for side, (rest, place) in enumerate(zip(rests, places, strict=True)):
        owner, word = np.arange(size).repeat(np.diff(rest.indptr)), rest.indices
        match = np.maximum(group_max(place, spelled, len(word)), profiles.habits.drops[word])
        sense = np.maximum(group_max(place, meant, len(word)), match)
        alone, weight = match < MATCHED, names.rarity[word] / (words[side] @ names.rarity)[owner]
        far = profiles.surroundings[ends[1 - side]]
        around = _at(far, owner, word) > 0
        head = word == names.head[rows[side]][owner]

        def total(values: Array, owner: Array = owner) -> Array:
            return np.bincount(owner, values, size).round(3)

        sides.append(
            {
                "headwords.unmatched": total(weight * (1 - match)),
                "headwords.unmatched_words": total(alone),
                "headwords.head_lost": total(head * (1 - sense))
                * (1 if profiles.english else np.nan),
                "meaning.unmatched": total(weight * (1 - sense)),
                "hierarchy.unmatched": total(weight * (1 - sense) * ~around),
                "hierarchy.narrowed": group_max(owner, profiles.habits.narrows[word] * alone, size),
                "contrast.code": total(alone & names.codes[word]) > 0,
                "contrast.negation": total(names.negates[word]) > 0,
            }
        )
    found = {name: np.stack([own[name] for own in sides]) for name in sides[0]}
    swapped = np.bincount(pair, minlength=size) == 1  # the names differ in one word
    opposites = group_max(pair, opposed, size)
    prefix = group_max(pair, ending * (spelled < MATCHED), size)
    codes, negated = found["contrast.code"].all(axis=0), found["contrast.negation"].sum(axis=0) == 1
    extra, joints = found["headwords.unmatched_words"] > 0, names.joints[rows]
    modified = extra & ~extra[::-1] & (found["headwords.head_lost"] == 0) & (joints <= joints[::-1])
    return found | {
        # The name is the other with a modifier, as "acute gout" is.
        "contrast.modifier": modified * (1 if profiles.english else np.nan),
        "headwords.joints": joints,
        "contrast.opposites": opposites,
        "contrast.prefix": prefix,
        "contrast.any": np.max([opposites, prefix, codes, negated], axis=0),
        "contrast.edits": np.where(swapped, group_max(pair, edits, size), np.nan),
        "contrast.frame": np.where(swapped, np.diff(shared.indptr), np.nan),
    }


def _compared(profiles: Profiles, cells: Array) -> list[Array]:
    """For pairs of words: how far they are forms of one word or known to be swapped, how near they
    are in meaning, how likely to be opposites, how many edits apart, and how much of their ends
    they share, as words do that contrast by a prefix."""
    names = profiles.names
    one, other = names.strings[cells]
    edits = cpdist(one, other, scorer=Levenshtein.distance).astype(np.float32)
    start = cpdist(one, other, scorer=Prefix.similarity)
    shorter, longer = np.sort(names.stems.str.len_chars().to_numpy()[cells], axis=0)
    end = cpdist(one, other, scorer=Postfix.similarity)
    # One letter more is a spelling, as in "tumour". An early change is not, as in "efferent".
    respelled = (edits == 1) & (start > np.where(shorter < longer, 0, 3))
    variant = np.maximum((start >= 4) * 2 * start / (shorter + longer), 0.9 * respelled)
    variant *= (shorter >= 4) & ~names.codes[cells].any(axis=0)
    spelled = np.maximum(variant, _at(profiles.habits.swaps, *cells))
    vectors = profiles.word_vectors
    meant = np.nan_to_num(cosines(vectors, vectors, cells)).clip(0, 1)
    opposed, near = np.zeros(len(meant)), (meant > 0.3) & (spelled < MATCHED)
    if profiles.english:
        units = (normalise(vectors[word[near]].astype(np.float32)) for word in cells)
        opposed[near] = opposition(*units).round(2)
    return [spelled, meant, opposed, edits, (end >= 4) * end / shorter]


def _at(table: sparse.csr_array, rows: Array, columns: Array) -> Array:
    return table[rows, columns] if len(rows) else np.zeros(0)
