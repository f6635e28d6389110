"""A small sound file in each format that `helix ingest` reads."""

NOON = "2025-03-14T12:00:00Z"
SAID = "We decided to use pnpm in this repository because it is faster."

# By file name, the objects in it.
OBJECTS = {
    "memories.jsonl": [
        {"content": SAID, "type": "decision", "scope": "project:shop", "source": "wiki", "said_at": NOON},
        {"content": "We used npm", "status": "superseded", "attributes": {"team": "web", "steps": ["one"]}},
    ],
    "transcript.jsonl": [
        {
            "type": "user",
            "sessionId": "s",
            "cwd": "nowhere/src/shop",
            "timestamp": NOON,
            "message": {"role": "user", "content": [{"type": "text", "text": SAID}]},
        }
    ],
    "rollout.jsonl": [
        {"timestamp": NOON, "type": "session_meta", "payload": {"cwd": "nowhere/src/shop", "source": {}}},
        {"timestamp": NOON, "type": "event_msg", "payload": {"type": "user_message", "message": SAID}},
    ],
    "chatgpt.json": [
        {
            "title": "Tools",
            "current_node": "a",
            "mapping": {
                "a": {
                    "parent": None,
                    "message": {"author": {"role": "user"}, "create_time": 1741953600, "content": {"parts": [SAID]}},
                }
            },
        }
    ],
    "claude.json": [
        {"created_at": NOON, "chat_messages": [{"sender": "human", "text": SAID}]},
        {"conversations_memory": "## Work\nShips on Fridays.", "project_memories": {"a": "Uses Go."}},
    ],
    "graph.jsonl": [
        {"type": "entity", "name": "shop", "entityType": "service", "observations": [SAID], "createdAt": NOON},
        {"type": "entity", "name": "redis", "entityType": "store", "observations": []},
        {"type": "relation", "from": "shop", "to": "redis", "relationType": "dependsOn"},
    ],
    "mem0.json": [{"id": "1", "memory": SAID, "created_at": NOON}],
}

DOCUMENTS = {
    "AGENTS.md": "---\nglobs: ['*.ts']\ntitle: Rules\n---\n# Tests\n\nRun **these**:\n\n1. Run `make`\n2. Check it\n\n"
    "- Never sleep\n  - Why: slow\n\n| Service | Port |\n|---|---|\n| api | 80 |\n\n```sh\nmake\n```\n",
    "0002-use-pnpm.md": "---\nstatus: accepted\n---\n# 2. Use pnpm\n\nDate: 14 March 2025\n\n"
    "Supersedes [1](0001-use-npm.md)\n\n## Context\n\nSlow installs.\n\n## Decision\n\nUse pnpm.\n",
    "feedback.md": "---\nname: tabs\ntype: feedback\nmodified: 2025-03-14\nmetadata: {a: b}\n---\nPrefers tabs.\n",
    "shop.md": "---\ntitle: Shop\ntype: note\npermalink: shop\ncreated: 2025-03-14\n---\n"
    "- [decision] Uses [[Redis]]\n- depends_on [[Redis]]\n\nIt sells things.\n",
    "pyproject.toml": '[project]\nrequires-python = ">=3.11"\ndependencies = ["django>=5"]\n',
    "package.json": '{"dependencies": {"react": "19"}, "engines": {"node": "22"}, "scripts": {"test": "x"}}',
    "composer.json": '{"require": {"php": "8", "a/b": "1"}}',
    "Cargo.toml": '[package]\nrust-version = "1.80"\n[dependencies]\nserde = "1"\n',
    "requirements.txt": "django>=5\nnumpy\n",
    "go.mod": "go 1.22\nrequire (\n\texample.com/a v1.0.0\n)\n",
    "Gemfile": "ruby '3.3'\ngem 'rails'\n",
    "pom.xml": '<?xml version="1.0" encoding="UTF-8"?>\n<project><dependencies><dependency>'
    "<artifactId>junit</artifactId></dependency></dependencies></project>",
    "build.gradle": "implementation 'org.a:b:1'\n",
}
