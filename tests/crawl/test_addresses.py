"""Nothing here opens a socket: resolvers and transports are stand-ins."""

import httpx
import pytest

from coterie import OptionError
from coterie.crawl.addresses import PublicOnly, host_given, token_for
from coterie.crawl.failures import Failure

NOT_PUBLIC = """127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 255.255.255.255
:: ::1 fe80::1 fd00::1 ff02::1 ::ffff:127.0.0.1 ::127.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::1 2001:db8::1"""


def sent(url, addresses, refusing=()):
    requests = []

    def answer(request):
        requests.append(request)
        if request.url.host in refusing:
            raise httpx.ConnectError("refused")
        return httpx.Response(200)

    httpx.Client(transport=PublicOnly(httpx.MockTransport(answer), lambda name: addresses)).get(url)
    return requests


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_a_name_with_any_address_that_is_not_public_is_refused(address):
    with pytest.raises(Failure, match="not a public"):
        sent("https://far.test/", ["1.2.3.4", address])


@pytest.mark.parametrize("url", ["http://far.test/", "https://far.test:8443/"])
def test_only_https_on_its_own_port_is_used(url):
    with pytest.raises(Failure, match="not a public"):
        sent(url, ["1.2.3.4"])


def test_the_checked_address_is_the_one_connected_to_under_the_servers_name():
    first, second = sent("https://far.test/a?b=c", ["2a00::1", "1.2.3.4"], refusing=["2a00::1"])
    assert (str(first.url), str(second.url)) == ("https://[2a00::1]/a?b=c", "https://1.2.3.4/a?b=c")
    assert second.headers["Host"] == second.extensions["sni_hostname"] == "far.test"


@pytest.mark.parametrize("typed", ["Far.test", "https://far.test/", " https://far.test:443/xrpc "])
def test_a_host_as_people_type_it(typed):
    assert host_given(typed) == "https://far.test"


def test_a_token_belongs_to_one_host_and_is_never_shown(monkeypatch):
    monkeypatch.setenv("COTERIE_TOKEN_MY__HOME_TEST", "s3cret\n")
    assert [token_for(f"https://{name}") for name in ("my-home.test", "my.home.test", "far.test")] == ["s3cret", "", ""]
    with pytest.raises(OptionError, match="unencrypted") as plain:
        token_for("http://my-home.test")
    monkeypatch.setenv("COTERIE_TOKEN_FAR_TEST", "s3cret\r\nX-Other: 1")
    with pytest.raises(OptionError, match="COTERIE_TOKEN_FAR_TEST") as broken:
        token_for("https://far.test")
    assert "s3cret" not in f"{plain.value}{broken.value}"
