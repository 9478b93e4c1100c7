# A topic of a Discourse forum. Add a `match` for your forum, such as "https://forum.example/t/*", or pass --type.
# Markup of Discourse 3 (2025), from public descriptions. It has not been run on a real site.
- name: DiscourseTopic
  description: A topic of a Discourse forum
  steps:
    - {wait_for: "article[data-post-id]"}
    - {scroll: down, max_items: 2000}
  selectors:
    subject: [".fancy-title", "#topic-title h1"]
    posts:
      css: "article[data-post-id]"
      many: true
      key: id
      fields:
        id: {attr: data-post-id}
        author: {css: ".names a[data-user-card]", attr: data-user-card, node: Account}
        date: {css: ".post-date .relative-date", attr: data-time, as: date}
        text: ".cooked"
        attachments: {css: ".cooked a.attachment", attr: href, many: true, follow: file, optional: true}
