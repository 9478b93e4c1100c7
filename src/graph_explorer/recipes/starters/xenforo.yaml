# A thread of a XenForo forum. Add a `match` for your forum, such as "https://forum.example/threads/*", or pass --type.
# Markup of XenForo 2 and 1 (2026). It was checked on saved pages and has not been run on a live site.
- name: XenforoThread
  starter: xenforo@2
  description: A thread of a XenForo forum
  selectors:
    subject:
      - {css: ["h1.p-title-value", ".p-title h1", ".titleBar h1"], without: ".label, .label-append, .prefix"}
      - "//h1[//*[@data-author]]"
    posts:
      # The last is for themes that set the first post apart from the replies.
      xpath: >-
        //*[@data-author][starts-with(@data-content, 'post-')] | //article[contains(@class, 'message--post')]
        | //li[@data-author][starts-with(@id, 'post-')]
        | //*[starts-with(@id, 'js-post-')][not(ancestor::*[@data-author or starts-with(@id, 'js-post-')])]
      many: true
      key: id
      fields:
        id: [{attr: data-content}, {attr: id, regex: 'post-\d+'}]
        author:
          - {attr: data-author, node: Account}
          - {css: [".message-name", ".MessageCard__user-info__name", ".username"], node: Account}
        date:
          - {css: [".message-attribution-main time", ".message-attribution time", ".MessageCard__date-created time"], as: date}
          # Themes move the date. It is the first that belongs to neither the member, the text nor an edit.
          - xpath: >-
              .//time[not(ancestor::*[re:test(@class, '\b(message-userExtras|message-body|bbWrapper|message-lastEdit|message-signature|MessageCard__thread-info)\b')])]
            as: date
          - {css: ".datePermalink .DateTime, .messageMeta .DateTime", attr: data-time, as: date}
          - {css: ".datePermalink .DateTime, .messageMeta .DateTime, .messageDetails .DateTime", attr: title, as: date}
        # Only the first block, so that a post with no words does not take its author's signature.
        text:
          xpath: >-
            (.//*[contains(@class, 'message-body')]//*[contains(@class, 'bbWrapper')]
            | .//*[contains(@class, 'messageText')]
            | self::*[not(.//*[contains(@class, 'message-body')])]//*[contains(@class, 'bbWrapper')])[1]
          without: ".bbCodeBlock-expandLink, .quoteExpand"
        attachments:
          css: ".message-attachments a.file-preview, .message-attachments .attachment-name a, .attachedFiles .filename a"
          attr: href
          many: true
          follow: file
          optional: true
  next_page: ["a.pageNav-jump--next", "a.pageNavSimple-el--next", "link[rel=next]"]
