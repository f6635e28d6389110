import pytest

from memory.extraction import infer_type, is_about_user


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("My name is Ada and I work in Oslo.", "identity"),
        ("I’m a senior backend engineer.", "identity"),
        ("I prefer tabs.", "preference"),
        ("This repo is a Django app.", "project"),
        ("We picked Postgres for billing because invoices need ACID transactions", "decision"),
        ("All API errors use RFC-7807 problem+json", "convention"),
        ("Всегда запускай линтер", "convention"),
        ("Retry like this:\n```python\nretry()\n```", "snippet"),
        ("To release, bump the version and push the tag.", "procedure"),
        ("Marta owns the billing service.", "entity"),
        ("On 12 March the checkout was down for two hours.", "episode"),
        ("Timeout is 30s", "fact"),
        ('The sign-up test types "My name is Ada" into the form.', "fact"),
        ("The empty state reads “We decided to hide this”.", "fact"),
        ('"I prefer tabs."', "preference"),
        ("Results are sorted by score, then by date.", "fact"),
        ("The job merges what is new, then sends what is ours.", "fact"),
        ("Pins are placed first and get half. The sections then take turns.", "fact"),
        ("First stop the worker. Then the queue can be drained.", "procedure"),
        ("Stop the worker, then drain the queue.", "procedure"),
        ("", "fact"),
    ],
)
def test_a_statement_gets_its_type(text, expected):
    assert infer_type(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "The deploy failed.",
        "Backups are deployed on Monday.",
        "The contract ends in March.",
        "Last week we moved billing to MySQL.",
        "After the outage last month the timeout is now 90s.",
    ],
)
def test_only_a_dated_past_event_is_an_episode(text):
    assert infer_type(text) != "episode"


@pytest.mark.parametrize(
    "text",
    [
        "My name is Ada.",
        "My timezone is UTC+2.",
        "I'm a data engineer.",
        "I prefer short answers.",
        "The user prefers tabs.",
        "I use ruff in all my projects.",
        "Ich heiße Jonas.",
        "I prefer tabs",
        "I prefer pytest for testing.",
        "I always use type hints.",
        "I use Helix as my editor.",
        "My laptop runs Arch.",
        "I'm on a Mac.",
        "Ask me before installing anything.",
    ],
)
def test_a_statement_about_the_person_is_about_the_user(text):
    assert is_about_user(text)


@pytest.mark.parametrize(
    "text",
    [
        "We prefer tabs.",
        "I prefer tabs in this repo.",
        "I prefer Postgres for billing.",
        "I'd like the export to run nightly.",
        "I moved billing to MySQL.",
        "I'm the maintainer of the billing service.",
        "The user table has a name column.",
        "The user is a foreign key on orders.",
        "The user's timezone is stored in the profile table.",
        "The bot must reply in JSON.",
        "Always run the linter.",
        "I always restart the worker after a deploy.",
        "I use Redis for sessions.",
        "My branch is behind.",
        'The sign-up test types "My name is Ada" into the form.',
        "The survey's first choice is “I prefer email”.",
    ],
)
def test_a_statement_that_may_be_about_one_project_is_not(text):
    assert not is_about_user(text)


def test_a_given_type_says_whom_a_statement_is_about_unless_it_names_the_work():
    assert is_about_user("Tabs, never spaces.", "preference")
    assert not is_about_user("Tabs in this repo, never spaces.", "preference")
    assert not is_about_user("Tabs, never spaces.", "convention")
