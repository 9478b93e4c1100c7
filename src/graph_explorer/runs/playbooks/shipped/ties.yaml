description: The ties between a set of sites. Collects their ids, contacts and hosts, so that you can then list what they share.
budget: 500
steps:
  - run: fetch_webpage_browser  # always the browser, since scripts add most analytics ids
    name: pages
  - run: extract_trackers
    over: pages
  - run: extract_text_entities
    over: pages
  - run: extract_links
    over: pages
  - run: extract_domain
    name: domains
    over: pages
  - run: lookup_dns
    over: domains
    types: Domain
  - run: lookup_rdap
    over: domains
    types: Domain
