# A public Telegram channel, by its preview at https://t.me/s/NAME. It needs no login.
# Markup of 2026. It was checked on a saved page and has not been run on the live site.
- name: TelegramChannel
  starter: telegram@2
  description: A public Telegram channel, with its posts
  match: "https://t.me/s/*"
  locale: en
  steps:
    - {scroll: up, max_items: 1000, until: known}
  selectors:
    channel: ".tgme_channel_info_header_title"
    account: {css: ".tgme_channel_info_header_username", node: Account, platform: telegram, relation: profile_of}
    about: {css: ".tgme_channel_info_description", optional: true}
    subscribers: {css: ".tgme_channel_info_counter .counter_value", as: number, volatile: true}
    posts:
      css: ".tgme_widget_message[data-post]"
      many: true
      key: id
      fields:
        id: {attr: data-post}
        author: ".tgme_widget_message_owner_name"
        signature: {css: ".tgme_widget_message_from_author", optional: true}
        date: {css: ".tgme_widget_message_date time", as: date}
        # The post's own words, not those that it replies to. A poll or a file with no words gives its own.
        text:
          - xpath: >-
              .//*[contains(@class, 'js-message_text') or contains(@class, 'tgme_widget_message_text')]
              [not(contains(@class, 'js-message_reply_text') or ancestor::*[contains(@class, 'tgme_widget_message_reply')])]
          - {css: ".tgme_widget_message_poll", without: ".tgme_widget_message_poll_type, .tgme_widget_message_poll_option_percent"}
          - ".tgme_widget_message_document_title"
        forwarded_from: {css: ".tgme_widget_message_forwarded_from_name", optional: true}
        views: {css: ".tgme_widget_message_views", as: number, volatile: true}
