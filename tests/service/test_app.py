"""A sandbox with no token: bad input, limits, web pages, reset and the OpenAPI document."""

import json
import re
from http.client import HTTPConnection

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from readerloop import Feedback
from readerloop.service.access import MAX_BODY, MAX_SANDBOX_BODY
from readerloop.service.protocol import CHAPTER, MEMBERS, WRITE

EVENT = '{"event_id": "e", "reader": "ana", "chapter": 1, %s}'
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.sampled_from(["pace", "\ud83d", "\0"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text() | st.just("pace"), inner, max_size=2),
    max_leaves=4,
)


@pytest.fixture(scope="module")
def sandbox(serve_for_module):
    return serve_for_module("--sandbox")


@pytest.fixture
def server(sandbox):
    sandbox.call("reset", story={"contexts": ["court"]})
    yield sandbox
    assert len(sandbox.log.splitlines()) == 1


def is_untouched(server):
    return server.call("export", reader="ana") == server.call("export", reader="bo") | {"reader": "ana"}


@pytest.mark.parametrize(
    ("member", "body", "said"),
    [
        ("observe", "", "empty"),
        ("observe", "reader=ana", "broken JSON"),
        ("observe", '{"reader": "an', "cut off"),
        ("observe", "[]", "one JSON object"),
        ("observe", "null", "one JSON object"),
        ("observe", b"\x1f\x8b\x08\xff\xfe", "UTF-8"),
        ("observe", '{"reader": "ana", "chapter": 1}', "event_id is missing"),
        ("observe", EVENT % '"rating": 6', "rating is 6"),
        ("observe", EVENT % '"rating": NaN', "NaN"),
        ("observe", EVENT % '"dwell_seconds": 1e999', "dwell_seconds is inf"),
        ("observe", EVENT % '"ratting": 3', "Did you mean 'rating'"),
        ("observe", EVENT % '"wants": {"pacing": 1}', "Did you mean 'pace'"),
        ("observe", EVENT % '"scope": "moon"', "moon"),
        ("observe", EVENT % '"reader": "bo"', "given twice"),
        ("observe", EVENT % r'"comment": "\ud83d"', "halves of characters"),
        pytest.param("observe", EVENT % f'"comment": "{"a" * 20_001}"', "20000", id="long comment"),
        pytest.param("observe", EVENT % f'"words": {"9" * 9000}', "digits", id="long number"),
        pytest.param("observe", "[" * 200_000, "too deeply", id="deep and open"),
        pytest.param("observe", EVENT % f'"axes": {"[" * 150}{"]" * 150}', "too deeply", id="deep"),
        ("retract", '{"reader": "ana"}', "event_id is missing"),
        ("forget", '{"reader": null}', "reader"),
        ("export", r'{"reader": "a\u0000"}', "control characters"),
        ("state", '{"reader": "ana", "chapter": 0}', "chapter is 0"),
        ("plan", '{"reader": "ana", "chapter": true}', "chapter is True"),
        ("prompt", '{"reader": "ana", "chapter": 1, "context": "moon"}', "moon"),
        ("explain", '{"reader": "ana", "chapter": 1, "contxt": "court"}', "Did you mean 'context'"),
        ("predict", '{"reader": "ana", "chapter": 1, "axes": {"pace": 2}}', "pace is 2"),
        ("predict", '{"reader": "ana", "chapter": 1, "axes": {"gore": 1}}', "gore"),
        ("reset", '{"story": "story.yaml"}', "story is"),
        ("reset", '{"story": {"axes": {"pace": 7}}}', "pace"),
    ],
)
def test_bad_input_is_explained_and_changes_nothing(server, member, body, said):
    reply = server.client.post(f"/v1/{member}", content=body)
    assert reply.status_code == 422
    assert said in reply.json()["detail"]
    assert is_untouched(server)


@settings(max_examples=150)
@given(member=st.sampled_from(MEMBERS), data=st.data())
def test_no_value_in_any_field_is_a_server_error(sandbox, member, data):
    fields = list(member.request.model_fields)
    body = {key: value for key, value in {"event_id": "e", "reader": "r", "chapter": 1}.items() if key in fields}
    body[data.draw(st.sampled_from(fields) | st.text())] = data.draw(VALUES)
    reply = sandbox.client.post(member.path, content=json.dumps(body))
    assert reply.status_code in (200, 409, 422)
    assert isinstance(reply.json(), dict)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_body_is_read_as_curl_and_powershell_send_it(server, encoding):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    server.client.post("/v1/observe", content=(EVENT % '"comment": "Élodie"').encode(encoding), headers=form)
    assert "Élodie" in server.post("export", reader="ana").text


