"""Tells a template that a page's script fetches from markup that is ready to be shown.

A placeholder in a template would break its code. Like JSON, it is left to the guard, which has
whatever is made of it judged. So an author who imitates a template gains nothing.
"""

import re

from maskproxy.masking.html.tree import HtmlTree

# AngularJS's directives are used nowhere else. Alpine's and Vue's stand in finished markup too.
_ANGULARS = ", ".join(
    f"[{prefix}ng-{name}]"
    for prefix in ("", "data-")
    for name in "bind class click if model repeat show".split()
)
_VUES = "[v-for], [v-if], [v-model], [v-show]"
# The end of a block in Handlebars or Mustache, and a value in Underscore or EJS.
_CODE = re.compile(r"\{\{/[\w.]{1,40}\}\}|<%[=-]")


def is_a_template(tree: HtmlTree) -> bool:
    source = tree.source
    if tree.is_document:
        return False
    directives = f"{_ANGULARS}, {_VUES}" if "{{" in source else _ANGULARS
    return bool(_CODE.search(source) or tree.root.select(directives))
