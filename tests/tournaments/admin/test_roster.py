import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests.tournaments.events import SWISS
from tests.tournaments.roster.files import csv_rows, old_workbook, open_document, workbook
from tongist.accounts.services import create_account
from tournaments.models import Entry, League
from tournaments.services.leagues import leagues


@pytest.fixture
def url(event, client, organiser):
    cup = event(SWISS, entries=0)
    client.force_login(organiser)
    return lambda name, *more: reverse(f"admin:tournament_{name}", args=[cup.id, *more])


def test_from_a_file_to_invitations_and_an_export(client, url):
    file = SimpleUploadedFile("club.xlsx", workbook([["Name", "Club"], ["<b>Ada</b>", "Owls"]]))
    preview = client.post(url("import"), {"file": file})
    for words in ("&lt;b&gt;Ada", "New account", "Column B (Club) is ignored"):
        assert words in preview.text
    assert not Entry.objects.exists()
    for _ in range(2):
        client.post(url("import"), {"previewed": preview.context["previewed"]})
    assert Entry.objects.get().name == "<b>Ada</b>"
    assert "?key=" not in client.get(url("invitations")).text
    link = csv_rows(client.post(url("invitations"), {"kind": "csv"}))[1][3]
    assert link in client.post(url("invitations"), {"kind": "page"}).text
    assert csv_rows(client.get(url("export", "standings", "csv")))[1][1] == "<b>Ada</b>"
    assert client.get(url("export", "standings", "pdf")).status_code == 404


@pytest.mark.parametrize("write", [old_workbook, open_document])
def test_xls_and_ods_are_imported(client, url, write):
    preview = client.post(url("import"), {"file": SimpleUploadedFile("club", write([["Name"], ["Zoë"]]))})
    client.post(url("import"), {"previewed": preview.context["previewed"]})
    assert Entry.objects.get().name == "Zoë"


def test_faults_are_listed_and_pasted_rows_are_kept(client, url):
    page = client.post(url("import"), {"text": "name\tseed\nAda\tfirst"}).text
    assert "<td>2</td><td>B (seed)</td><td>first is not a seed" in page
    assert "Ada\tfirst</textarea>" in page
    assert "Choose a file or paste rows" in client.post(url("import"), {"text": ""}).text


def test_an_upload_over_the_servers_limit_is_told_so(client, url, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 1000
    file = SimpleUploadedFile("club.csv", b"Ada\n" * 1000)
    assert "5 MB at most" in client.post(url("import"), {"file": file}, follow=True).text


def test_other_leagues_see_nothing_and_auditors_only_export(client, url, organiser):
    visitor = create_account("visitor", organiser=True)
    client.force_login(visitor)
    pages = [url("import"), url("invitations"), url("export", "results", "xlsx")]
    assert [client.get(page).status_code for page in pages] == [404, 404, 404]
    leagues.set_role(organiser, League.objects.get(), visitor, "auditor")
    assert [client.get(page).status_code for page in pages] == [403, 403, 200]
