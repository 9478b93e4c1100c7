import asyncio

import pytest

from graph_explorer import GxError
from graph_explorer.mcp.approvals.gate import ApprovalGate
from graph_explorer.mcp.tools import TOOLS


def test_a_model_compares_and_lists_but_the_person_is_asked_before_a_decision(tools, project):
    project.add(["Olena Marchuk", "Marchuk, Olena"], type="Person")
    assert tools("compare", a="n1", b={"name": "Олена Марчук"})["match"]
    assert tools("compare", a="Olena Marchuk", b="n2")["match"]
    assert [each["entry"]["id"] for each in tools("list_candidates")["candidates"]] == ["n2"]
    arguments, asked = {"ids": ["c1"], "decision": "accept"}, []

    async def decline(tool, concerns):
        asked.extend(each.message for each in concerns)
        return False

    with pytest.raises(GxError):
        asyncio.run(ApprovalGate(project._workspace, [], [], decline)(TOOLS["decide_candidates"], arguments))
    assert len(asked) == 1 and "Marchuk, Olena" in asked[0]
    tools("decide_candidates", **arguments)
    assert project.nodes().total == 1
