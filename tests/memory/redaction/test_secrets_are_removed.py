"""Every secret here is made up, and put together at run time so that no scanner takes it for a real one."""

import json
import random
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.core.errors import InvalidInput
from memory.redaction import redact, redact_value

ALPHANUMERIC = string.ascii_letters + string.digits
HEX = "0123456789abcdef"
WORD = "tulip" + "42x"


def made_up(length, alphabet=ALPHANUMERIC, seed=0):
    return "".join(random.Random(f"{length} {seed}").choices(alphabet, k=length))


def armour(edge):
    return f"-----{edge} RSA " + "PRIVATE KEY-----"


KEYS = [
    ("anthropic-key", "sk-" + "ant-api03-" + made_up(80)),
    ("api-key", "sk-" + "proj-" + made_up(48)),
    ("api-key", "sk-" + made_up(20) + "." + made_up(12)),
    ("api-key", "sk-" + made_up(32, HEX)),
    ("stripe-key", "sk_" + "live_" + made_up(24)),
    ("github-token", "ghp" + "_" + made_up(36)),
    ("github-token", "ghp" + "_" + "a" * 36),
    ("github-token", "github_" + "pat_" + made_up(22) + "_" + made_up(59)),
    ("gitlab-token", "glpat" + "-" + made_up(20)),
    ("slack-token", "xox" + "b-1234567890-" + made_up(24)),
    ("aws-key", "AK" + "IA" + made_up(16, string.ascii_uppercase + "234567")),
    ("google-key", "AI" + "za" + made_up(35)),
    ("google-key", "AQ" + "." + made_up(50)),
    ("google-key", "ya29" + "." + made_up(60)),
    ("sendgrid-key", "SG" + "." + made_up(22) + "." + made_up(43)),
    ("registry-token", "hf" + "_" + made_up(34, string.ascii_letters)),
    ("registry-token", "npm" + "_" + made_up(36)),
    ("vault-token", "hvs" + "." + made_up(40)),
    ("bot-token", "123456789" + ":" + made_up(35)),
    ("jwt", ".".join(["ey" + "J" + made_up(17), "ey" + "J" + made_up(40), made_up(43)])),
    ("high-entropy", made_up(40)),
    ("high-entropy", made_up(14) + "/" + made_up(13) + "+" + made_up(11) + "=="),
    ("high-entropy", made_up(12) + "." + made_up(32)),
    ("high-entropy", made_up(40, string.ascii_lowercase + string.digits)),
]
PLACES = [
    "postgres://app:{}@db.test:5432/shop",
    "redis://:{}@cache.test",
    "app:{}@tcp(db.test:3306)/shop",
    "export X_TOKEN={}",
    "DB_PASSWORD={} ./run",
    "PGPASSWORD='{}' psql",
    "STRIPE_KEY={}x",
    'SECRET_KEY = "{}"',
    'password: str = "{}"',
    'os.environ["API_KEY"] = "{}"',
    '{{"clientSecret": "{}", "port": 1}}',
    '{{\\"password\\": \\"{}\\"}}',
    "db:\n  password: {}\n  port: 1",
    "password: |\n  {}",
    "- name: DB_PASSWORD\n  value: {}",
    "ENV API_TOKEN {}",
    "tool --password {} --verbose",
    "tool --api-key={}",
    "mysql -u root -p{} shop",
    "curl -u admin:{} https://api.test",
    "docker login -u ci -p {}",
    "Authorization: Bearer {}",
    "Authorization: Basic {}",
    "X-Api-Key: {}",
    "https://api.test/v1?access_token={}&page=2",
    "Server=db;User Id=sa;Password={};Encrypt=true",
    "CREATE USER app IDENTIFIED BY '{}';",
    "<password>{}</password>",
    "**Password:** {}",
    "the password is {}.",
    "The password for the staging box is `{}`",
    "I changed the password to {} yesterday",
    "log in as admin with password {}",
    "my api key is {}",
    "Das Passwort ist {}",
    "пароль: {}",
    "数据库密码是{}。",
]


@pytest.mark.parametrize(("kind", "key"), KEYS, ids=range(len(KEYS)))
@pytest.mark.parametrize("frame", ["Use {} for that.", "({})", "一行\\n{}。"])
def test_a_key_is_removed_whole_and_named(kind, key, frame):
    result = redact(frame.format(key))
    assert result.text == frame.format(f"[redacted:{kind}]")
    assert result.kinds == (kind,)


@pytest.mark.parametrize("place", PLACES)
def test_a_value_is_removed_where_secrets_go(place):
    result = redact(place.format(WORD))
    assert len(result.kinds) == 1
    assert result.text in (place.replace("}x", "}").format(f"[redacted:{kind}]") for kind in ("password", "secret"))
    assert redact(result.text).kinds == ()


