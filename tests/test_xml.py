"""The walks over an element, against lxml's own."""

from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from glosslink.formats.syntax import xml


def wrapped(contents):
    names = st.sampled_from(["a", "b", "c", "n:a", "n:b"])
    return st.builds("<{0}>{1}</{0}>".format, names, st.lists(contents, max_size=4).map("".join))


@given(st.lists(st.recursive(st.text("xy ", max_size=2), wrapped, max_leaves=12), max_size=4))
def test_walks_agree_with_lxml(contents):
    root = etree.fromstring(f'<root xmlns:n="urn:n">{"".join(contents)}</root>')
    assert xml.children(root).get("a", []) == root.findall("{*}a")
    assert xml.named(root, "a", "c") == list(root.iterchildren("{*}a", "{*}c"))
    assert xml.inside(root, "a", "c") == list(root.iterdescendants("{*}a", "{*}c"))
    assert xml.text(root) == "".join(root.itertext())
