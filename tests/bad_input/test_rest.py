"""Every REST route of a real daemon answers any request, or refuses it with a cause and a fix."""

import json
import re
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import quote, urlencode

import pytest
import schemathesis
from hypothesis import given
from hypothesis import strategies as st
from schemathesis.core import NotSet

from mcp_bridge.tools.catalog import TOOLS
from tests.support import hostile
from tests.support.daemon import eventually
from tests.support.store import Store

pytestmark = pytest.mark.timeout(300 * hostile.DEPTH)

PLACES = ("path", "project", "location")
# These would send text to a server, or fetch a model. `test_tools.py` gives them bad values without a daemon.
LEADS_OUT = re.compile(r"endpoint|\w+_url|llm_providers|embedding_model|judge_model")
STOP = "/api/v1/daemon/stop"


class Target:
    """A daemon whose home folder, and every path that a request names, lie in one scratch folder."""

    def __init__(self, folder, new_helix):
        self.files = folder / "files"
        for made in (self.files / "shared", folder / "user"):
            made.mkdir(parents=True)
        user = str(folder / "user")
        environment = {"HOME": user, "USERPROFILE": user, "HF_HUB_OFFLINE": "1", "HELIX_JUDGE_MODEL": "false"}
        self.helix = new_helix(**environment).start()
        self.line = HTTPConnection("127.0.0.1", self.helix.home.announcement().port, timeout=60)
        self.faults, self.answered = [], set()
        self.schema = self.send("GET", "/api/v1/openapi.json")
        self.known = {}
        self.stock()

    def stock(self):
        """Values that get a request past its first check, by the name of the field that takes them."""
        api = self.helix.api
        notes = [{"content": f"We deploy {name} on Fridays", "scope": "project:shop"} for name in ("api", "web")]
        one, other = (api("POST", "/memories", note)["memory"]["id"] for note in notes)
        (self.files / "notes.md").write_text("- We use pnpm\n")
        key = api("GET", "/keys")["own"]["key"]
        self.known = {
            **dict.fromkeys(("memory_id", "from_id", "older", "node", "id"), one),
            **dict.fromkeys(("to_id", "newer"), other),
            **dict.fromkeys(("scope", "default_scope"), "project:shop"),
            "scopes": ["project:shop"],
            "into": "project:blog",
            "ids": [one],
            "key": key,
            "recipients": [key],
            "agent": "cursor",
            "path": "notes.md",
            "location": "shared",
            "file": api("POST", "/strands/files")["file"],
        }

    def confined(self, body):
        if not isinstance(body, dict):
            return body
        kept = {name: value for name, value in body.items() if not LEADS_OUT.fullmatch(name)}
        for name in PLACES:
            if isinstance(value := kept.get(name), str) and value:
                kept[name] = f"{self.files}/" + re.sub(r"[/\\:]|\.\.", "_", value)
        return kept | ({"new": ""} if "new" in kept else {})  # The store must open again without a passphrase.

    def request(self, method, template, path, query, body):
        """The only way in for generated values, so none escapes `confined`."""
        spelled = {name: quote(str(value), safe="", errors="surrogatepass") for name, value in path.items()}
        if template.endswith("/doctor"):
            query = {**query, "agents": "false"}  # It would start a program for each connected agent.
        search = urlencode(query, doseq=True, errors="surrogatepass")
        url = template.format(**{name: value.replace("%2F", "_") or "_" for name, value in spelled.items()})
        data = body if body is None else json.dumps(self.confined(body), default=repr)
        reply = self.send(method, f"{url}?{search}", data, route=f"{method} {template}")
        if isinstance(reply, dict) and {"state", "fraction"} <= reply.keys():
            task = eventually(
                lambda: (now := self.helix.api("GET", f"/tasks/{reply['id']}"))["state"] != "running" and now
            )
            if task["error"]:
                self.judge(task["error"], f"{method} {url} {data}")

    def send(self, method, url, data=None, route=""):
        self.line.request(method, url, data, {"Authorization": f"Bearer {self.helix.home.announcement().secret}"})
        response = self.line.getresponse()
        content, is_json = response.read(), "json" in response.getheader("Content-Type", "")
        reply = json.loads(content) if is_json and content else None
        if response.status < 400:
            self.answered.add(route)
        else:
            self.judge(reply["error"] if reply else {"code": "error"}, f"{response.status} {method} {url[:200]} {data}")
        return reply

    def judge(self, problem, request):
        if problem["code"] == "error" or not (problem["message"] and problem["hint"]):
            self.faults.append(f"{problem}: {request[:400]}")

    def require_sound(self):
        assert not self.faults, "\n".join(self.faults)
        self.helix.wait()
        assert self.helix.api("GET", "/insights")["failures"] == []
        assert self.helix.api("GET", "/history/verify") == {"first_broken_version": None}
        self.line.request("POST", STOP, headers={"Authorization": f"Bearer {self.helix.home.announcement().secret}"})
        self.helix.stop()
        with closing(Store(self.helix.home).open()):
            assert hostile.misfits() == set()


