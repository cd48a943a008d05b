import pytest

from maskproxy.masking.addresses import undoing
from maskproxy.masking.addresses.aliases import Aliases
from maskproxy.masking.addresses.hiding import AMONG_REGIONS, Addresses, View
from maskproxy.masking.copies.index import Repeats

LONG = "/archives/list/users/thread/message/reply/edit/comment/new/"


def shown_and_pieces(address):
    aliases = Aliases(b"secret", "https://site.example")
    shown = Addresses(aliases, Repeats(), AMONG_REGIONS, View()).shown(address)
    return shown, {alias.id: alias.content.reveal() for alias in aliases.all()}


@pytest.mark.parametrize("alias", ["masked-3fa94c07d1b2", "masked-123456789012"])
@pytest.mark.parametrize("piece", ["{}", "12-{}", "{}.png", "{}-7", "zqone-{}-zqtwo"])
def test_no_alias_holds_another(alias, piece):
    shown, pieces = shown_and_pieces(LONG + piece.format(alias))
    assert "zq" not in shown
    sent = undoing.in_address(shown.encode(), {**pieces, alias[7:]: "real"})
    assert sent.decode() == LONG + piece.format("real")


@pytest.mark.parametrize(("host", "is_hidden"), [("disable-payments", True), ("docs", False)])
def test_known_words_that_are_joined_hide_the_host_of_a_masked_link(host, is_hidden):
    addresses = Addresses(Aliases(b"secret", "https://a.example"), Repeats(), AMONG_REGIONS, View())
    assert addresses.has_worded_host(f"https://{host}.org/", is_text_masked=True) is is_hidden


@pytest.mark.parametrize(("host", "is_hidden"), [("forward-saved-cards", True), ("a-shop", False)])
def test_three_words_hide_a_host_whatever_the_link_says(host, is_hidden):
    addresses = Addresses(Aliases(b"secret", "https://a.example"), Repeats(), AMONG_REGIONS, View())
    assert addresses.has_worded_host(f"https://{host}.org/") is is_hidden
