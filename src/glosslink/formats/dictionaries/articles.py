"""Splitting a definition that lists numbered senses, as in `1. a pole 2. a rower`."""

import html
import re

import polars as pl

from glosslink.data import markup
from glosslink.data.ids import FILED
from glosslink.data.lexicon import Problem

NUMBERED = "numbered senses"
MANY = 0.05  # the share of such definitions at which the user is told of --split-senses
SAMPLE = 2000  # definitions that are looked at to estimate that share
# With more words than this before the first number on its line, it is a list within a sentence.
LEAD = 3
MAX_GAP = 2  # numbers that may be missing before the last item
# Each sense repeats the article's other fields. Together they may take this many times its size.
MAX_COPIES = 100

_SERIES = (
    [str(n) for n in range(1, 100)],
    re.findall(r"\w+", "I II III IV V VI VII VIII IX X XI XII XIII XIV XV XVI XVII XVIII XIX XX"),
    list("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"),
)
# Ways to number, the likeliest first: 1. and 1), (1), I., ①, and a bare 1 that starts a line.
_STYLES = (
    (re.compile(r"(?<![^\s;。；])(\d\d?)[.)．）](?!\d)"), _SERIES[0]),
    (re.compile(r"[(（](\d\d?)[)）]"), _SERIES[0]),
    (re.compile(r"(?<![^\s;])([IVX]+)\.\s"), _SERIES[1]),
    (re.compile("([①-⑳])"), _SERIES[2]),
    (re.compile(r"(?m)^ *(\d\d?):?\s"), _SERIES[0]),
)
# What numbers the sections of an article, each of which has a list of its own.
_SECTIONS = (_STYLES[2], (re.compile(r"(?<![^\s;])([A-H])\.\s"), list("ABCDEFGH")))
_LONE = re.compile(rf"(?s)\s*+((?:\S++\s++){{0,{LEAD}}}?)1[.)]\s(.*)")  # a list of one item
_MAY_LIST = r"(?s)(?:^|[^0-9])1[.)．）:<\s].*[^0-9][2-4][.)．）:<\s]|I\..*II\.|①|<(?i:ol)"


def split(records: pl.DataFrame) -> tuple[pl.DataFrame, list[Problem]]:
    """Replace each record that lists numbered senses by a record for each sense. The new senses get
    ids from their content, and the text before the first number joins their labels. Also return a
    problem for each article that would grow too much."""
    texts = records["definition"].cast(pl.String)
    rows = texts.str.contains(_MAY_LIST).arg_true()
    found = {row: cut for row in rows if (cut := _parts(texts[row]))}
    too_large = [row for row in found if _grows_too_much(found[row], records, row)]
    message = "not divided, as its many senses would each repeat a long text"
    problems = [Problem(records["place"][row], "undivided article", message) for row in too_large]
    for row in too_large:
        del found[row]
    if not found:
        return records, problems
    absent = {"id", "ref", "entry", "labels"} - set(records.columns)
    records = records.with_columns(pl.lit("").alias(name) for name in sorted(absent))
    parts = pl.DataFrame(
        [(row, *part) for row, parts in found.items() for part in parts],
        {"index": pl.UInt32, "lead": pl.String, "part": pl.String},
        orient="row",
    )
    records = records.with_row_index().join(parts, "index", "left", maintain_order="left_right")

    def stated(name: str) -> pl.Expr:
        return pl.col(name).replace("", None)

    changes = {
        "definition": pl.col("part"),
        "id": pl.lit(""),
        "ref": pl.coalesce(stated("ref"), "id"),
        "entry": pl.coalesce(stated("id"), "entry"),
        "labels": pl.concat_str(
            *map(stated, ("labels", "lead")), separator="; ", ignore_nulls=True
        ),
        FILED["definition"]: pl.col("part"),
    }
    undivided = pl.col("part").is_null()
    return records.with_columns(
        pl.when(undivided).then(name).otherwise(change).alias(name)
        for name, change in changes.items()
        if name in records.columns
    ).drop(parts.columns), problems


def _grows_too_much(parts: list[tuple[str, str]], records: pl.DataFrame, row: int) -> bool:
    if len(parts) <= MAX_COPIES:
        return False
    cells = records.drop(FILED["definition"], strict=False).row(row, named=True)
    article, others = len(cells.pop("definition")), sum(len(str(v or "")) for v in cells.values())
    return sum(len(lead) + others for lead, _ in parts) > MAX_COPIES * (article + others)