@pytest.fixture
def target(tmp_path, new_helix):
    made = Target(tmp_path, new_helix)
    yield made
    made.line.close()


def test_generated_requests_are_answered_or_refused_clearly(target):
    schema = schemathesis.openapi.from_dict(target.schema)
    operations = [each.ok() for each in schema.get_all_operations() if each.ok().path != STOP]
    for operation in operations:
        modes = [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]
        has_input = bool(operation.body or operation.query or operation.path_parameters)

        @hostile.fuzzing(3)
        @given(st.one_of(modes) if has_input else modes[0], st.randoms(use_true_random=True))
        def send(case, chance):
            def known(part):
                if not isinstance(part, dict):
                    return part
                return {name: target.known.get(name, it) if chance.random() < 0.6 else it for name, it in part.items()}

            body = None if isinstance(case.body, NotSet) else known(case.body)
            query = known(case.query) if isinstance(case.query, dict) else {}
            target.request(case.method.upper(), case.path, known(case.path_parameters or {}), query, body)

        send() if has_input else target.request(operation.method.upper(), operation.path, {}, {}, None)
        target.stock()
    assert len(target.answered) > len(operations) / 2
    target.require_sound()


def test_each_field_of_a_sound_request_may_hold_an_awkward_value(target):
    turn = 0
    for method, template, fields in routes(target):
        for place, name, kind in ((place, name, kind) for (place, name), (kind, _) in fields.items()):
            awkward = hostile.NUMBERS if kind in ("integer", "number") else hostile.TEXTS
            turn += 1
            if hostile.DEPTH == 1:  # One that no database takes, and one of the rest in turn.
                awkward = [10**400 if awkward is hostile.NUMBERS else "a\0\ud83d", awkward[turn % len(awkward)]]
            for value in awkward if kind != "boolean" else ():
                parts = {"path": {}, "query": {}, "body": {}}
                for (its_place, its_name), (its_kind, is_needed) in fields.items():
                    if is_needed or its_name in ("scopes", "recipients", "path"):
                        parts[its_place][its_name] = sound_value(target, its_name, its_kind, is_needed)
                parts[place][name] = [value] if kind == "array" else value
                target.request(method, template, parts["path"], parts["query"], parts["body"] or None)
        target.stock()
    target.require_sound()


def sound_value(target, name, kind, choice):
    if kind == "integer":
        return 1
    return target.known.get(name) or {"array": ["word"], "boolean": False}.get(
        kind, "word" if choice is True else choice
    )


def routes(target):
    """Each with its fields, as `(place, name): (type, needed)`. For a needed choice, `needed` is one that it allows."""

    def resolved(schema):
        schema = schema.get("anyOf", schema.get("allOf", [schema]))[0]
        return (
            resolved(target.schema["components"]["schemas"][schema["$ref"].split("/")[-1]])
            if "$ref" in schema
            else schema
        )

    def described(schema, is_needed):
        return resolved(schema).get("type"), is_needed and resolved(schema).get("enum", [True])[0]

    def members(schema):
        needed = schema.get("required", ())
        return {("body", name): described(each, name in needed) for name, each in schema.get("properties", {}).items()}

    for template, methods in target.schema["paths"].items():
        for method, operation in methods.items():
            fields = {
                (p["in"], p["name"]): described(p["schema"], p["required"]) for p in operation.get("parameters", ())
            }
            if body := operation.get("requestBody", {}).get("content", {}).get("application/json"):
                fields |= members(resolved(body["schema"]))
            yield method.upper(), template, fields
    for name, tool in TOOLS.items():
        yield "POST", f"/api/v1/tools/{name}", members(tool.input_schema())
    settings = target.helix.api("GET", "/settings")
    kinds = {each["name"]: "integer" if isinstance(each["default"], int) else "string" for each in settings}
    yield "PATCH", "/api/v1/settings", {("body", name): (kind, False) for name, kind in kinds.items()}
