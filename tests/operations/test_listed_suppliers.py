import pytest


def load_ofac(project, tmp_path, remarks="-0-"):
    (file := tmp_path / "sdn.csv").write_text('7,"BRELVANE SHIPPING LTD",-0- ,"X"' + ",-0- " * 7 + f',"{remarks}"\n')
    project.lists_add(file)


def test_a_company_with_a_hit_of_its_own_is_marked_and_comes_first(project, tmp_path, gx):
    load_ofac(project, tmp_path)
    project.add(["Tern Freight Ltd", "Brelvane Shipping Ltd"], "Organization")
    [hit] = project.screen().candidates
    summary = project.owner_summary(["n1", "n2"]).companies
    assert [(each.node.id, each.list_status) for each in summary] == [("n2", "candidate"), ("n1", "no_match")]
    project.review_accept([hit.id])
    for arguments in (["n2"], ["n1", "n2"]):
        assert gx("owners", *arguments).stdout.count("The company itself  [ON A LIST]") == 1


def test_a_playbook_ends_by_counting_the_hits_that_wait(project, tmp_path, gx):
    load_ofac(project, tmp_path)
    project.add(["Tern Freight Ltd", "Brelvane Shipping Ltd"], "Organization")
    (project.path / "playbooks" / "check.yaml").write_text("steps:\n  - run: screen_lists\n")
    assert "wait for your decision: 1." in gx("playbook", "run", "check", "n1", "n2").stdout.splitlines()[-1]


@pytest.mark.parametrize(
    ("remark", "field", "number"),
    [
        ("Registration ID 1234567890123", "registry_number", "1234567890123"),
        ("Registration ID HRB 1234 (Germany)", "registry_number", "HRB 1234"),
        ("Tax ID 7701234567", "tax_number", "7701234567"),
        ("National ID 55512345", "id_number", "55512345"),
    ],
)
def test_the_word_id_is_no_part_of_an_ofac_number(project, tmp_path, remark, field, number):
    load_ofac(project, tmp_path, f"{remark}.")
    assert project.screen(["Brelvane Shipping Ltd"]).candidates[0].entry.fields[field] == number


def test_a_reason_quotes_both_names_when_they_are_written_differently(project):
    def reason(other):
        return project.compare(*({"type": "Person", "name": each} for each in ("Oleg Vorkunov", other))).reasons[0]

    assert reason("OLEG VORKUNOV") == "Both are named 'Oleg Vorkunov'."
    assert reason("Олег Воркунов") == "'Oleg Vorkunov' and 'Олег Воркунов' are two ways to write the same name."
