# How to read a profile of the practice site. Change a selector, then see what it gives: gx types try Profile n1
- name: Profile
  match: "http://127.0.0.1:*/people/*"
  about: {node: Person, name: full_name, fields: {description: headline}}
  selectors:
    full_name: "h1.name"
    headline: ".headline"
    skills: {css: ".skill", many: true}
    jobs:
      css: "li.job"
      many: true
      node: Organization
      relation: worked_at
      key: page
      fields:
        name: ".company"
        page: {css: "a.company", attr: href, as: url}
        role: ".title"
        start: ".start"
        end: ".end"
