"""What masking needs of an element, whichever parser made it."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from typing import Protocol, Self

# A name and a value.
type Attribute = tuple[str, str]
type Choose = Callable[[Collection[Attribute]], Iterable[Attribute]]


class Element(Protocol):
    @property
    def key(self) -> Hashable:
        """The same for every wrapper of one element."""

    @property
    def tag(self) -> str:
        """The local name, in lower case."""

    @property
    def parent(self) -> Self | None: ...

    @property
    def attributes(self) -> dict[str, str]: ...

    @property
    def is_empty(self) -> bool:
        """True with no child but white space."""

    def with_tags(self, tags: Collection[str]) -> list[Self]:
        """At and below this element. In a small one, this is far quicker than a selector."""

    def get(self, name: str) -> str:
        """An attribute's value. It is empty if there is none."""

    def select(self, selector: str) -> list[Self]:
        """Matches at and below this element. One may appear twice."""

    def attributes_where(self, test: Callable[[str, str], bool]) -> list[tuple[Self, str, str]]:
        """Each element, name and value that passes, at and below this element. None is empty."""

    def attributes_among(self, choose: Choose) -> Iterator[tuple[Self, str, str]]:
        """The same, for `choose` to see all distinct names and values at once."""

    def template_contents(self) -> list[Self]:
        """What the templates at and below this element hold, which no selector reaches."""

    def comments(self) -> list[str]: ...

    def markup(self) -> str: ...

    def text(self, separator: str = "") -> str: ...

    def texts(self) -> list[str]:
        """Each text below it that is more than white space, in order."""

    def set(self, name: str, value: str) -> None: ...

    def remove(self, name: str) -> None: ...

    def set_text(self, text: str) -> None:
        """Replace everything inside."""

    def rewrite_texts(
        self, test: Callable[[str], bool], change: Callable[[Self, str], str]
    ) -> None:
        """Each text below that passes becomes what `change` makes of its holder and it."""

    def drop_comments(self, test: Callable[[str], bool]) -> None: ...

    def keep_only(self, tags: Collection[str]) -> None:
        """Remove every child but the elements with these tags."""

    def append(self, tag: str) -> Self: ...
