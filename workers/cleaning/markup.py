"""HTML as plain text, with code in backticks, links kept and quotations marked as mail does."""

import re
from html.parser import HTMLParser

_PARAGRAPHS = {"p", "ul", "ol", "dl", "table", "hr", "h1", "h2", "h3", "h4", "h5", "h6"}
_LINES = {"div", "tr", "dt", "dd", "section", "article", "header", "footer", "center", "figure"}
_CODE = {"code", "kbd", "samp", "tt"}
_UNSEEN = {"head", "script", "style", "title", "template", "svg", "xml", "s", "del", "strike"}
_VOID = {"br", "hr", "img", "meta", "link", "col", "wbr", "source", "base"}
_STYLING = {"a", "b", "strong", "i", "em", "u", "span", "font", "small", "big", "sub", "sup"}
_OTHERS = {"html", "body", "li", "pre", "blockquote", "td", "th", "tbody", "thead", "tfoot"}
_RARE = {"colgroup", "caption", "figcaption", "video", "mark", "ins", "abbr", "cite", "address"}
_KNOWN = _PARAGRAPHS | _LINES | _CODE | _UNSEEN | _VOID | _STYLING | _OTHERS | _RARE

# Word's own tags, such as <o:p>, have a one-letter prefix.
_TAG = rf"</?(?:{'|'.join(sorted(_KNOWN))}|[a-z]:\w+)(?:\s[^<>]*+)?/?>"
_TAG_OR_BRACKET = re.compile(
    rf"(?P<tag>{_TAG})|(?P<note><!--(?:[^<-]++|<(?!!--)|-(?!->))*+-->|<![^<>]*+>)|<", re.I
)
_OPENS_AS_HTML = re.compile(rf"\s*+(?:<!doctype html|<!--\[|(?!<(?:script|svg|link)){_TAG})", re.I)
_FORMATTING = re.compile(r"\S<br ?/?>|<br ?/?>\S|</(?:p|a|b|strong|i|em|u|code|pre|li)>", re.I)
_BREAK_OR_STYLE = re.compile(r"<(?:p|br|b|strong|i|em|a|pre|code|blockquote|li)\b", re.I)
_JSX = re.compile(r"<\w[^<>]{0,200}(?:=\{|className=)")
_LAYOUT = re.compile(r"</(?!(?:p|a|b|strong|i|em|u|code|pre|li|ul|ol|blockquote)>)[\w:.-]+>", re.I)
_BACKTICKED = re.compile(r"```.*?```|`[^`\n]+`", re.DOTALL)
_CODE_ELEMENT = re.compile(r"<(pre|code)\b(?:[^<]++|<(?!/?(?:pre|code)\b))*+", re.I)
_HIDDEN_STYLE = re.compile(r"display:\s*none", re.I)
_SIGNATURE_CLASS = re.compile(r"(?:^|[\s_-])signature\b", re.I)
_SPACES = re.compile(r"\s+")


def is_html(message: str) -> bool:
    """Whether tags format this message, rather than being something it talks about."""
    if "<" not in message:
        return False
    prose = _CODE_ELEMENT.sub(r"<\1>", _BACKTICKED.sub("", message))
    if _JSX.search(prose):
        return False
    if _OPENS_AS_HTML.match(prose):
        return prose.rstrip().endswith(">") or bool(_BREAK_OR_STYLE.search(prose))
    if _LAYOUT.search(prose) and "<br" not in prose:
        return False
    # A message that sets a snippet apart with real line breaks is plain text.
    return bool(_FORMATTING.search(prose)) and ("\n<" not in prose or "<br" in prose)


def html_to_text(html: str) -> str:
    # Escaping what is no tag keeps <name@host> as text, and the parser's time linear.
    escaped = _TAG_OR_BRACKET.sub(lambda m: m["tag"] or ("" if m["note"] else "&lt;"), html)
    writer = _TextWriter()
    writer.feed(escaped)
    writer.close()
    return writer.text()


