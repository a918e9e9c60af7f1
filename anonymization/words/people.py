"""First and last names from around the world, as Faker lists them."""

import importlib
import pkgutil
from collections.abc import Iterable

from faker.providers import person

from anonymization.spelling import fold


def listed_names(
    locales: Iterable[str], kinds: Iterable[str] = ("first", "last")
) -> frozenset[str]:
    lists = [
        f"{kind}{script}_names{gender}"
        for kind in kinds
        for script in ("", "_romanized")
        for gender in ("", "_female", "_male")
    ]
    names: set[str] = set()
    for locale in locales:
        provider = importlib.import_module(f"{person.__name__}.{locale}").Provider
        for attribute in lists:
            values = getattr(provider, attribute, ())
            if not isinstance(values, property):
                names.update(part for name in values for part in fold(name).split())
    return frozenset(name for name in names if name.isalpha() and len(name) > 1)


def world_names() -> frozenset[str]:
    return listed_names(module.name for module in pkgutil.iter_modules(person.__path__))
