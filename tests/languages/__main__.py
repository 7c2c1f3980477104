"""make messages"""

import os

import django

from tests.languages import catalogues

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()
catalogues.extract(catalogues.ROOT, catalogues.locales())
catalogues.compile_all()
