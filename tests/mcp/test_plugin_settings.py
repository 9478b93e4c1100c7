from tests.support.register_plugin import KEY, write_plugin


def test_a_model_learns_only_whether_a_key_is_set(tools, project, site):
    write_plugin(project.settings().plugins_folder, site)

    def listed():
        pages = tools.pages("list_enrichers", type="Organization")
        return next(one for each in pages for one in each["enrichers"] if one["id"] == "company_register")["settings"]

    assert listed()["register_api_key"] == "not set"
    [node] = project.add(["Tern"], type="Organization").nodes
    assert "Only the person can give it" in tools.error("run_enricher", enricher="company_register", targets=[node.id])
    project.set_setting("register_api_key", KEY)
    assert listed()["register_api_key"] == "set"
    assert KEY not in str(tools("list_enrichers", id="company_register"))
