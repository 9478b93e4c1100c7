# An X profile and its timeline. It needs a login: gx profile login x https://x.com/login
# Markup of 2025 and GraphQL replies of 2026. It was checked on saved replies and has not been run on the live site.
- name: XTimeline
  starter: x@2
  description: A profile on X, with its posts
  match: ["https://x.com/*", "https://twitter.com/*"]
  steps:
    - {scroll: down, max_items: 200, until: known}
  incomplete_if:
    - missing:
        - {response: "*/graphql/*/User*", json: &x_timeline "data.user.result.[timeline, timeline_v2][].timeline.instructions | [0] && `true`"}
        - {json: *x_timeline}
        - "article[data-testid=tweet]"
      reason: X sent no timeline. The account may be protected or suspended, or the posts did not load.
  # Each field is read from the replies that the page fetches, else from a reply that was saved as a file, else from the page.
  # Older replies keep their values in `legacy`.
  selectors:
    account:
      - response: "*/graphql/*/UserByScreenName*"
        json: &x_handle "data.user.result | core.screen_name || legacy.screen_name"
        node: Account
        platform: x
        relation: profile_of
      - {json: *x_handle, node: Account, platform: x, relation: profile_of}
      - {css: "[data-testid=UserName]", regex: '.*@(\w+)', node: Account, platform: x, relation: profile_of}
    name:
      - {response: "*/graphql/*/UserByScreenName*", json: &x_name "data.user.result | core.name || legacy.name"}
      - {json: *x_name}
      - {css: "[data-testid=UserName]", regex: '(.*)@\w+'}
    bio:
      - response: "*/graphql/*/UserByScreenName*"
        json: &x_bio "data.user.result | profile_bio.description || legacy.description"
        optional: true
      - {json: *x_bio}
      - "[data-testid=UserDescription]"
    location:
      - response: "*/graphql/*/UserByScreenName*"
        json: &x_location "data.user.result | location.location || legacy.location"
        optional: true
      - {json: *x_location}
      - "[data-testid=UserLocation]"
    joined:
      - response: "*/graphql/*/UserByScreenName*"
        <<: &x_joined
          json: "data.user.result | core.created_at || legacy.created_at"
          regex: '^\w+ (\w+) (\d+) .* (\d{4})$'
          template: '\2 \1 \3'
          as: date
          locale: en
      - *x_joined
      - {css: "[data-testid=UserJoinDate]", regex: '\w+(?: de)? \d{4}', as: date}
    followers:
      - response: "*/graphql/*/UserByScreenName*"
        json: &x_followers "data.user.result | not_null(relationship_counts.followers, legacy.followers_count)"
        volatile: true
      - {json: *x_followers, volatile: true}
      - {css: "a[href$='followers']", as: number, volatile: true}
    posts:
      - response: "*/graphql/*/User*"
        <<: &x_posts
          # The pinned post, then single posts and those of threads, without advertisements and deleted posts.
          json: >-
            data.user.result | (timeline || timeline_v2).timeline.instructions
            | [[*].entry, [*].entries[], [*].moduleItems[]][]
            | [].[content.itemContent, content.items[].item.itemContent, item.itemContent][][]
            | [?!promotedMetadata].tweet_results.result | [].not_null(tweet, @) | [?rest_id]
          many: true
          key: id
          fields:
            id: rest_id
            author: {json: "core.user_results.result | core.screen_name || legacy.screen_name", node: Account, platform: x}
            date: {json: "legacy.created_at || details.created_at_ms || created_at", as: date}
            text:
              # X cuts the text of a repost short, so it is put together again from the original.
              - json: >-
                  (legacy.retweeted_status_result || retweeted_status_result).result | not_null(tweet, @)
                  | [core.user_results.result | core.screen_name || legacy.screen_name,
                  note_tweet.note_tweet_results.result.text || unescape(legacy.full_text || details.full_text)]
                  | @[0] && @[1] && join('', ['RT @', @[0], ': ', @[1]])
              - "note_tweet.note_tweet_results.result.text"
              - "unescape(legacy.full_text || details.full_text || full_text)"
            replies: {json: "not_null(legacy.reply_count, counts.reply_count, reply_count)", volatile: true}
            reposts: {json: "not_null(legacy.retweet_count, counts.retweet_count, retweet_count)", volatile: true}
            likes: {json: "not_null(legacy.favorite_count, counts.favorite_count, favorite_count)", volatile: true}
      - *x_posts
      - css: "article[data-testid=tweet]"
        many: true
        key: id
        fields:
          id: {xpath: ".//a[time]/@href", regex: '/status/(\d+)'}
          author: {xpath: ".//a[time]/@href", regex: '/(\w+)/status/', node: Account, platform: x}
          date: {css: "time", as: date}
          text: "[data-testid=tweetText]"
          replies: {css: "[data-testid=reply]", attr: aria-label, as: number, volatile: true}
          reposts: {css: "[data-testid$=retweet]", attr: aria-label, as: number, volatile: true}
          likes: {css: "[data-testid$=like]", attr: aria-label, as: number, volatile: true}
