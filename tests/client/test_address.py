import pytest

from eights_client import EightsError
from eights_client.address import Address


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("den", ("den", 8808)),
        (" den.local:99 ", ("den.local", 99)),
        ("fd00::2", ("fd00::2", 8808)),
        ("[fe80::1%eth0]:99", ("fe80::1%eth0", 99)),
        (f"[::1]:99/{'A' * 24}", ("::1", 99, "a" * 24)),
        (f"fd00::2/{'a' * 24}", ("fd00::2", 8808, "a" * 24)),
    ],
)
def test_addresses_are_read_as_people_write_them(text, address):
    assert Address.parse(text) == Address(*address) == Address.parse(str(Address(*address)))


@pytest.mark.parametrize("text", ["", ":99", "den:0", "den:65536", "den:x", "http://den:1"])
def test_a_bad_address_is_refused(text):
    with pytest.raises(EightsError, match="not an address"):
        Address.parse(text)


@pytest.mark.parametrize("text", ["den/", "den/24", f"den/{'a' * 23}", f"den/{'g' * 24}"])
def test_a_fingerprint_that_is_cut_short_is_refused_and_not_ignored(text):
    with pytest.raises(EightsError, match="not a fingerprint"):
        Address.parse(text)
