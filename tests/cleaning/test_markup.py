import pytest

from workers.cleaning.markup import html_to_text, is_html


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>One &amp;\n two</p><p>Three</p>", "One & two\n\nThree"),
        ("First<br>Second", "First\nSecond"),
        ("<p>Run <code>npm ci</code> again</p>", "Run `npm ci` again"),
        ("<pre><code>if a &lt; b:\n    go()</code></pre>", "```\nif a < b:\n    go()\n```"),
        ("<p>Set <code><port>80</port></code></p>", "Set `<port>80</port>`"),
        ('See <a href="https://x.example/a">the guide</a>', "See the guide (https://x.example/a)"),
        ('<p><a href="http://x.example/">x.example</a></p>', "x.example"),
        ("<ol><li>Open</li><li><p>Save</p></li></ol>", "1. Open\n2. Save"),
        ("<ul><li>Red</li><li>Green</li></ul>", "- Red\n- Green"),
        ("<table><tr><td>Port</td><td>993</td></tr></table>", "Port 993"),
        ("<p>Write to <help@x.example></p>", "Write to <help@x.example>"),
        ("<html><head><style>p {}</style></head><body>Hi<!-- note --></body></html>", "Hi"),
        ('<div>Hi<div style="display: none"><div>hidden</div>too</div></div>', "Hi"),
        ('<div>Hi</div><div class="gmail_signature">Ada, Example Ltd</div>', "Hi"),
        ("<p>Hi<o:p></o:p></p><script>alert(1)</script>", "Hi"),
    ],
)
def test_html_becomes_text(html, text):
    assert is_html(html)
    assert html_to_text(html).strip() == text


@pytest.mark.parametrize(
    "text",
    [
        "It fails when a < b and c > d.",
        "Write to Support <help@x.example> about List<String>.",
        "My pom has <dependency><version>1.2</version></dependency> in it.",
        '<?xml version="1.0"?>\n<config><a>1</a></config>',
        "<VirtualHost *:80>\n  ServerName x.example\n</VirtualHost>",
        'This breaks: <div className="row"><p>{name}</p></div>',
        "<Button onClick={save}>Save</Button> does nothing",
        "<div onClick={save}>Save</div>",
        "Why is `<b>bold</b>` shown as text?",
        "Should I use a <br> tag here?",
        'Add this to the page:\n<script src="w.js"></script>\nThen reload.',
        "The template is:\n<p>Hello</p>\nand it renders blank.",
        '<div id="widget"></div>\nis what I pasted, and nothing shows.',
        "<title>Home</title> is ignored by the crawler",
    ],
)
def test_text_that_mentions_markup_is_not_html(text):
    assert not is_html(text)


def test_deep_nesting_is_read():
    assert html_to_text("<div><blockquote>" * 20_000 + "deep").strip() == "> deep"
