# A topic of a Discourse forum. Add a `match` for your forum, such as "https://forum.example/t/*", or pass --type.
# Markup of Discourse 3 (2026). It was checked on saved pages and has not been run on a live site.
- name: DiscourseTopic
  starter: discourse@2
  description: A topic of a Discourse forum
  steps:
    - {scroll: down, max_items: 2000}
  incomplete_if:
    - present:
        xpath: >-
          /html[not(.//article[@data-post-id] or .//*[@rel='next'])]
          //*[@id='data-preloaded']/@data-preloaded
          | /html[not(.//article[@data-post-id] or .//*[@rel='next'])]//script[@id='data-preloaded']
        json: "values(@)[].from_json(@).post_stream | [0] | stream && stream[-1] != posts[-1].id"
      reason: The topic has more posts than the server sent with this page.
  selectors:
    subject:
      - ".fancy-title"
      - "#topic-title h1"
      - xpath: "//*[@id='data-preloaded']/@data-preloaded | //script[@id='data-preloaded']"
        json: "values(@)[].from_json(@) | [?post_stream].title | [0]"
      - {xpath: "/html[.//*[@id='data-preloaded']]//meta[@property='og:title']"}
    posts:
      # The page as its scripts draw it.
      - css: "article[data-post-id]"
        many: true
        key: id
        fields:
          id: {attr: data-post-id}
          author: {css: [".names a[data-user-card]", "a[data-user-card]"], attr: data-user-card, node: Account}
          date: {css: ".post-date .relative-date", attr: data-time, as: date}
          text: {css: ".cooked", without: ".lightbox .meta"}
          attachments: {css: ".cooked a.attachment", attr: href, many: true, follow: file, optional: true}
      # The data that the server sends for those scripts.
      - xpath: "//*[@id='data-preloaded']/@data-preloaded | //script[@id='data-preloaded']"
        json: "values(@)[].from_json(@).post_stream.posts | [0]"
        many: true
        key: id
        fields:
          id: "to_string(id)"
          author: {json: username, node: Account}
          date: {json: created_at, as: date}
          text: "from_html(cooked, 'body') | [0]"
          attachments: {json: "from_html(cooked, 'a.attachment::attr(href)')", many: true, follow: file, optional: true}
      # The page that the server sends to crawlers. It numbers the posts and does not give their ids.
      - css: ".crawler-post[id^=post_]"
        many: true
        key: id
        fields:
          id: {attr: id}
          author: {css: ".creator [itemprop=name]", node: Account}
          date: {css: "time.post-time", as: date}
          text: ".post"
          attachments: {css: ".post a.attachment", attr: href, many: true, follow: file, optional: true}
  # Only for what the server sends. Where the scripts run, scrolling loads every post.
  next_page: "/html[not(.//article[@data-post-id])]//*[@rel='next']"