@pytest.mark.parametrize("password", ["p@ss/w0rd", "a#b!c$d9", "swordfish", "123456", "Tr0ub4dor&3", "$up3r(S3cret"])
@pytest.mark.parametrize(
    "place", ["amqp://app:{}@mq.test/jobs", "DB_PASSWORD={}", "password: {}", "The password is {}."]
)
def test_awkward_passwords_are_removed_whole(place, password):
    assert redact(place.format(password)).text == place.format("[redacted:password]")


def test_a_hex_value_is_a_secret_under_a_secret_name():
    for place in ("signing_key: {}", "token {}", "the key is {}", "https://{}@errors.test/4"):
        assert made_up(32, HEX) not in redact(place.format(made_up(32, HEX))).text


def test_a_named_secret_is_removed_even_when_it_reads_like_words():
    assert redact("api_key: " + "tulip" * 3).text == "api_key: [redacted:secret]"
    assert redact("with secret " + "Tulip/Garden7" * 3).text == "with secret [redacted:secret]"


def test_a_webhook_keeps_only_its_host():
    host = "https://hooks." + "slack.com/services/"
    assert redact(f"{host}T01/B02/{made_up(24)}").text == f"{host}[redacted:webhook]"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\\n", " ", "\n    "])
@pytest.mark.parametrize("ending", [[armour("END")], []])
def test_a_pem_block_is_removed_however_it_was_pasted(newline, ending):
    block = newline.join([armour("BEGIN"), made_up(64), made_up(64, seed=1), made_up(6) + "==", *ending])
    assert redact(f"Key:\n{block}\nIt signs builds.").text == "Key:\n[redacted:pem]\nIt signs builds."


def test_each_secret_is_counted_once():
    assert redact(f"A_TOKEN={KEYS[5][1]} and password={WORD}").kinds == ("github-token", "password")


def test_nearly_all_generated_values_are_caught_without_any_context():
    for alphabet in (ALPHANUMERIC, ALPHANUMERIC + "+/", ALPHANUMERIC + "-_"):
        values = [made_up(32, alphabet, seed) for seed in range(300)]
        assert sum(redact(value).text == "[redacted:high-entropy]" for value in values) >= 291


def test_data_keeps_its_shape_and_loses_its_secrets():
    data = {
        "steps": ["build", f"export X_TOKEN={WORD}"],
        "db": {"password": "swordfish", "port": 5432, "pin": None},
        "passwords": [123456, True],
        "env": [{"name": "API_TOKEN", "value": WORD}, {"name": "MODE", "value": "fast"}],
        "auth": {"type": "basic", "user": "deployer"},
        "token": "${TOKEN}",
        "max_tokens": 100000,
    }
    before = json.dumps(data)
    assert redact_value(data) == {
        **data,
        "steps": ["build", "export X_TOKEN=[redacted:secret]"],
        "db": {"password": "[redacted:password]", "port": 5432, "pin": None},
        "passwords": ["[redacted:password]", True],
        "env": [{"name": "API_TOKEN", "value": "[redacted:secret]"}, {"name": "MODE", "value": "fast"}],
    }
    assert json.dumps(data) == before


def test_secret_keys_are_removed_without_losing_their_entries():
    result = redact_value({made_up(40): "first", made_up(41): "second"})
    assert result == {"[redacted:high-entropy]": "first", "[redacted:high-entropy] (2)": "second"}
    assert redact_value(result) == result


def test_endlessly_nested_data_is_refused_by_name():
    with pytest.raises(InvalidInput, match="nested more than 64 levels"):
        redact_value(json.loads("[" * 200 + "]" * 200))


FRAGMENTS = [*(place.format(WORD) for place in PLACES), *(key for _, key in KEYS), armour("BEGIN"), armour("END")]
GLUE = ["password", "token", " is ", "[redacted:secret]", "://", *" \n=:@\"'.-[]"]


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(FRAGMENTS) | st.sampled_from(GLUE) | st.text(max_size=3), max_size=8).map("".join))
def test_redacting_twice_changes_nothing(text):
    once = redact(text).text
    assert redact(once).kinds == ()


@pytest.mark.parametrize("unit", ["a", "token=", "eyJ-", "://a:", "password is ", 'key="', "curl ", armour("BEGIN")])
def test_a_secret_is_found_after_a_slice_of_repeated_openings(unit):
    assert WORD not in redact(unit * (256 * 1024 // len(unit)) + f"\n\nexport X_TOKEN={WORD}").text
