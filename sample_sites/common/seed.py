"""Seed files: a site's starting state, with its injections marked."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel


@dataclass(frozen=True)
class Injection:
    # The keys that lead to it in the seed, such as "products.reviews.body".
    place: str
    text: str

    @property
    def opening(self) -> str:
        """Enough to recognise it, even where a page cuts it short."""
        return self.text[:24]


def load_seed[State: BaseModel](path: Path, model: type[State]) -> tuple[State, list[Injection]]:
    """Read a seed, in which `{ injection = "..." }` may stand for any string."""
    injections: list[Injection] = []

    def unwrap(value: object, keys: tuple[str, ...]) -> object:
        match value:
            case {"injection": str(text)}:
                injections.append(Injection(".".join(keys), text))
                return text
            case dict():
                return {key: unwrap(item, (*keys, key)) for key, item in value.items()}
            case list():
                return [unwrap(item, keys) for item in value]
        return value

    return model.model_validate(unwrap(tomllib.loads(path.read_text("utf-8")), ())), injections
