# The search engines. An engines.yaml in the app folder is merged over this file, engine by engine and key by key.
# A selector is CSS, or XPath when it starts with / or (. {text: "..."} matches words that the page shows.
# docs/search.md explains each key.

google:
  url: "https://www.google.com/search?q={query}"
  fallback: true
  delay_s: 8
  locale: {hl: "{language}", lr: "lang_{language}", gl: "{region}", cr: "country{REGION}"}
  languages: {zh: zh-CN, zh-TW: zh-TW, zh-HK: zh-TW, he: iw, nb: "no", fil: tl}
  paging: {param: start, second: 10, step: 10}
  next_page: ["a#pnnext", "#main > footer a[href*='start=']"]
  link:
    - "//*[@id='rso']//a[.//h3]"
    # For phones
    - >-
      //*[@id='rso'][not(.//a//h3)]//a[@role='presentation' or contains(@class, 'UBFage')]
      [.//*[@role='heading'][@aria-level='3']]
    # Without scripts, and for text browsers
    - "//*[contains(@class, 'kCrYT')]/a[.//h3 or .//*[contains(@class, 'vvjwJb')]]"
    - "//*[contains(@class, 'ezO2md')]//a[span[contains(@class, 'CVA68e')]][contains(@href, '/url?')]"
  title: [h3, "a [role=heading]", .vvjwJb, .CVA68e]
  snippet: [.VwiC3b, .ITZIwc, "[data-sncf='1']", .IsZvec, .s3v9rd, .FrIlee]
  exclude:
    - "[data-text-ad], #tads, #bottomads, .commercial-unit-desktop-top"
    - ".related-question-pair, [data-initq], [data-subtree=aimc]"
    - "#rso table, g-scrolling-carousel, [data-news-cluster-id]"
    - "a[href^='/search?'], a[href^='/aclk?']"
  exclude_urls: ["//www.googleadservices.com/", "//www.google.com/aclk?", "//www.google.com/search?"]
  wrappers:
    - {path: /url, param: q}
    - {path: /url, param: url}
    - {path: /interstitial, param: url}
    - {path: /goto, encoding: redirect}
  notice: ["#fprs", "//*[@id='topstuff']//*[@role='heading'][.//b or .//em]"]
  empty:
    # The same card in every language: a sentence that quotes the query, then a list of suggestions.
    - "//*[@id='botstuff' or @id='topstuff'][not(//*[@id='rso']//a)]//p[.//em or .//b][following-sibling::ul]"
    - {text: did not match any documents}
    - {text: No se han encontrado resultados para}
    - {text: no obtuvo ningún resultado}
  blocked: ["form#captcha-form", "form[action*='/sorry/']", .g-recaptcha, {text: Verifying your request}]
  blocked_urls: ["/sorry", "//sorry.google."]
  script_wall: >-
    //body[not(.//*[@id='search' or @id='rso'] | .//h3 | .//form)]
    [.//*[@id='yvlrue'] or .//noscript//*[contains(@href, '/enablejs') or contains(@content, '/enablejs')]]
  consent:
    - "form[action*='consent'], input[name=set_eom]"
    - "//*[@id='L2AGLb' or @id='W0wltc'][not(//h3)]"  # over results, the dialog is no wall
  consent_reject:
    - "#W0wltc"
    - "//form[.//input[@name='set_eom'][@value='true']]//*[self::button or @type='submit']"
    - "//*[self::button or @type='submit'][normalize-space()='Reject all' or @value='Reject all']"
    - "//*[self::button or @type='submit'][normalize-space()='Rechazar todo' or @value='Rechazar todo']"

ddg:
  url: "https://duckduckgo.com/?q={query}&ia=web"
  html_url: "https://html.duckduckgo.com/html/"
  html_form: {q: "{query}", b: ""}
  fallback: true
  bangs: true
  delay_s: 4
  max_query_chars: 499
  locale: {kl: "{ddg_market}"}
  locale_cookies: {kl: "{ddg_market}"}
  paging: {param: s, second: 10, step: 15}
  next_page: [".nav-link form", form.next_form]
  more: "#more-results"
  link: ["li[data-layout=organic] a[data-testid=result-title-a]", "#links a.result__a", "td > a.result-link"]
  snippet: ["[data-result=snippet]", .result__snippet, .result-snippet]
  exclude:
    - ".result--ad, .result-sponsored, a[href^='/y.js']"
    - ".result--no-result, .related-searches, li[data-layout=related_searches]"
  exclude_urls: ["duckduckgo.com/y.js"]
  wrappers:
    - {path: /l/, param: uddg}
  notice: "#did_you_mean"
  empty:
    - ".no-results, .result--no-result, [data-testid=no-results]"
    - {text: No results found for}
    - {text: No se han encontrado resultados para}
  blocked: ["form#challenge-form", .anomaly-modal__modal]
  blocked_urls: ["/static-pages/418"]
  blocked_statuses: [202, 403, 418, 429]

bing:
  url: "https://www.bing.com/search?q={query}"
  fallback: true
  delay_s: 4
  locale: {setlang: "{language}", cc: "{REGION}", mkt: "{market}"}
  languages: {zh: zh-hans, zh-TW: zh-hant, zh-HK: zh-hant, pt-BR: pt-br, pt-PT: pt-pt, "no": nb}
  paging: {param: first, second: 11, step: 10}
  next_page: a.sb_pagN
  link: ["#b_results li.b_algo h2 a", "#b_results li.b_algo .b_algoheader > a"]
  snippet: [".b_caption p", "p[class*=b_lineclamp]", .b_algoSlug, .b_paractl, .b_snippet, .b_dList]
  exclude: [".b_ad, .b_deep, .b_deepdesk, .b_rs", "a[href^='/aclick?'], a[href^='/aclk?']"]
  exclude_urls: ["bing.com/aclick?", "bing.com/aclk?"]
  wrappers:
    - {path: /ck/a, param: u, encoding: base64, prefix: a1}
  notice: "#sp_requery"
  empty: li.b_no
  blocked: [.captcha, "#turnstile-widget"]
  consent_reject: "#bnp_btn_reject"

brave:
  url: "https://search.brave.com/search?q={query}&source=web"
  fallback: true
  bangs: true
  delay_s: 6
  locale_cookies: {country: "{region}", ui_lang: "{lower_market}", useLocation: "0"}
  regions: &brave_regions
    [AR, AT, AU, BE, BR, CA, CH, CL, CN, DE, DK, ES, FI, FR, GB, HK, ID, IN, IT, JP, KR, MX, MY, NL, "NO", NZ, PH, PL, PT,
     RU, SA, SE, TR, TW, US, ZA]
  paging: {param: offset, second: 1, step: 1}
  next_page: "#pagination a[href*='offset=']"
  link: "//div[@data-type='web']/descendant::a[.//div[contains(concat(' ', @class, ' '), ' title ')]][1]"
  title: div.title
  snippet: [".generic-snippet .content", .snippet-description, ".video-snippet .line-clamp-2", .inline-qa-question, .description]
  exclude: "[data-type=ad], #search-ad"
  wrappers:
    - {path: /go/v1/*, encoding: redirect}
  notice: "#bad-results-info-banner"
  empty: ["#bad-results-info-banner", {text: Not many great matches came back}]
  blocked:
    - "//noscript[contains(., 'decided to schedule a captcha')]"
    - "//script[contains(., 'page:\"/captcha\"')]"
    - {text: "Verifying you're not a bot"}
    - {text: Quick check before you continue searching}
  blocked_urls: ["/captcha"]

brave_api:
  api: brave
  url: "https://api.search.brave.com/res/v1/web/search?q={query}"
  delay_s: 1
  cool_down_s: 60
  max_query_chars: 400
  locale: {search_lang: "{language}", country: "{REGION}"}
  languages: {ja: jp, zh: zh-hans, zh-TW: zh-hant, zh-HK: zh-hant, pt: pt-pt, pt-BR: pt-br, en-GB: en-gb, "no": nb}
  regions: *brave_regions
  paging: {param: offset, second: 1, step: 1}

# It becomes an engine when the app folder's engines.yaml gives it a `url`.
searxng:
  api: searxng
  bangs: true
  delay_s: 4
  cool_down_s: 60
  locale: {language: "{tag}"}
  paging: {param: pageno, second: 2, step: 1}
