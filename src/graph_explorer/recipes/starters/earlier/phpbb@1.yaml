# A topic of a phpBB forum. Add a `match` for your forum, such as "https://forum.example/viewtopic.php*", or pass --type.
# Markup of phpBB 3.1 (2014), from its public prosilver template, and the later <time>. It has not been run on a real site.
- name: PhpbbTopic
  description: A topic of a phpBB forum
  selectors:
    subject: "h2.topic-title"
    posts:
      css: "div.post[id^=p]"
      many: true
      key: id
      fields:
        id: {attr: id}
        author: {css: "p.author strong", node: Account}
        date:
          - {css: "p.author time", as: date}
          - {css: "p.author", regex: '» (.+)', as: date}
        text: ".postbody .content"
        attachments: {css: ".postbody a[href*='download/file.php?id=']", attr: href, many: true, follow: file, optional: true}
  next_page: ".pagination a[rel=next]"
