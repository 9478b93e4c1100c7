import pytest

from graph_explorer.extract.changes.noise import content_of

SEEN = "2031-05-04T02:07:30.000Z", "2031-05-05T02:11:10.000Z"
NOISE = [
    ("", "Viewed 1,204 times", "Viewed 1,377 times"),
    ("", "Views: 12 | Replies: 3", "Views: 1.2k | Replies: 4"),
    ("", "There are 14 users online", "There are 9 users online"),
    ("", "You are visitor number 10233", "You are visitor number 10290"),
    ("", "1 reply", "2 replies"),
    ("viewCount", "12", "340"),
    ("", "Posted 5 minutes ago by Ana", "Posted a day ago by Ana"),
    ("", "Publicado hace 3 horas", "Publicado ayer"),
    ("", "Yesterday at 10:30", "3 May 2031 10:30"),
    ("", "Closes in 5 days", "Closes in 4 days"),
    ("", "Sunday, 4 May 2031", "Monday, 5 May 2031"),
    ("", "04:07", "04:11"),
    ("", "It is currently Sun May 04, 2020 2:07 am", "It is currently Mon May 05, 2020 2:11 am"),
    ("", "2020-01-01 10:11:12", "2020-01-02 10:11:47"),
    ("", "Page generated in 0.031 seconds with 12 queries", "Page generated in 0.2 seconds with 14 queries"),
    ("", "Request ID: 8f3Kq2", "Request ID: Zz91aa"),
    ("", "ref 3f9a0c7712be44d0", "ref 77aa0c7712be44ff"),
    ("link", "https://a.example/t?id=4&sid=aa11", "https://a.example/t?id=4&sid=bb22"),
]
CHANGES = [
    ("", "Price: 1,204 EUR", "Price: 1,377 EUR"),
    ("", "12 views, €400", "13 views, €450"),
    ("", "Sea views 300,000 EUR", "Sea views 280,000 EUR"),
    ("budget", "12", "340"),
    ("", "3 bids received", "4 bids received"),
    ("", "Deadline: 4 May 2031", "Deadline: 5 May 2031"),
    ("", "Deadline: 2031-06-01 12:00:15", "Deadline: 2031-06-08 12:00:15"),
    ("", "2031-06-01 12:00:00", "2031-06-08 12:00:00"),
    ("", "Fecha límite: 01/06/2031 12:00", "Fecha límite: 01/06/2031 14:00"),
    ("", "Updated 1 May 2031. Closes 1 June 2031", "Updated 2 May 2031. Closes 9 June 2031"),
    ("", "Closes in 5 days", "Closes in 3 weeks"),
    ("", "The meeting is at 10:00", "The meeting is at 11:30"),
    ("", "Pay to DE89370400440532013000", "Pay to DE89370400440532019999"),
    ("", "Council session 12", "Council session 13"),
    ("link", "https://a.example/t?id=4", "https://a.example/t?id=5"),
]


@pytest.mark.parametrize(("cases", "is_noise"), [(NOISE, True), (CHANGES, False)])
def test_counters_clocks_and_tokens_are_noise_and_prices_and_deadlines_are_not(cases, is_noise):
    def matches(label, before, after):
        return content_of([(label, before)], SEEN[0]).matches(content_of([(label, after)], SEEN[1]))

    assert [case for case in cases if matches(*case) != is_noise] == []
