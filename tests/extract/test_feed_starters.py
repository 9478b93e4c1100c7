"""The starters of X and of forums, on replies and themes written here."""

import html
import json

import pytest

from tests.support.starters import read_starter

CREATED = "Thu Jan 02 03:04:05 +0000 2025"


def tweet(id, text, user="core", **more):
    legacy = {"created_at": CREATED, "full_text": text, "reply_count": 0, "retweet_count": 1, "favorite_count": 2}
    author = {"user_results": {"result": {user: {"screen_name": "ada"}}}}
    return {"rest_id": id, "core": author, "legacy": legacy | more}


def item(result, **more):
    return {"itemContent": {"tweet_results": {"result": result}, **more}}


@pytest.mark.parametrize("key", ["timeline", "timeline_v2"])
def test_the_posts_of_an_x_timeline(key):
    long = tweet("4", "Cut…") | {"note_tweet": {"note_tweet_results": {"result": {"text": "Whole"}}}}
    bare = {"rest_id": "6", "core": long["core"], "details": {"created_at_ms": 1735787045000, "full_text": "New"}}
    entries = [
        item(tweet("2", "A &amp; B\nC", "legacy")),
        item(tweet("9", "Buy"), promotedMetadata={"a": 1}),
        item({"__typename": "TweetTombstone"}),
        {"items": [{"item": item({"tweet": tweet("3", "Limited")})}, {"item": item(long)}]},
        item(tweet("5", "RT @ada: Cu…", retweeted_status_result={"result": long})),
        item(bare),
        {"cursorType": "Bottom"},
    ]
    instructions = [
        {"entries": [{"content": each} for each in entries]},
        {"entry": {"content": item(tweet("1", "Pin"))}},
    ]
    read = read_starter(
        "XTimeline", json.dumps({"data": {"user": {"result": {key: {"timeline": {"instructions": instructions}}}}}})
    )
    posts = read.values["posts"]
    assert [each["text"] for each in posts] == ["Pin", "A & B\nC", "Limited", "Whole", "RT @ada: Whole", "New"]
    assert ({(each["author"], each["date"]) for each in posts}, read.gaps) == ({("ada", "2025-01-02T03:04:05Z")}, [])
    assert (posts[0]["replies"], posts[0]["likes"]) == (0, 2)


def test_an_x_profile_in_both_shapes():
    names = {"screen_name": "ada", "name": "Ada", "created_at": CREATED}
    older = {"legacy": names | {"description": "Tides", "location": "Leith", "followers_count": 0}}
    newer = {"core": names, "profile_bio": {"description": "Tides"}, "location": {"location": "Leith"}}
    for user in (older, newer | {"relationship_counts": {"followers": 0}}):
        read = read_starter("XTimeline", json.dumps({"data": {"user": {"result": user}}}))
        assert list(read.values.values()) == ["ada", "Ada", "Tides", "Leith", "2025-01-02", 0, []]
        assert "no timeline" in read.gaps[0]


DATE, TIME = "Thu Jan 02, 2025 3:04 am", '<time datetime="2025-01-02T03:04:00+00:00">Today</time>'
PROFILE = '<dl class="postprofile"><dt><a class="username-coloured">ada</a></dt><dd><strong>Posts:</strong> 2</dd></dl>'


def prosilver(line, side=""):
    return f'<div id="p7" class="post">{side}<div class="postbody">{line}<div class="content">Hello</div></div></div>'


def xenforo(start, head):
    joined = '<div class="message-userExtras"><time datetime="2001-01-01T00:00:00Z">2001</time></div>'
    return f'<div {start}>{joined}{head}<div class="message-body"><div class="bbWrapper">Hello</div></div></div>'


THEMES = {
    "PhpbbTopic": [
        prosilver(f'<p class="author"><a><span class="sr-only">Post</span></a><a>{DATE}</a></p>', PROFILE),
        prosilver(f'<p class="author">by <strong><a>ada</a></strong> on {DATE}</p>'),
        prosilver('<p class="author">von <strong>ada</strong> » 2. Januar 2025, 03:04</p>'),
        prosilver(f'<div class="head">{TIME}</div>', PROFILE),
        f"""<table class="tablebg"><tr><td><a name="p7"></a><b class="postauthor">ada</b></td><td class="gensmall">
        <div><b>Post subject:</b> Tides</div><div><b>Posted:</b> {DATE}&nbsp;</div></td></tr>
        <tr><td><div class="postbody">Hello</div></td></tr></table>""",
    ],
    "XenforoThread": [
        xenforo('data-author="ada" data-content="post-7"', f"<header>{TIME}</header>"),
        xenforo('id="js-post-7"', f'<a class="username">ada</a>{TIME}'),
        """<ol><li id="post-7" data-author="ada"><blockquote class="messageText">Hello</blockquote>
        <a class="datePermalink"><span class="DateTime" title="Jan 2, 2025 at 3:04 AM">Jan 2</span></a></li></ol>""",
    ],
    "DiscourseTopic": [
        f"""<div id="post_7" class="crawler-post"><span class="creator"><span itemprop="name">ada</span></span>
        {TIME.replace("<time", '<time class="post-time"')}<div class="post">Hello</div></div>"""
    ],
}


@pytest.mark.parametrize(("type", "markup"), [(type, each) for type, themes in THEMES.items() for each in themes])
def test_forum_themes(type, markup):
    (post,) = read_starter(type, markup).values["posts"]
    assert (post["id"][-1], post["author"], post["date"][:16], post["text"]) == (
        "7",
        "ada",
        "2025-01-02T03:04",
        "Hello",
    )


def test_discourse_as_its_server_sends_it():
    def served(stream, more=""):
        cooked = '<p>A &amp; B</p><a class="attachment" href="/a.pdf"></a>'
        post = {"id": 7, "username": "ada", "created_at": "2025-01-02T03:04:05.678Z", "cooked": cooked}
        data = {
            "site": "{}",
            "flag": "false",
            "topic_1": json.dumps({"post_stream": {"posts": [post], "stream": stream}}),
        }
        return read_starter(
            "DiscourseTopic", f'{more}<div id="data-preloaded" data-preloaded="{html.escape(json.dumps(data))}"></div>'
        )

    post = ["7", "ada", "2025-01-02T03:04:05Z", "A & B", ["https://www.example.org/a.pdf"]]
    assert ([list(each.values()) for each in served([7]).values["posts"]], served([7]).gaps) == ([post], [])
    assert "more posts" in served([7, 8]).gaps[0]
    assert served([7, 8], '<link rel="next" href="?page=2">').gaps == []


@pytest.mark.parametrize("type", ["PhpbbTopic", "XenforoThread"])
def test_a_post_with_only_a_picture_has_no_text(type):
    signature = '<aside class="signature"><div class="bbWrapper">Fair winds</div></aside>'
    (post,) = read_starter(type, THEMES[type][0].replace("Hello</div>", f"<img></div>{signature}")).values["posts"]
    assert post["text"] is None
