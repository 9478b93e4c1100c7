# A topic of a phpBB forum. Add a `match` for your forum, such as "https://forum.example/viewtopic.php*", or pass --type.
# Markup of phpBB 3.0 to 3.3 (2026), in prosilver, subsilver2 and themes made from them.
# It was checked on a saved page and has not been run on a live site.
- name: PhpbbTopic
  starter: phpbb@2
  description: A topic of a phpBB forum
  selectors:
    subject: [".topic-title", "#page-body h2 a[href*=viewtopic]", "#pageheader h2", ".postbody h3.first"]
    posts:
      css: ".post[id^=p], table.tablebg:has(.postauthor)"
      many: true
      key: id
      fields:
        id: [{attr: id, regex: '^p\d+$'}, {css: "a[name^=p]", attr: name}]
        author:
          css:
            - ".author .username, .author .username-coloured"
            - ".postprofile .username, .postprofile .username-coloured"
            - ".postauthor"
            - "p.author strong"
            - ".postprofile dt a[href*=memberlist], .postprofile dt strong"
            - ".username, .username-coloured"
          node: Account
        date:
          - {css: ".author time", as: date}
          - {css: ".author", regex: '» (.+)', as: date}
          - {css: ".author", without: ".sr-only, .imageset, .responsive-hide, strong, .username, .username-coloured", regex: '^(?:by\s+)?(?:on |Posted: )?(.+)', as: date}
          - {xpath: ".//time[not(ancestor::*[re:test(@class, '\\b(content|notice|signature|postprofile)\\b')])]", as: date}
          - {xpath: ".//td[@class='gensmall']/div[last()]/b[last()]/following-sibling::text()[1]", as: date}
          - {css: "td.postbottom", as: date}
        text: [".postbody .content", ".content", "(self::table//div[@class='postbody'])[1]"]
        attachments: {css: ".postbody a[href*='download/file.php?id=']", attr: href, many: true, follow: file, optional: true}
  next_page:
    - ".pagination a[rel=next]"
    - ".pagination li.next a"
    - ".display-options a.right-box"
    - "//td[@class='gensmall']/b/strong/following-sibling::a[contains(@href, 'start=')][1]"