class _TextWriter(HTMLParser):
    """Writes as it reads: with no tree, nesting costs nothing however deep it goes."""

    def __init__(self) -> None:
        super().__init__()
        self._lines: list[str] = []
        self._line: list[str] = []
        self._marker = ""
        self._lists: list[int | None] = []
        self._link: tuple[str, int] | None = None
        self._quotes = 0
        self._in_pre = False
        self._in_code = False
        self._skipped_tag = ""
        self._skipped_depth = 0

    def text(self) -> str:
        self._end_line()
        return "\n".join(self._lines)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        if self._skipped_depth:
            self._skipped_depth += tag == self._skipped_tag
        elif tag not in _VOID and _is_unseen(tag, attributes):
            self._skipped_tag, self._skipped_depth = tag, 1
        elif self._in_pre:
            self._line.append("\n" if tag in ("br", "div") else "")
        else:
            self._open(tag, attributes)

    def handle_endtag(self, tag: str) -> None:
        if self._skipped_depth:
            self._skipped_depth -= tag == self._skipped_tag
        elif tag == "pre" or not self._in_pre:
            self._close(tag)

    def handle_data(self, data: str) -> None:
        if not self._skipped_depth:
            self._line.append(data)

    def _open(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "br":
            self._end_line(blank=not "".join(self._line).strip())
        elif tag == "li":
            self._start_item()
        elif tag in _PARAGRAPHS | _LINES | {"pre", "blockquote"}:
            self._end_line()
            self._in_pre = tag == "pre"
            self._quotes += tag == "blockquote"
            if tag in ("ul", "ol"):
                self._lists.append(0 if tag == "ol" else None)
        elif tag in _CODE and not self._in_code:
            self._in_code = True
            self._line.append("`")
        elif tag == "a":
            self._link = (attributes.get("href", ""), len(self._line))
        elif tag in ("td", "th") and self._line:
            self._line.append(" ")

    def _close(self, tag: str) -> None:
        if tag in _PARAGRAPHS | _LINES | {"pre", "blockquote", "li"}:
            self._end_line(blank=tag not in _LINES and tag != "li")
            self._quotes -= tag == "blockquote" and self._quotes > 0
            if tag in ("ul", "ol") and self._lists:
                self._lists.pop()
        elif tag in _CODE and self._in_code:
            self._in_code = False
            self._line.append("`")
        elif tag == "a" and self._link:
            self._end_link(*self._link)

    def _start_item(self) -> None:
        self._end_line()
        number = self._lists[-1] if self._lists else None
        if number is not None:
            self._lists[-1] = number + 1
        self._marker = "- " if number is None else f"{number + 1}. "

    def _end_link(self, address: str, start: int) -> None:
        self._link = None
        label = "".join(self._line[start:]).strip()
        spells_it_out = address.partition("://")[2].rstrip("/") in label
        if label and address.startswith(("http://", "https://")) and not spells_it_out:
            self._line.append(f" ({address})")

    def _end_line(self, *, blank: bool = False) -> None:
        text = "".join(self._line)
        if not text.strip():
            lines = []
        elif self._in_pre:
            lines = ["```", *text.strip("\r\n").rstrip().splitlines(), "```"]
        else:
            lines = [self._marker + _SPACES.sub(" ", text).strip()]
            self._marker = ""
        prefix = "> " if self._quotes else ""
        self._lines.extend(prefix + line for line in lines + [""] * blank)
        self._line, self._link, self._in_pre = [], None, False


def _is_unseen(tag: str, attributes: dict[str, str]) -> bool:
    names = f"{attributes.get('class', '')} {attributes.get('id', '')}"
    hidden = _HIDDEN_STYLE.search(attributes.get("style", ""))
    return tag in _UNSEEN or bool(hidden or _SIGNATURE_CLASS.search(names))
