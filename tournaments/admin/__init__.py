"""The organiser's admin: pages that leave the work to the services.

A module adds pages by exporting `urlpatterns` of plain views, which `urls.py` mounts under
/admin/tournaments/, in the `admin` namespace and behind the admin's login:

    def rename(request, id):
        tournament = tournament_for(request, id, Role.ORGANISER)
        action = partial(setup.change_tournament, actor_of(request), tournament)
        fields = model_fields(tournament, ["name"])
        return action_page(
            request, action, fields, room_url(tournament), title=_("Rename"), tournament=tournament
        )

    urlpatterns = [path("tournament/<uuid:id>/rename/", rename, name="tournament_rename")]

These helpers are in `kit`. Templates extend base.html and fill its
block `page`, or extend form.html and fill `before`. `league` or `tournament` in the context gives the
breadcrumbs, the league's time zone, and `may.own`, `may.organise` and `may.referee`. The CSS classes are
`card`, `steps` (a row of `button`s, one of them `default`), `scroll` (around a table), `badge`, `quiet` and
`warning`.
"""