def test_the_longest_comment_fits_even_when_escaped(server):
    assert server.client.post("/v1/observe", content=EVENT % f'"comment": {json.dumps("🐌" * 20_000)}').is_success


@pytest.mark.parametrize("sent", [lambda body: body, lambda body: iter([body[:9], body[9:]])], ids=["whole", "chunked"])
def test_the_body_limit_is_exact(server, sent):
    body = (EVENT % '"rating": 3').encode().ljust(MAX_BODY)
    reply = server.client.post("/v1/observe", content=sent(body + b" "))
    assert (reply.status_code, "1,048,576 bytes" in reply.json()["detail"]) == (413, True)
    assert is_untouched(server)
    assert server.client.post("/v1/observe", content=sent(body)).is_success
    assert not is_untouched(server)


@pytest.mark.parametrize(
    ("body", "headers"),
    [(b" " * (8 * MAX_BODY), {"Connection": "close"}), (b"", {"Content-Length": "9" * 12, "Expect": "100-continue"})],
    ids=["still sending", "yet to send"],
)
def test_the_sender_of_a_huge_body_gets_its_reply(server, body, headers):
    connection = HTTPConnection(server.url.removeprefix("http://"), timeout=30)
    connection.request("POST", "/v1/observe", body, headers)
    assert connection.getresponse().status == 413
    connection.close()


def test_a_client_that_leaves_halfway_changes_nothing(server):
    connection = HTTPConnection(server.url.removeprefix("http://"), timeout=30)
    connection.request("POST", "/v1/observe", EVENT % '"rating": 3', {"Content-Length": "500"})
    connection.close()
    assert is_untouched(server)


def test_reset_takes_a_larger_body(server):
    assert server.client.post("/v1/reset", content=b"{}".ljust(2 * MAX_BODY)).is_success
    assert server.client.post("/v1/reset", content=b"{}".ljust(MAX_SANDBOX_BODY + 1)).status_code == 413


def test_reset_drops_readers_and_changes_the_story_unless_it_is_refused(server):
    server.call("observe", event_id="e", reader="ana", chapter=1, rating=1)
    assert server.post("reset", story={"axes": {"pace": 7}}).status_code == 422
    assert not is_untouched(server)
    assert server.call("reset", story={"axes": {"gore": 0.25}}) == {}
    assert is_untouched(server)
    assert server.call("state", reader="ana", chapter=2)["preferences"] == {"gore": 0.25}
    assert [path.name for path in server.folder.iterdir()] == ["serve.log"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://page.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Host": "page.example:8000"}, 403),
        ({"Host": "127.0.0.1.page.example"}, 403),
        ({"Host": "localhost:80@page.example"}, 403),
        ({"Host": "LocalHost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Sec-Fetch-Mode": "cors"}, 200),  # Node's fetch sends this
    ],
)
def test_programs_may_call_and_web_pages_may_not(server, headers, status):
    assert server.client.post("/v1/observe", content=EVENT % '"rating": 3', headers=headers).status_code == status
    assert is_untouched(server) == (status == 403)


def test_wrong_routes_and_methods_are_explained(server):
    unknown, got = server.post("plam"), server.client.get("/v1/plan")
    assert (unknown.status_code, "Did you mean '/v1/plan'" in unknown.json()["detail"]) == (404, True)
    assert (got.status_code, got.headers["Allow"], "Use POST" in got.json()["detail"]) == (405, "POST", True)
    assert [server.client.get(page).status_code for page in ("/docs", "/redoc")] == [404, 404]


def test_the_openapi_document_matches_the_replies(server):
    document = server.client.get("/openapi.json").json()
    schemas = document["components"]["schemas"]

    def schema_of(part):
        schema = part["content"]["application/json"]["schema"]
        return schemas[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else None

    assert set(re.findall(r'"#/components/schemas/([^"]+)"', json.dumps(document))) == set(schemas)
    assert set(schemas["Feedback"]["properties"]) == set(Feedback.model_fields)
    assert schemas["Query"]["properties"]["chapter"]["minimum"] == 1
    paths = {"/v1/reset", "/v1/train", *(member.path for member in MEMBERS)}
    assert set(document["paths"]) == {"/health", "/v1/stories", *paths, *(f"/stories/{{slug}}{each}" for each in paths)}
    for member in (each for each in MEMBERS if each not in (WRITE, CHAPTER)):  # these need a model
        operation = document["paths"][member.path]["post"]
        example = {"event_id": "e", "reader": "ana", "chapter": 1}
        reply = server.call(
            member.name, **{key: example[key] for key in schema_of(operation["requestBody"]).get("required", ())}
        )
        assert set(operation["responses"]) >= {"200", "403", "413", "422", "503"}
        if schema := schema_of(operation["responses"]["200"]):
            assert set(reply) == set(schema["properties"])
