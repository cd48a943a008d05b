"""The title over a thread, which its first author wrote."""

from maskproxy.inference.meaning import Is
from maskproxy.inference.outline import Outline, Shape
from maskproxy.inference.selector import Selectors
from maskproxy.rules.plan import Mask

_SITE_WORDS = frozenset({"logo", "site", "brand", "modal", "dialog", "sidebar", "widget"})
_CRUMB_WORDS = frozenset({"breadcrumb", "breadcrumbs", "crumbs"})


def is_thread(page: Outline, record: Shape, label: str) -> bool:
    """Posts under a user's question, and not comments under the site's article."""
    if label == "review" or not record.inside & (Is.NAME | Is.AVATAR):
        return False
    if label == "title" and not record.inside & Is.PROSE:
        return False
    for shape in (record, *page.ancestors(record)):
        if shape.detached:
            return False
        # Blogs call a comment with its replies a thread or a discussion too.
        is_vague = label == "comment" and not shape.hook.words.isdisjoint({"thread", "discussion"})
        if shape.meaning & Is.FORUM and not is_vague:
            return True
    is_post = label == "post" or (label == "message" and record.meaning & Is.ARTICLE)
    return bool(is_post and record.usual & (Is.SIGNATURE | Is.USER))


def title_masks(page: Outline, selectors: Selectors, post: Shape, covered: set[int]) -> list[Mask]:
    """These hold only on pages with such posts: elsewhere the same heading is the site's own."""
    earlier = [shape for shape in page.shapes[1 : post.index] if shape.text]
    headings = [shape for shape in earlier if shape.hook.tag in ("h1", "h2") and shape.count == 1]
    headings = [shape for shape in headings if not _is_the_sites(page, shape)]
    if not headings:
        return []
    title = max(headings, key=_likeness_to_a_title)
    holder = page.shapes[title.parent]
    outer = page.shapes[holder.parent]
    is_a_products = any(
        "product" in one.hook.words and one.hook.tag != "body" for one in (holder, outer)
    )
    if is_a_products or (holder.hook.tag == "article" and holder.has_prose):
        return []
    found = [] if title.index in covered else [selectors.anchor(title)]
    for trail in earlier:
        if trail.hook.words & _CRUMB_WORDS and trail.children and trail.index not in covered:
            last = page.children(trail)[-1]
            is_crumb = last.repeats or last.hook.tag == "li"
            if is_crumb and last.text >= title.text >= 16:
                found.append(f"{selectors.anchor(last)}:last-child")
    scope = f"body:has({selectors.anchor(post).removeprefix('body > ').removeprefix('body ')})"
    return [Mask(_within(scope, selector), "title", follow_links=True) for selector in found]


def _likeness_to_a_title(heading: Shape) -> tuple[bool, bool, bool, int]:
    is_title = bool(heading.meaning & Is.TITLE)
    is_threads = is_title and bool(heading.meaning & Is.FORUM)
    return is_threads, heading.hook.tag == "h1", is_title, heading.index


def _is_the_sites(page: Outline, heading: Shape) -> bool:
    for shape in (heading, *page.ancestors(heading)):
        if shape.hook.tag == "body":
            break
        if shape.detached or shape.meaning & Is.CHROME:
            return True
    near = (heading, page.shapes[heading.parent])
    return any(shape.hook.words & _SITE_WORDS for shape in near if shape.hook.tag != "body")


def _within(scope: str, selector: str) -> str:
    return scope + (selector[len("body") :] if selector.startswith("body ") else f" {selector}")
