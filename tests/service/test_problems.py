from readerloop.service.problems import problem


def test_a_crash_is_logged_by_its_place_and_never_by_its_message(caplog):
    comment = "a private remark"
    try:
        raise KeyError(comment)
    except KeyError as error:
        reply = problem(error)
    assert reply.status_code == 500
    assert "KeyError" in caplog.text
    assert "test_problems.py" in caplog.text
    assert comment not in caplog.text + reply.body.decode()
