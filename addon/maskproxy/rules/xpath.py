"""Selectors as XPath, for XML. Elements match by local name, in any case."""

from functools import lru_cache
from typing import Any

import cssselect
from cssselect.parser import Element, Function, parse_series
from cssselect.xpath import XPathExpr
from lxml import etree

_LOWER = "translate(local-name(), 'ABCDEFGHIJKLMNOPQRSTUVWXYZ', 'abcdefghijklmnopqrstuvwxyz')"


class _LocalNames(cssselect.HTMLTranslator):
    def xpath_element(self, selector: Element) -> XPathExpr:
        expression = XPathExpr(element="*")
        if selector.element:
            name = selector.element.rpartition(":")[2].lower()
            expression.add_condition(f"{_LOWER} = {self.xpath_literal(name)}")
        return expression

    # cssselect can count an element's like only where XPath names its tag.
    def xpath_nth_of_type_function(self, xpath: XPathExpr, function: Function) -> XPathExpr:
        return _nth(xpath, *_series(function), preceding=True)

    def xpath_nth_last_of_type_function(self, xpath: XPathExpr, function: Function) -> XPathExpr:
        return _nth(xpath, *_series(function), preceding=False)

    def xpath_first_of_type_pseudo(self, xpath: XPathExpr) -> XPathExpr:
        return _nth(xpath, 0, 1, preceding=True)

    def xpath_last_of_type_pseudo(self, xpath: XPathExpr) -> XPathExpr:
        return _nth(xpath, 0, 1, preceding=False)

    def xpath_only_of_type_pseudo(self, xpath: XPathExpr) -> XPathExpr:
        return self.xpath_first_of_type_pseudo(self.xpath_last_of_type_pseudo(xpath))


def _series(function: Function) -> tuple[int, int]:
    try:
        return parse_series(function.arguments)
    except ValueError:
        raise cssselect.ExpressionError(f":{function.name}() takes a form like 2n+1") from None


def _nth(xpath: XPathExpr, step: int, offset: int, *, preceding: bool) -> XPathExpr:
    return xpath.add_condition(f"nth-of-type({step}, {offset}, {int(preceding)})")


def _is_nth_of_type(context: Any, step: float, offset: float, preceding: float) -> bool:
    node = context.context_node
    beyond = 1 + sum(1 for _ in node.itersiblings(node.tag, preceding=bool(preceding))) - offset
    return bool(beyond == 0 or (step != 0 and beyond % step == 0 and beyond / step > 0))


@lru_cache(maxsize=1024)
def as_xpaths(selector: str) -> list[etree.XPath]:
    """One for each selector of the list: libxml2 has a depth limit that a long union passes.

    Raises cssselect.SelectorError.
    """
    translator, functions = _LocalNames(xhtml=True), {(None, "nth-of-type"): _is_nth_of_type}
    paths = (
        translator.selector_to_xpath(one, translate_pseudo_elements=True)
        for one in cssselect.parse(selector)
    )
    return [etree.XPath(path, extensions=functions) for path in paths]
