from types import SimpleNamespace
from uuid import uuid4

import pytest
from openai import OpenAI

from examples.appointments.scripted import TEAM_FILE
from tests.support.fake_llm import Answer, FakeLlm
from tests.support.service import Service


def serving(folder, **settings):
    with FakeLlm() as llm:
        service = Service(folder, llm_url=f"{llm.url}/v1", extractor="local", **settings).start()
        client = OpenAI(base_url=f"{service.url}/v1", api_key=service.admin_key, max_retries=0)
        yield service, client, llm
        service.stop()


def fresh(service, client, llm):
    """The shared service, with an empty script and a customer of the test's own."""
    llm.script.clear()
    llm.bodies.clear()
    llm.default = Answer("OK")
    customer = f"u-{uuid4().hex}"

    def say(messages, **options):
        create = client.chat.completions.create
        return create(model="any", messages=messages, **{"user": customer, **options})

    def records():
        return service.get(f"/v1/customers/{customer}/conversations")["conversations"]

    return SimpleNamespace(
        service=service, client=client, llm=llm, customer=customer, say=say, records=records
    )


@pytest.fixture(scope="package")
def solo_service(tmp_path_factory):
    yield from serving(tmp_path_factory.mktemp("solo"))


@pytest.fixture(scope="package")
def team_service(tmp_path_factory):
    yield from serving(tmp_path_factory.mktemp("team"), team_file=TEAM_FILE)


@pytest.fixture
def solo(solo_service):
    return fresh(*solo_service)


@pytest.fixture
def team(team_service):
    return fresh(*team_service)
