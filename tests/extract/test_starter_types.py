"""Each starter on markup written here after public descriptions. That shows its selectors are sound, not current."""

from graph_explorer.model.claims import Link
from graph_explorer.recipes.starter_types import starter_type
from tests.support.saved_pages import Read


def twice(text, kind=""):
    return f'<span class="{kind}" aria-hidden="true">{text}</span><span class="visually-hidden">{text}</span>'


def test_linkedin_reads_single_and_grouped_roles():
    def entry(title, firm, under="", period=""):
        line = f'<span class="t-14 t-normal">{twice(under)}</span>' if under else ""
        dates = f'<span class="t-14 t-normal t-black--light">{twice(period, "pvs-entity__caption-wrapper")}</span>'
        link = f"https://www.linkedin.com/company/{firm}/?trk=1"
        return f'<a href="{link}"><div class="t-bold">{twice(title)}</div>{line}{dates if period else ""}</a>'

    roles = (("Chief", "Jan 2018 - Dec 2019 · 2 yrs"), ("Clerk", "2015 - 2017 · 3 yrs"))
    grouped = "".join(f"<li>{entry(role, 2, period=period)}</li>" for role, period in roles)
    markup = f"""<main><h1>Ada</h1><div class="text-body-medium break-words">Analyst</div>
        <section><div id="experience"></div><ul>
        <li>{entry("Analyst", 1, "Acme · Full-time", "Mar 2020 - Present · 6 yrs")}</li>
        <li>{entry("Beta", 2, "5 yrs")}<ul>{grouped}</ul></li></ul></section></main>"""
    both = starter_type("linkedin")
    for declared in (both.partition("- name: LinkedInCompany")[0], both.partition("- name: LinkedInExperience")[0]):
        read = Read(markup, declared)
        assert [(job["name"], job["role"], job["since"], job["until"]) for job in read.values["jobs"]] == [
            ("Acme", "Analyst", "2020-03", None),
            ("Beta", "Chief", "2018-01", "2019-12"),
            ("Beta", "Clerk", "2015", "2017"),
        ]
        assert (len({link.target for link in read.of(Link)}), read.warnings) == (2, [])


def test_x():
    markup = """<div data-testid="UserName">Ada <span>@ada</span></div>
        <a href="/ada/verified_followers">1.2K Followers</a>
        <span data-testid="UserJoinDate">Joined March 2010</span><article data-testid="tweet">
        <a href="/bo/status/17"><time datetime="2025-01-02T03:04:05.000Z">Jan 2</time></a>
        <div data-testid="tweetText">Hello</div><button data-testid="reply" aria-label="2 Replies. Reply"></button>
        <button data-testid="retweet" aria-label="0 reposts. Repost"></button>
        <button data-testid="unlike" aria-label="1234 Likes. Liked"></button></article>"""
    read = Read(markup, starter_type("x"))
    assert (read.values["joined"], read.values["followers"], read.warnings) == ("2010-03", 1200, [])
    assert list(read.values["posts"][0].values()) == ["17", "bo", "2025-01-02T03:04:05Z", "Hello", 2, 0, 1234]
    assert [link.target.value for link in read.of(Link)] == ["x:ada", "x:bo"]


def test_telegram():
    markup = """<div class="tgme_channel_info_header_title">Harbour</div>
        <div class="tgme_channel_info_header_username"><a>@harbour</a></div>
        <div class="tgme_channel_info_counter"><span class="counter_value">9.5K</span></div>
        <div class="tgme_widget_message" data-post="harbour/7"><a class="tgme_widget_message_owner_name">Harbour</a>
        <div class="tgme_widget_message_text js-message_reply_text">Quoted</div>
        <div class="tgme_widget_message_text js-message_text">Hello</div>
        <span class="tgme_widget_message_views">1.23K</span>
        <a class="tgme_widget_message_date"><time datetime="2025-01-02T03:04:05+00:00">03:04</time></a></div>"""
    read, date = Read(markup, starter_type("telegram")), "2025-01-02T03:04:05Z"
    assert list(read.values["posts"][0].values()) == ["harbour/7", "Harbour", None, date, "Hello", None, 1230]
    assert (read.values["subscribers"], read.warnings) == (9500, [])


def test_forums():
    forums = {
        "discourse": """<a class="fancy-title">Tides</a><article data-post-id="7">
            <div class="names"><a data-user-card="ada">Ada</a></div>
            <a class="post-date"><span class="relative-date" data-time="1735787045000">1y</span></a>
            <div class="cooked">Hello <a class="attachment" href="/download/file.php?id=1"></a></div></article>""",
        "phpbb": """<h2 class="topic-title">Tides</h2><div id="p7" class="post bg1"><div class="postbody">
            <p class="author">by <strong><a>ada</a></strong> » Thu Jan 02, 2025 3:04 am</p>
            <div class="content">Hello</div>
            <dl class="attachbox"><dd><a href="/download/file.php?id=1">a</a></dd></dl></div></div>""",
        "xenforo": """<div class="p-title"><h1>Tides</h1></div>
            <article class="message--post" data-author="ada" data-content="post-7">
            <header class="message-attribution"><time datetime="2025-01-02T03:04:05+0000">Jan 2</time></header>
            <article class="message-body"><div class="bbWrapper">Hello</div></article>
            <section class="message-attachments"><a class="file-preview" href="/download/file.php?id=1"></a></section>
            </article>""",
    }
    for name, markup in forums.items():
        read = Read(markup, starter_type(name))
        (post,) = read.values["posts"]
        assert (read.values["subject"], post["id"][-1], post["text"], read.warnings) == ("Tides", "7", "Hello", [])
        assert post["date"].startswith("2025-01-02T03:04")
        assert [link.target.value for link in read.of(Link)] == [
            "example.org:ada",
            "https://www.example.org/download/file.php?id=1",
        ]
