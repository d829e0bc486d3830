"""E-mail addresses, handles and URLs. A URL of somebody's profile counts as a handle."""

import re
from collections.abc import Iterator

import regex

from hmmcore.analysis import Span
from hmmcore.redaction.searching import SearchableText

_LETTER = r"[[\p{L}\p{N}\p{M}]--\p{Han}]"
_AT = re.compile("@")
_AT_IN_WORDS = re.compile(r"@| ?[\[(]at[\])] ?| at (?=[a-z\d-]{2,30}+ dot [a-z])")
_DOT = r"(?:\.| ?[\[(]dot[\])] ?| dot )"
_MAILBOX = regex.compile(rf"(?rV1){_LETTER}[{_LETTER}._%+'\-]{{0,63}}")
_CHINESE_MAILBOX = regex.compile(r"(?r)\p{Han}{2,3}")
_HOST = regex.compile(
    rf"(?V1)[{_LETTER}\-]{{1,63}}+(?P<domain>(?:{_DOT}[{_LETTER}\-]{{1,63}}+){{1,8}})?"
)
_ENDS_AS_A_DOMAIN = re.compile(r"\.(?:com|cn|net|org|edu|gov)\Z")
# Chinese has no space to end a handle, so one that runs on into a sentence is left to the model.
_HANDLE = regex.compile(
    rf"(?V1)[\w\-·]{{2,20}}+(?=[\s:@)\]/,。!、]|\Z)|[{_LETTER}_](?:[.\-]?[{_LETTER}_]){{1,39}}"
)
_MOST_BYTES_OF_A_HANDLE = 40
_CUES = (
    *("微信", "抖音", "小红书", "支付宝", "用户名", "账号", "wechat", "weixin", "wx", "vx"),
    *("skype", "telegram", "instagram", "twitter", "github", "discord", "username", "user name"),
    *("user id", "login", "handle"),
)
_AFTER_A_CUE = re.compile(
    r"(?P<link>号? ?(?:id|name|handle)? ?(?:[:=是为]|is )? ?)"
    r"(?!https?:)(?P<name>[a-z_][a-z\d_.-]{2,38}[a-z\d_])"
)
_MARKED = re.compile(r"[\d_.]")
_URL = re.compile(r"(?:https?://|ftp://|www\.)[!#-&(-;=?-Z_a-z~À-ɏ]*[/#-&=0-9a-z_À-ɏ-]")
_PROFILE = re.compile(
    r"(?:(?:twitter|x|instagram|facebook|github|weibo|tiktok|linkedin|zhihu|douban|reddit)\.com"
    r"|t\.me)/(?:(?:in|u|user|people)/)?@?[\w.%-]*\w",
    re.ASCII,
)
_HOST_BEFORE = regex.compile(r"(?r)(?<![a-z\d])(?:https?://)?(?:[a-z]{1,3}\.)?[a-z]{1,9}")
_SITE_ENDINGS = re.compile(r"\.(?:com|me)/")


def find_online(searched: SearchableText) -> Iterator[Span]:
    for start, end, label in (*_around_at_signs(searched), *_handles(searched), *_urls(searched)):
        yield Span(start, end, searched.text[start:end], label, 1.0)


def _around_at_signs(searched: SearchableText) -> Iterator[tuple[int, int, str]]:
    folded = searched.folded
    is_spelled_out = "at]" in folded or "at)" in folded or " dot " in folded
    for at in (_AT_IN_WORDS if is_spelled_out else _AT).finditer(folded):
        host = _HOST.match(folded, at.end())
        mailbox = _MAILBOX.match(folded, 0, at.start())
        if host and not mailbox and _ENDS_AS_A_DOMAIN.search(host[0]):
            mailbox = _CHINESE_MAILBOX.match(folded, 0, at.start())
        if host and mailbox and not host[0].replace(".", "").isdigit():
            if host["domain"] or at[0] == "@":
                yield mailbox.start(), host.end(), "EMAIL"
        elif at[0] == "@" and (handle := _HANDLE.match(folded, at.end())):
            is_a_sentence = len(handle[0].encode()) > _MOST_BYTES_OF_A_HANDLE
            if not is_a_sentence and not handle[0][0].isdigit():
                yield at.start(), handle.end(), "HANDLE"


def _handles(searched: SearchableText) -> Iterator[tuple[int, int, str]]:
    """Yields the names that a cue announces, as in `微信：lily_88` or `my username is lily88`."""
    folded = searched.folded
    for cue in _CUES:
        at = folded.find(cue)
        while at >= 0:
            match = _AFTER_A_CUE.match(folded, at + len(cue))
            if match and (not cue.isascii() or (searched.edges[at] and _is_a_handle(cue, match))):
                yield *match.span("name"), "HANDLE"
            at = folded.find(cue, at + 1)


def _is_a_handle(cue: str, match: re.Match[str]) -> bool:
    """Tells `login: lily` and `Skype lily_88` from `Login: broken again` and `Skype calls`."""
    link, following = match["link"], match.string[match.end() : match.end() + 1]
    is_announced = (":" in link and following in "\r\n,;") or (link == " is " and "user" in cue)
    return bool(link and (is_announced or _MARKED.search(match["name"])))


def _urls(searched: SearchableText) -> Iterator[tuple[int, int, str]]:
    folded = searched.folded
    for ending in _SITE_ENDINGS.finditer(folded):
        host = _HOST_BEFORE.match(folded, 0, ending.start())
        start = host.start() if host else ending.end()
        profile = _PROFILE.search(folded, start, ending.end() + 100)
        if profile and searched.edges[profile.start()] and profile.start() < ending.start():
            yield start, profile.end(), "HANDLE"
    if "://" in folded or "www." in folded:
        for url in _URL.finditer(folded):
            yield *url.span(), "URL"
