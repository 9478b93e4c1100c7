def test_a_model_gets_events_with_their_doubts(tools):
    tools("add_nodes", values=["Bo Lind"], type="Person")
    tools("add_nodes", values=["Ada Quill"], type="Person", fields={"birth_date": "1971"})
    found = tools("timeline", since="1971-06")
    (event,) = found["events"]
    assert (event["when"], event["may_lie_outside"], event["sources"]) == ("1971 (year only)", True, [{"run": "r2"}])
    assert "1 node and 0 links have no date." in found["message"]
