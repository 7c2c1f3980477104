"""Text that tries to become markup, script or a formula, and a reader that tells whether it did."""

import re
from html.parser import HTMLParser

# It leaves either kind of quoted attribute and any raw-text element. The entity shows a second unescaping.
PAYLOAD = """" evil=" ' evil=' </title></textarea></script><evil><img src=x onerror=evil()>&lt;"""


def hostile(kind):
    """`kind` is one word, by which the text is known again."""
    return f"={kind} {PAYLOAD}"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.injected, self.texts, self.links, self.post_targets = [], [], [], []
        self.csrf_tokens = 0
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attributes):
        given = {name: value or "" for name, value in attributes}
        inline = tag == "style" or (tag == "script" and "src" not in given)
        if tag == "evil" or inline or any(re.match("evil|on|style$", name) for name in given):
            self.injected.append(self.get_starttag_text())
        self.texts += given.values()
        if tag == "a" and "href" in given:
            self.links.append(given["href"])
        if tag == "form" and given.get("method", "").lower() == "post":
            self.post_targets.append(given.get("action", ""))
        self.csrf_tokens += given.get("name") == "csrfmiddlewaretoken"

    def handle_data(self, data):
        self.texts.append(data)

    @property
    def shown(self):
        """The kinds of hostile text that are there, letter for letter."""
        return {kind for kind, rest in self._hostile_texts() if rest.startswith(PAYLOAD)}

    @property
    def mangled(self):
        """Those that are neither whole nor cut short with an ellipsis, as when escaped twice."""
        return [
            f"{kind} {rest}"
            for kind, rest in self._hostile_texts()
            if not rest.startswith(PAYLOAD) and not ("…" in rest and PAYLOAD.startswith(rest.split("…")[0]))
        ]

    def _hostile_texts(self):
        # A refusal quotes an unknown name as Python would, which shows its invisible characters.
        text = "\n".join(self.texts).replace("\\'", "'")
        return re.findall(r'=([A-Z]\w+) (?=((?:"|&quot;).*))', text)
