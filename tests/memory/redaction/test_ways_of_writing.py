import pytest

from benchmarks.redaction import is_altered, is_caught, lines
from memory.redaction import redact
from tests.bad_input.test_linear_time import is_superlinear

PASSWORD = "Zt4mWq8rKd"


def test_every_practice_secret_is_removed():
    assert [line for line in lines("given.txt", blind=False) if not is_caught(line)] == []


def test_no_practice_sentence_about_secrets_is_altered():
    assert [line for line in lines("talked_about.txt", blind=False) if is_altered(line)] == []


def test_what_is_left_needs_no_more_redaction():
    once = [redact(line.replace("§", PASSWORD)).text for line in lines("given.txt", blind=False)]
    assert [text for text in once if redact(text).kinds] == []


@pytest.mark.parametrize(
    "place",
    [
        "the admin login on the demo box is root / {}",
        "The password for the grafana user on the staging cluster is {}",
        "Password (staging): {}",
        "os.getenv('SMTP_PASSWORD', '{}')",
        "HTTPBasicAuth('svc', '{}')",
        '<add key="DbPassword" value="{}" />',
        "| admin | password | {} |",
        "| User | Password |\r\n|---|---|\r\n| admin | {} |\r\n",
    ],
)
def test_only_the_password_goes(place):
    assert redact(place.format(PASSWORD)).text == place.format("[redacted:password]")


@pytest.mark.parametrize(
    "text",
    [
        'fields = ("username", "password1", "password2")',
        'keyring.get_password("service1", user)',
        "docker run --name mongo -p 27017:27017 mongo",
        "[a81kd02mz7qp · fact] The password is rotated monthly",
        # A project's name or a repository's identity that counted as a secret would lose its scope.
        "login-portal2024",
        "admin/portal2024",
        "auth/Zt4mWq8r",
        "code.test/account/Web2024",
        "/home/me/My Login/admin/Web2024",
    ],
)
def test_names_near_a_telling_word_stay(text):
    assert redact(text).text == text


@pytest.mark.parametrize("prefix", ["pul-", "sgp_", "xkeysib-", "shippo_live_", "pscale_pw_", "sk_prod_"])
def test_a_hexadecimal_key_is_known_by_its_prefix(prefix):
    assert redact(f"see {prefix}{'0a1b2c3d4e' * 4}").text in (
        "see [redacted:service-token]",
        "see [redacted:stripe-key]",
    )


def test_time_grows_in_step_with_a_text_full_of_telling_words():
    pieces = ["set password for aB3dE5 ", "login(", "pw,", "|pw", "pw\t", "<pw>", 'pw", "', "PIN (", "zip ", "echo a "]
    pieces += ["net use ", "pw: a", "(pw) values (", "admin/aB3dE5", "pw\n"]
    assert [piece for piece in pieces if is_superlinear(redact, "", piece)] == []


@pytest.mark.parametrize("place", ["use {} as the password", "{} is the root password", "requirepass {}"])
def test_a_passphrase_of_words_and_a_number_goes_where_a_password_is_meant(place):
    assert redact(place.format("tulip-river-42")).text == place.format("[redacted:password]")
    assert redact("Deploy from release-train-42").kinds == redact("").kinds
