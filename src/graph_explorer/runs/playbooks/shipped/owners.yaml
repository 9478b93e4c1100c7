description: Whether any owner of these companies is on a watchlist. Follows the owners that the project knows, and screens them all.
budget: 10000
imports: true
steps:
  - run: screen_lists
    include: [owners, officers]
