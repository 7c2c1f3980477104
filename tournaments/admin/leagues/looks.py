"""A league's logo and colour."""

from functools import partial
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tongist.core.limits.uploads import is_over_the_limit
from tongist.core.problems import Invalid
from tournaments.admin.kit.league_forms import fresh_page
from tournaments.admin.kit.pages import actor_of, league_for, league_url, posted, uploaded
from tournaments.models import League, Role
from tournaments.services.base.freshness import Fact
from tournaments.services.leagues import leagues, logo_files, logos
from tournaments.services.leagues.logo_files import Png


class LookForm(forms.Form):
    colour = forms.CharField(
        required=False,
        label=gettext_lazy("Colour"),
        help_text=gettext_lazy(
            "Such as #1a5fb4, rgb(26, 95, 180) or navy. Leave it empty for the usual green."
        ),
    )
    file = forms.FileField(
        required=False,
        label=gettext_lazy("A new logo"),
        help_text=gettext_lazy("PNG, JPEG, WebP, GIF or BMP, of up to 5 MB and 25 million pixels."),
        # An iPhone turns its HEIC photos into JPEG for a field that names its types.
        widget=forms.FileInput({"accept": ",".join(f"image/{name.lower()}" for name in logo_files.FORMATS)}),
    )
    remove = forms.BooleanField(required=False, label=gettext_lazy("Remove the logo"))

    def clean_file(self) -> Png | None:
        """Here, since the action runs under the league's lock."""
        file = self.cleaned_data["file"]
        try:
            return logo_files.read(file.read(logo_files.MOST_BYTES + 1)) if file else None
        except Invalid as invalid:
            raise forms.ValidationError(invalid.reason) from None

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("file") and self.cleaned_data.get("remove"):
            raise forms.ValidationError(_("Choose a new logo or remove the old one, not both."))
        return self.cleaned_data


def look(request: HttpRequest, id: UUID) -> HttpResponse:
    league, actor = league_for(request, id, Role.OWNER), actor_of(request)
    if is_over_the_limit(request):
        messages.error(request, logo_files.too_large().reason)
        return redirect(request.path)

    def save(colour: str, file: Png | None, remove: bool = False) -> None:
        leagues.change_league(actor, league, colour=colour)
        if file or remove:
            logos.set_logo(actor, league, file)

    form = LookForm(posted(request), uploaded(request), initial={"colour": league.colour})
    if not league.logo_digest:
        del form.fields["remove"]
    return fresh_page(
        request,
        save,
        form,
        league_url(league),
        then=lambda __: request.path,
        template="league_look.html",
        facts=partial(_facts, league),
        title=_("Logo and colour"),
        intro=_("They show on the league's public pages, in its embeds and on the projector."),
        button=_("Save"),
        done=_("The logo and colour are saved."),
        stale_advice=_("If you still want to go ahead, send it again. A file must be chosen again."),
        league=league,
    )


def _facts(league: League) -> list[Fact]:
    colour, logo = League.objects.values_list("colour", "logo_digest").get(id=league.id)
    return [Fact(colour, _("The colour has been changed.")), Fact(logo, _("The logo has been changed."))]
