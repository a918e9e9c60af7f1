import pytest

from tests.support.admin import admin_client


class Admin:
    """Calls routes under /v1/admin, and checks the status of each answer."""

    def __init__(self, store):
        self.store = store
        self.http = admin_client(store)

    def call(self, method, path, status=200, **request):
        answer = self.http.request(method, f"/v1/admin/{path}", **request)
        assert answer.status_code == status, answer.text
        return answer.json()

    def get(self, path, status=200, /, **params):
        return self.call("GET", path, status, params=params)

    def post(self, path, status=200, **body):
        return self.call("POST", path, status, json=body or None)

    def write(self, texts, **more):
        return self.post("resolutions", 201, problem=texts[0], solution=texts[1], **more)

    def learn(self, ticket, **how):
        return self.get(f"resolutions/{self.store.learn(ticket, **how)['resolution']['id']}")

    def ids(self, **params):
        return [entry["id"] for entry in self.get("resolutions", **params)["resolutions"]]

    def served(self, message):
        answer = self.http.post("/v1/context", json={"customer_id": "new", "message": message})
        return [entry["id"] for entry in answer.json()["resolutions"]]


@pytest.fixture
def admin(store):
    return Admin(store)


@pytest.fixture
def any_admin(any_store):
    return Admin(any_store)
