"""Data that an app starts from, served as JSON in an attribute.

It is a data block in all but form, and holds users' text before any region shows it.
"""

import re

from maskproxy.masking.data.attribute_json import DATA_NAME, is_data_with_words
from maskproxy.masking.html.tree import HtmlElement, HtmlTree

# Some escapers write the opening bracket as a character reference.
_NAME = re.compile(rf"""{DATA_NAME}(?=\s*+=\s*+["']?\s*+[{{[&])""", re.ASCII | re.IGNORECASE)
_MOUNT_POINTS = ("div", "span", "section", "main")
# With more names than this, reading every attribute is quicker than a selector.
_SELECTED_NAMES = 16


def hide(tree: HtmlTree, *, on_any_element: bool) -> list[tuple[str, str, str]]:
    """Gives each attribute's name, stand-in and data. The guard hands the page that data.

    On a declared page only an empty element's data is hidden, since rules can name the rest.
    """
    names = {name.lower() for name in _NAME.findall(tree.source)}
    hidden: list[tuple[str, str, str]] = []
    for element, name, data in _attributes_named(tree.root, names):
        if not is_data_with_words(name, data):
            continue
        if on_any_element or (element.tag in _MOUNT_POINTS and element.is_empty):
            stand_in = f'{{"maskproxy":{len(hidden)}}}'
            element.set(name, stand_in)
            hidden.append((name, stand_in, data))
    return hidden


def _attributes_named(root: HtmlElement, names: set[str]) -> list[tuple[HtmlElement, str, str]]:
    if len(names) > _SELECTED_NAMES:
        return root.attributes_where(lambda name, _: name in names)
    found = root.select(", ".join(f"[{name}]" for name in names)) if names else []
    return [
        (element, name, value)
        for element in {each.key: each for each in found}.values()
        for name, value in element.attributes.items()
        if name in names
    ]
