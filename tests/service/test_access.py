import httpx
import pytest

from readerloop.service.protocol import MEMBERS, RESET

TOKEN = "correct-horse"


@pytest.fixture(scope="module")
def server(serve_for_module):
    return serve_for_module("--sandbox", token=TOKEN)


@pytest.fixture(scope="module")
def stranger(server):
    with httpx.Client(base_url=server.url, trust_env=False) as client:
        yield client


@pytest.mark.parametrize("member", [*MEMBERS, RESET], ids=lambda member: member.name)
def test_every_member_needs_the_token_and_says_so(stranger, member):
    reply = stranger.post(member.path, content="not even JSON")
    assert (reply.status_code, reply.headers["WWW-Authenticate"]) == (401, "Bearer")
    operation = stranger.get("/openapi.json").json()["paths"][member.path]["post"]
    assert (operation["security"], "401" in operation["responses"]) == ([{"bearer": []}], True)


@pytest.mark.parametrize(
    "header", ["Bearer", f"Bearer {TOKEN[:-1]}", f"Bearer {TOKEN}x", f"Basic {TOKEN}", TOKEN, "Bearer é".encode()]
)
def test_a_wrong_token_changes_nothing(server, stranger, header):
    server.call("observe", event_id="kept", reader="ana", chapter=1, rating=2)
    assert stranger.post("/v1/forget", json={"reader": "ana"}, headers={"Authorization": header}).status_code == 401
    assert "kept" in server.post("export", reader="ana").text
    assert TOKEN not in server.log


def test_the_token_is_enough_behind_a_proxy(stranger):
    headers = {"Authorization": f"bearer {TOKEN}", "Host": "api.example", "Origin": "https://app.example"}
    assert stranger.post("/v1/export", json={"reader": "ana"}, headers=headers).is_success


def test_health_needs_no_token(stranger):
    assert stranger.get("/health").json() == {"status": "ok"}
    assert stranger.head("/health").is_success
