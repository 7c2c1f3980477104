"""No image is built: that needs a container engine."""

import json
import re

from tests.deploy.files import DEPLOY

LAST_STAGE = (DEPLOY / "Dockerfile").read_text().rpartition("\nFROM ")[2]


def instruction(name):
    return re.findall(rf"(?m)^{name} (.*)", LAST_STAGE)[-1]


def test_tongist_does_not_run_as_root(files):
    (created,) = re.findall(r"useradd --uid ([1-9]\d*)", LAST_STAGE)
    assert instruction("USER") == f"{created}:{created}"
    assert not any("user" in service for service in files.make_env().compose()["services"].values())


def test_the_image_and_the_compose_file_agree(files):
    web = files.make_env().compose()["services"]["web"]
    assert json.loads(instruction("CMD")) == web["command"]
    # A new volume takes its owner from the image's folder, and the rest of the container is read-only.
    assert [volume["target"] for volume in web["volumes"]] == [instruction("VOLUME")]
    assert web["environment"]["TONGIST_DATA_DIR"] == instruction("VOLUME")
