# A thread of a XenForo forum. Add a `match` for your forum, such as "https://forum.example/threads/*", or pass --type.
# Markup of XenForo 2 (2025), from public descriptions. It has not been run on a real site.
- name: XenforoThread
  description: A thread of a XenForo forum
  selectors:
    subject: ".p-title h1"
    posts:
      css: "article.message--post"
      many: true
      key: id
      fields:
        id: {attr: data-content}
        author: {attr: data-author, node: Account}
        date: {css: ".message-attribution time", as: date}
        text: ".message-body .bbWrapper"
        attachments: {css: ".message-attachments a.file-preview", attr: href, many: true, follow: file, optional: true}
  next_page: "a.pageNav-jump--next"
