"""First and last names from around the world, as Faker lists them."""

import importlib
import pkgutil
from collections.abc import Iterable

from faker.providers import person

from anonymization.spelling import fold

_LISTS = [
    f"{kind}{gender}"
    for kind in ("first_names", "last_names", "first_romanized_names", "last_romanized_names")
    for gender in ("", "_female", "_male")
]
_HOME_LOCALES = ("en_US", "en_GB", "tr_TR")


def listed_names(locales: Iterable[str]) -> set[str]:
    names: set[str] = set()
    for locale in locales:
        provider = importlib.import_module(f"{person.__name__}.{locale}").Provider
        for attribute in _LISTS:
            values = getattr(provider, attribute, ())
            if not isinstance(values, property):
                names.update(part for name in values for part in fold(name).split())
    return {name for name in names if name.isalpha() and len(name) > 1}


def home_names() -> set[str]:
    """Names common where English or Turkish is spoken."""
    return listed_names(_HOME_LOCALES)


def world_names() -> set[str]:
    return listed_names(module.name for module in pkgutil.iter_modules(person.__path__))
