description: Who owns these companies, and whether any owner is on a watchlist. Looks them up, follows owners upward and screens them all.
budget: 10000
imports: true
steps:
  - run: lookup_companies_house
    optional: true  # it needs a key
    params: {hits: 3}
    over: start
    include: owners
    types: Organization
  - run: lookup_gleif
    params: {hits: 3}
    over: start
    include: owners
  - run: screen_lists
    over: start
    include: [owners, officers]
