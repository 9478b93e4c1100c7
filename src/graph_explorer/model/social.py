"""Recognising the address of somebody's profile. A post, a repository or a share button is not."""

import re
from urllib.parse import unquote, urlsplit

_NAME = r"([\w.-]+)"
_SITE_PAGES = (
    "about|account|accounts|ads|apps|blog|business|careers|collections|contact|cookies|developers?|dialog|direct|"
    "discover|downloads?|enterprise|events|explore|faq|features|groups|hashtag|help|home|i|intent|jobs|join|legal|"
    "login|logout|marketplace|messages|notifications|pages|policies|policy|press|pricing|privacy|reels?|search|security|"
    r"settings|share|sharer|signin|signup|sponsors|stories|support|terms|topics|tos|tr|trending|watch|.*\.(?:php|html|js)"
)
_BARE = rf"/@?(?!(?:{_SITE_PAGES})$){_NAME}"
# Platform, its hosts, and the whole path of a profile.
_PROFILES = (
    ("twitter", r"twitter\.com|x\.com", _BARE),
    ("facebook", r"facebook\.com|fb\.com", rf"{_BARE}|/(?:people|pages)/[^/]+/(\d+)|/profile\.php\?(?:.*&)?id=(\d+).*"),
    ("instagram", r"instagram\.com", _BARE),
    ("github", r"github\.com", _BARE),
    ("gitlab", r"gitlab\.com", _BARE),
    ("pinterest", r"pinterest\.\w+", _BARE),
    ("twitch", r"twitch\.tv", _BARE),
    ("vk", r"vk\.com", _BARE),
    ("keybase", r"keybase\.io", _BARE),
    ("telegram", r"t\.me|telegram\.me", f"(?:/s)?{_BARE}"),
    ("linkedin", r"linkedin\.com", rf"/in/{_NAME}(?:/\w\w)?|/((?:company|school)/[\w.&-]+)(?:/about)?"),
    ("youtube", r"youtube\.com", rf"/(?:@|c/|user/|channel/){_NAME}(?:/(?:videos|about|featured))?"),
    ("tiktok", r"tiktok\.com", f"/@{_NAME}"),
    ("threads", r"threads\.(?:net|com)", f"/@{_NAME}"),
    ("medium", r"medium\.com", f"/@{_NAME}"),
    ("reddit", r"reddit\.com", f"/u(?:ser)?/{_NAME}"),
    ("bluesky", r"bsky\.app", f"/profile/{_NAME}"),
)
_EDITION = r"(?:(?:www|m|mobile|web|old|[a-z]{2}|[a-z]{2}-[a-z]{2})\.)?"
_FEDIVERSE_HOST = re.compile(
    r"mastodon\..+|mstdn\..+|.+\.social|fosstodon\.org|infosec\.exchange|hachyderm\.io|mas\.to"
)


def account_at(url: str) -> str | None:
    """Returns `platform:handle` when `url` is a profile."""
    parts = urlsplit(url)
    host, path = parts.hostname or "", unquote(parts.path).rstrip("/")
    if path == "/profile.php":
        path += f"?{parts.query}"
    for platform, hosts, profile in _PROFILES:
        if re.fullmatch(f"{_EDITION}(?:{hosts})", host) and (found := re.fullmatch(profile, path, re.IGNORECASE)):
            return f"{platform}:{next(filter(None, found.groups()))}"
    if _FEDIVERSE_HOST.fullmatch(host) and (found := re.fullmatch(f"/@{_NAME}", path)):
        return f"{host}:{found[1]}"
    return None