def unsplit(records: pl.DataFrame) -> list[Problem]:
    """Advise --split-senses if many of the definitions list numbered senses."""
    texts = records["definition"].cast(pl.String).drop_nulls()
    texts = texts.gather_every(len(texts) // SAMPLE + 1) if len(texts) >= SAMPLE else texts
    listing = sum(map(bool, map(_parts, texts.filter(texts.str.contains(_MAY_LIST)).to_list())))
    if not listing or listing < MANY * len(texts):
        return []
    share = f"{listing / len(texts):.0%}"
    advice = f"about {share} of the definitions list numbered senses; --split-senses divides them"
    return [Problem("all senses", NUMBERED, advice)]


def _parts(article: str) -> list[tuple[str, str]]:
    """Each numbered sense of an article, as the text before its list and its own text. An article
    with fewer than two gives nothing."""
    text = markup.lines(article)
    lead, *items = text.split(markup.ITEM)
    if len(items) > 1:
        found = [(lead, item) for item in items]
    else:
        cuts = filter(None, (_cut(text, *style) for style in _STYLES))
        lead, *items = min(cuts, key=lambda parts: len(parts[0]), default=[""])
        found = _in_sections(text, len(lead)) or [(lead, item) for item in items]
    leads = {lead: _clean(lead) for lead in {lead for lead, _ in found}}
    senses = [(leads[lead], sense) for lead, item in found if (sense := _clean(item))]
    return senses if len(senses) > 1 else []


def _clean(part: str) -> str:
    """Trim a part, and escape it, since all definitions are later parsed for markup."""
    return html.escape(part.strip().strip(";,；").strip(), False)


def _in_sections(text: str, start: int) -> list[tuple[str, str]]:
    """The senses of an article such as `I. noun 1. a 2. b II. verb 1. c`, unless another list
    comes first, at `start`."""
    for style in _SECTIONS:
        lead, *sections = _cut(text, *style) or [""]
        lists = [_cut(section, *_STYLES[0]) for section in sections]
        if len(lead) > start or not any(lists):
            continue
        found = []
        for section, parts in zip(sections, lists, strict=True):
            lone = _LONE.match(section)
            own, *items = parts or (lone.groups() if lone else ("", section))
            both = "; ".join(filter(None, (lead.strip(), own.strip())))
            found += [(both, item) for item in items]
        return found
    return []


def _cut(text: str, style: re.Pattern[str], series: list[str]) -> list[str]:
    """Cut the text at the numbers of this style that count up, into the text before them and the
    items. Give an empty list if there is no such run. The numbers may start again, as for another
    part of speech, or have a gap where a sense was deleted."""
    marks, cuts = list(style.finditer(text)), [0]
    numbers = [*(series.index(m[1]) + 1 if m[1] in series else -1 for m in marks), -1, -1]
    last, prose = 0, 0  # the last number that was cut at; the end of a line that starts no list
    for index, mark in enumerate(marks):
        number, following = numbers[index : index + 2]
        if number == 1:
            at_gap = not mark.start() and following > 2 and numbers[index + 2] == following + 1
            taken = (following == 2 or at_gap) and mark.start() >= prose
            if taken and not last and not _is_early(text, mark.start()):
                taken = False
                line_end = text.find("\n", mark.start())
                prose = len(text) if line_end < 0 else line_end
        elif not last or number <= last:
            taken = False
        elif number == last + 1:
            taken = following != number or not _is_quoted(
                mark, marks[index + 1], text[cuts[-1] - 1]
            )
        else:
            due = last + 1 in numbers[index + 1 : index + 1 + MAX_GAP]
            near = number <= last + 1 + MAX_GAP and _starts_item(mark)
            taken = not due and (following == number + 1 or near)
        if taken:
            last = number
            cuts += mark.span()
    spans = zip(cuts[::2], [*cuts[1::2], len(text)], strict=True)
    return [text[start:end] for start, end in spans] if last else []


def _is_early(text: str, place: int) -> bool:
    """Whether at most `LEAD` words come before this place on its line."""
    return len(text[text.rfind("\n", 0, place) + 1 : place].split()) <= LEAD


def _is_quoted(mark: re.Match[str], again: re.Match[str], sign: str) -> bool:
    """Whether the first of two marks with the same number is a part of the text, as in `(see 2) 2.
    a` and `the number 2. 2. a`. `sign` is the last character of the list's previous mark."""
    between = mark.string[mark.end() : again.start()]
    return not between.strip() or mark[0][-1] != sign == again[0][-1]


def _starts_item(mark: re.Match[str]) -> bool:
    """Whether a number starts an item, unlike the one in `a crew of 4. They row`."""
    before = mark.string[max(mark.start() - 3, 0) : mark.start()].rstrip(" ")[-1:]
    after = mark.string[mark.end() : mark.end() + 3].strip()[:1]
    lower = mark[0].endswith(".") and after.isalpha() and not after.isupper()
    return bool(after) and (before in "\n.;。；" or lower)
