"""The links are written as each program writes them."""

from html import escape

from graph_explorer.parsers import PageActions, absolute_url

HASH = "0123456789abcdef0123456789abcdef"
ACTING = {
    "phpBB": f"/ucp.php?mode=logout&sid={HASH} /viewtopic.php?t=5&watch=topic /viewforum.php?f=2&mark=topics"
    " /viewtopic.php?t=5&bookmark=1&hash=ab12cd34 /posting.php?mode=delete&p=9 /ucp.php?mode=delete_cookies",
    "XenForo": f"/logout/?t=1700000000%2C{HASH} /threads/harbour.12/watch /posts/9/react?reaction_id=1"
    " /members/ada.3/follow /forums/-/mark-read?date=1 /index.php?posts/9/delete /account/style?t=1700000000," + HASH,
    "vBulletin": "/login.php?do=logout /subscription.php?do=addsubscription&t=4 /forumdisplay.php?do=markread",
    "MediaWiki": "/index.php?title=Special:UserLogout /wiki/Special:UserLogout /index.php?title=Port&action=watch"
    " /index.php?title=Port&action=rollback&from=Ada /index.php?title=Port&action=purge",
    "WordPress": "/wp-login.php?action=logout /wp-admin/post.php?post=4&action=trash /?add-to-cart=17"
    " /cart/?remove_item=ab /my-account/customer-logout/ /x?_wpnonce=0a1b2c3d4e",
    "Moodle": "/login/logout.php /mod/forum/subscribe.php?id=3 /course/view.php?id=2&edit=on&sesskey=aB3dE5fG7h",
    "Drupal": f"/user/logout /node/5/delete /flag/flag/bookmark/5 /comment/5/approve?token={HASH}",
    "Hacker News": f"/vote?id=1&how=up /hide?id=1&goto=news /fave?id=1 /logout?auth={HASH}",
    "Discourse": "/email/unsubscribe/abc /session/ada/logout",
    "machina": "/tracking/mark/forums/ /member/topic/1/subscribe/ /forum/a-1/topic/b-1/4/post/delete/",
    "others": "/index.php?route=account/logout /?task=user.logout /users/sign_out /Account/LogOff /u/ada/follow"
    " /cart/add/4 /#/logout /index.php?action=markasread;sa=all /cerrar-sesion",
}
ACTING_WORDS = (
    "Log out [ ada ]|Sign Out|Logout ada|Delete this post|Mark all as read|Mark forums read|▲ Vote up|Like (12)"
    "|Follow @ada|Add to basket|Unsubscribe from Harbour News|Cerrar sesión|Se déconnecter|Alle als gelesen markieren"
    "|Beitrag löschen|Añadir al carrito|Выйти|Удалить сообщение|ログアウト|削除する|退出登录|تسجيل الخروج|로그아웃"
)
READABLE = [
    ("/news/how-to-delete-your-account", "How to delete your account"),
    ("/news/412", "Vote count delayed"),
    ("/story?id=7", "Follow the money"),
    ("/2024/05/vote/", "Vote on the harbour budget"),
    ("/wiki/Logout", "Logout"),
    ("/tag/vote", "vote"),
    ("/p/3", "Unsubscribe links are a trap, study finds"),
    ("/watch?v=abc", "A film"),
    ("/search?q=logout", "Search"),
    ("/reports/2024", "Report"),
    ("/people/4", "Mark Smith"),
    ("/users/4/followers", "Followers"),
    (f"/viewtopic.php?t=5&sid={HASH}", "Harbour"),
    (f"/files/minutes.pdf?token={HASH}", "Minutes"),
    (f"/list?page=2&csrf={HASH}", "Next"),
    (f"/list?pageToken={HASH}", "More"),
]


def reason(href, inner="x", attributes="", more=""):
    html = f'<meta charset="utf-8"><a href="{escape(href)}" {attributes}>{inner}</a>{more}'
    return PageActions(html.encode(), "https://site.example/here").reason(absolute_url(f"site.example{href}"))


def test_links_that_act_are_known_by_their_address():
    assert [href for hrefs in ACTING.values() for href in hrefs.split() if not reason(href)] == []


def test_links_that_act_are_known_by_their_words_and_attributes():
    assert [words for words in ACTING_WORDS.split("|") if reason("/x?i=1", words) != "action_words"] == []
    assert reason("/x", "<i></i>", 'title="Abmelden"') == reason("/x", "", 'aria-label="Upvote"') == "action_words"
    assert reason("/x", attributes='data-turbo-method="post"') == "action_attribute"


def test_pages_that_only_speak_of_actions_are_read():
    assert [each for each in READABLE if reason(*each)] == []
    assert reason("/posts/5", "Delete", 'data-method="delete"', '<a href="/posts/5">The harbour</a>') is None
