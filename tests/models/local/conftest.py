import pytest

from tests.tiny import MIXTURES, NEWER_FAMILIES


def pytest_itemcollected(item):
    """The quick tests leave the cases of these families to `make test-all`."""
    family = item.callspec.params.get("family") if hasattr(item, "callspec") else None
    if family in (*NEWER_FAMILIES, *MIXTURES):
        item.add_marker(pytest.mark.slow)
