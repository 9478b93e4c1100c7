# An X profile and its timeline. It needs a login: gx profile login x https://x.com/login
# Markup of 2025, from public descriptions. It has not been run on the real site.
- name: XTimeline
  description: A profile on X, with its posts
  match: ["https://x.com/*", "https://twitter.com/*"]
  steps:
    - {wait_for: "article[data-testid=tweet]"}
    - {scroll: down, max_items: 200, until: known}
  selectors:
    account: {css: "[data-testid=UserName]", regex: '@(\w+)', node: Account, platform: x, relation: profile_of}
    bio: {css: "[data-testid=UserDescription]", optional: true}
    location: {css: "[data-testid=UserLocation]", optional: true}
    joined: {css: "[data-testid=UserJoinDate]", regex: '\w+(?: de)? \d{4}', as: date}
    followers: {css: "a[href$='followers']", as: number, volatile: true}
    posts:
      css: "article[data-testid=tweet]"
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
