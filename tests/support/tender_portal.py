"""A tender portal whose clock, counters, tokens, menu and boxes differ at every request."""

from itertools import count

from tests.support.site import Reply, page

TYPE = """
- name: Tenders
  match: "*/typed*"
  selectors:
    tenders:
      css: "tbody tr"
      many: true
      fields:
        title: td.title
        budget: {css: td.budget, as: number}
        deadline: td.deadline
        views: td.n
        posted: {css: td.age, as: date}
        file: {css: a, attr: href, follow: file, optional: true}
  next_page: a.next
"""
WORKS = ("Harbour dredging", "School roofs", "Street lighting", "Bridge survey", "Water meters", "Bus shelters")


class Portal:
    def __init__(self, site, per_page=3, first_request=1):
        self.site, self.per_page, self._requests = site, per_page, count(first_request)
        self.rows = [[title, 10_000 * (n + 1), f"2031-03-1{n} 12:00"] for n, title in enumerate(WORKS)]
        self.notice, self.file, self.failures = "Bids are accepted by post.", b"First terms", {}
        self.plain, self.typed = site.serve("/plain", self._list), site.serve("/typed", self._list)
        site.serve("/terms.txt", lambda _: self.failures.get("file") or Reply(self.file, 200, _DOWNLOAD))

    def _list(self, request):
        n, number = next(self._requests), int(request.query.get("page", 1))
        if number in self.failures:
            return self.failures[number]
        rows = "".join(
            f'<tr class="r{(n + at) % 2}"><td class=title>{title}</td><td class=budget>{budget:,} EUR</td>'
            f"<td class=deadline>{deadline}</td><td class=n>{n * 7 + at}</td><td class=age>{n + 1} hours ago</td><td>"
            + f'<a href="/terms.txt?token={n:08x}">Terms</a>' * (title == WORKS[1])
            + "</td></tr>"
            for at, (title, budget, deadline) in enumerate(self.rows[(number - 1) * self.per_page :][: self.per_page])
        )
        more = f'<a class=next href="?page={number + 1}">Next</a>' * (number * self.per_page < len(self.rows))
        return page(
            f'<nav><a href="/">Menu {"abc"[n % 3]}</a></nav><p><a href="/">Home</a> &gt; Section {"xyz"[n % 3]}</p>'
            f"<main><h1>Open tenders</h1><p id=notice>{self.notice}</p><p>Showing 1-3 of {len(self.rows)}</p>"
            "<table><thead><tr><th>Title<th>Budget<th>Deadline<th>Views<th>Posted<th>Files</thead>"
            f"<tbody>{rows}</tbody></table>{more}<div class=promo>Buy {'abc'[n % 3]}</div>"
            f"<p>Page generated 2031-01-{n % 28 + 1:02} 02:00. {n} users online. Session: f{n:011x}</p></main>"
            f'<input type=hidden name=csrf value="{n}">',
            "Tenders",
        )


_DOWNLOAD = {"Content-Type": "text/plain", "Content-Disposition": "attachment; filename=terms.txt"}
