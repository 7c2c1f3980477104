from html import unescape

from django import template
from django.templatetags.static import static
from django.utils.translation import gettext as _

from tongist.core.http.link_previews import LinkPreview, absolute

register = template.Library()
SITE = "Tongist"


@register.inclusion_tag("core/link_preview.html", takes_context=True)
def link_preview_tags(context: template.Context, title: str) -> dict[str, str]:
    """`title` is the page's, as HTML. It may be private, unless the page has a preview or is a visitor's."""
    request, user = getattr(context, "request", None), context.get("user")
    preview: LinkPreview | None = context.get("link_preview")
    is_public = preview or not (user and user.is_authenticated)
    about_the_site = _("Play Tongist online, and follow its leagues and tournaments live.")
    return {
        "title": unescape(title).strip().removesuffix(f" · {SITE}") if is_public else SITE,
        "summary": preview.summary if preview else about_the_site,
        "image": absolute(request, (preview and preview.image) or static("core/icon.png")),
        # Never the query, which may hold a key.
        "address": absolute(request, request.path) if preview and request else "",
    }
