# A topic of a django-machina forum. Add a `match` for your forum, or pass --type.
# Markup of django-machina 1.3 (2023). Run against that software on a test server; it has not been run on a real site.
- name: MachinaTopic
  description: A topic of a django-machina forum
  selectors:
    subject: "h1"
    posts:
      css: "div.post[id]"
      many: true
      key: id
      fields:
        id: {attr: id}
        author:
          css: ".post-sidebar .username"
          node: Account
          fields: {handle: "b", url: {css: "a", attr: href, as: url}}
        date: {css: ".post-content-wrapper > p > small", regex: '.* on (.+)', as: date}
        text: ".post-content"
        attachments: {css: ".attachment > a", attr: href, many: true, follow: file, optional: true}
  next_page: ".pagination li:last-child a"
