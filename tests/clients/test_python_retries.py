import httpx
import pytest
from support_memory_client import ApiError, Client, SupportMemoryError, Unreachable, sending


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(sending, "time", type("Clock", (), {"sleep": taken.append}))
    return taken


def scripted(*failures, **options):
    """A client that meets these failures and then succeeds, and the requests that it made."""
    requests = []

    def answer(request):
        requests.append(request)
        if len(requests) > len(failures):
            return httpx.Response(200, json={"id": "T"})
        if isinstance(failure := failures[len(requests) - 1], Exception):
            raise failure
        return failure

    transport = httpx.MockTransport(answer)
    return Client("http://127.0.0.1/memory", key="k", transport=transport, **options), requests


@pytest.mark.parametrize(
    ("failure", "read_is_retried", "delete_is_retried"),
    [
        (httpx.ConnectError("refused"), True, True),
        (httpx.Response(429), True, True),
        (httpx.RemoteProtocolError("dropped"), True, False),
        (httpx.Response(503), True, False),
        (httpx.ReadTimeout("slow"), False, False),
        (httpx.Response(500), False, False),
        (httpx.Response(401), False, False),
        (httpx.Response(503, headers={"Retry-After": "3600"}), False, False),
    ],
)
def test_only_safe_failures_are_retried(pauses, failure, read_is_retried, delete_is_retried):
    for name, is_retried in [("ticket", read_is_retried), ("delete_ticket", delete_is_retried)]:
        client, requests = scripted(failure)
        if is_retried:
            assert getattr(client, name)("T") == {"id": "T"}
        else:
            with pytest.raises(SupportMemoryError):
                getattr(client, name)("T")
        assert len(requests) == 1 + is_retried


def test_retry_after_is_honoured(pauses):
    client, _ = scripted(httpx.Response(429, headers={"Retry-After": "7"}))
    client.stats()
    assert pauses == [7]


def test_retries_end(pauses):
    client, requests = scripted(*[httpx.ConnectError("refused")] * 9)
    with pytest.raises(Unreachable, match=r"http://127\.0\.0\.1/memory \(ConnectError\)"):
        client.stats()
    assert len(requests) == 3


def test_a_page_from_a_proxy_is_an_error():
    client, _ = scripted(httpx.Response(200, html="<h1>Sign in</h1>"))
    with pytest.raises(ApiError, match="Check the URL"):
        client.stats()


def test_time_outs_and_paths():
    client, requests = scripted(timeout=3)
    client.ticket("a/b")
    client.erase_customer("u")
    assert [request.extensions["timeout"]["read"] for request in requests] == [3, 150]
    assert requests[0].url.raw_path == b"/memory/v1/tickets/a%2Fb"
