from django.conf import settings
from django.contrib.auth import login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.crypto import constant_time_compare

from tongist.accounts.models import User
from tournaments.demo import cup


def take_seat(request: HttpRequest) -> HttpResponse:
    """The link that the demo prints. It goes on working, and leads to whichever table is yours by then."""
    if not (settings.DEMO and constant_time_compare(request.GET.get("key", ""), cup.seat_key())):
        raise Http404
    you = get_object_or_404(User.objects.named(cup.GUEST), is_active=True)
    login(request, you)
    return redirect("games:table", cup.table_of(you).id)
