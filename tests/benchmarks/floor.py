"""The floor for a move over HTTP: a whole Django project with no middleware and one bare DRF view.

It checks a token, locks a row, inserts one and updates one, on the database that the environment names.
`python -m tests.benchmarks.floor GAMES` makes its tables, and uvicorn serves `application`.
"""

import hashlib
import sys

from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.db import connection, models, transaction
from django.urls import path

from tongist.core import environment

settings.configure(
    SECRET_KEY="unused",
    ALLOWED_HOSTS=["*"],
    USE_I18N=False,
    ROOT_URLCONF=__name__,
    INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "rest_framework.authtoken"],
    DATABASES={
        "default": environment.database(environment.data_dir() / "floor.sqlite3")
        | {"CONN_HEALTH_CHECKS": False}
    },
    DEFAULT_AUTO_FIELD="django.db.models.BigAutoField",
)
application = WSGIMiddleware(get_wsgi_application(), workers=4)

# These need Django to be set up.
from django.contrib.auth.models import User  # noqa: E402
from rest_framework import authentication, parsers, permissions, renderers, response, views  # noqa: E402
from rest_framework.authtoken.models import Token  # noqa: E402


class Game(models.Model):  # noqa: DJ008
    id = models.UUIDField(primary_key=True)
    seq = models.IntegerField(default=0)

    class Meta:
        app_label = "floor"


class Event(models.Model):  # noqa: DJ008
    game = models.ForeignKey(Game, models.PROTECT, db_index=False)
    seq = models.IntegerField()
    text = models.TextField()

    class Meta:
        app_label = "floor"
        unique_together = [("game", "seq")]


class Bearer(authentication.TokenAuthentication):
    keyword = "Bearer"


class Move(views.APIView):
    authentication_classes = [Bearer]
    permission_classes = [permissions.IsAuthenticated]
    parser_classes = [parsers.JSONParser]
    renderer_classes = [renderers.JSONRenderer]

    def post(self, request, id):
        text = str(request.data)
        with transaction.atomic():
            game = Game.objects.select_for_update().get(id=id)
            game.seq += 1
            Event.objects.create(game=game, seq=game.seq, text=text)
            game.save(update_fields=["seq"])
        return response.Response({"seq": game.seq}, 201)


urlpatterns = [path("api/v1/games/<uuid:id>/moves/", Move.as_view())]

if __name__ == "__main__":
    call_command("migrate", verbosity=0)
    with connection.schema_editor() as editor:
        editor.create_model(Game)
        editor.create_model(Event)
    with transaction.atomic():
        for number in range(int(sys.argv[1])):
            # pgbench can work these out too.
            name = hashlib.md5(b"%d" % number).hexdigest()
            Game.objects.create(id=name)
            Token.objects.create(key=name, user=User.objects.create(username=name))
