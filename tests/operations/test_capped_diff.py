from collections import Counter


def test_a_capped_diff_of_imports_counts_what_the_whole_one_lists(project, tmp_path):
    for number, rows in enumerate((range(30), range(20, 45))):
        lines = [f"Person N{n},p{n}@example.org,Firm {n % 4} Ltd,{1950 + n + number * (n % 2)}-01-01" for n in rows]
        (tmp_path / "rows.csv").write_text("\n".join(["name,email,company,birth_date", *lines]))
        project.import_file(tmp_path / "rows.csv")
        if not number:
            project.merge([each.id for each in project.nodes(type="Person").nodes[21:23]])
    for since in (None, "r1"):
        whole, capped = project.diff(since=since), project.diff(since=since, limit=3)
        assert whole.totals == capped.totals == Counter(change.change for change in whole.changes)
        assert (capped.changes, capped.total, capped.runs) == (whole.changes[:3], len(whole.changes), whole.runs)
        assert capped.total > 30
