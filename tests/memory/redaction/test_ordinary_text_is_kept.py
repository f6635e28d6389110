import base64
import hashlib
import json
from pathlib import Path

import pytest

from memory.redaction import Redacted, redact

DIGEST = hashlib.sha256(b"example")
BASE64_DIGEST = base64.b64encode(DIGEST.digest()).decode()
EVALS = Path(__file__).parents[3] / "benchmarks" / "evals"

ORDINARY = [
    "",
    f"Fixed in {DIGEST.hexdigest()[:40]}, see {DIGEST.hexdigest()[:7]}.",
    f"image@sha256:{DIGEST.hexdigest()}",
    f'"integrity": "sha256-{BASE64_DIGEST}"',
    f"example.test/mod v1.2.0 h1:{BASE64_DIGEST}",
    f"cache_key: {DIGEST.hexdigest()}",
    "Tenant 3f2b8c1e-9d4a-4e7b-a1c5-0b6d2e8f7a93 and 01HV5Z3K8QJ7M2X9T4B6N1C0RD",
    "key: 3f2b8c1e-9d4a-4e7b-a1c5-0b6d2e8f7a93",
    "src/main/java/com/acme/OAuth2ClientV2/S3UploadHandlerImpl.java",
    "AbstractSingletonProxyFactoryBean and getHttp2ConnectionByIpAddressOrNil",
    "XMLHttpRequestEventTarget, kCGImageAlphaPremultipliedLast, Base64UrlSafeUtf8Encoder",
    "test_refund_is_rejected_after_30_days_v2 in 20240105123000_AddUserIdToOrders",
    "pod checkout-api-7d9f8b6c5d-x2k4p on x86_64-unknown-linux-gnu",
    "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256 and Qwen2.5-Coder-7B-Instruct-Q4_K_M",
    "sk-learn-compatible-estimators and task-1234567890abcdef",
    "the key is read from APP_TOKEN",
    "The password is stored in 1Password. The token is valid for 3600s.",
    "The password is required. My password is wrong, and the secret is out.",
    "Password: must be at least 12 characters",
    "The API key is `STRIPE_KEY`, and the password is in the vault.",
    "Passwords are hashed with bcrypt; the password reset link lasts 24h.",
    "Auth: OAuth2 with PKCE. Token: short-lived. Secret: none.",
    "Send a Bearer token, using Bearer authentication.",
    "TOKEN=${TOKEN} API_KEY=$API_KEY SECRET=$(cat file) PASSWORD=%PASSWORD%",
    "api_key: <your-key>",
    "OPENAI_API_KEY=sk-... GH_TOKEN=your_token_here PASSWORD=********",
    "token: ${{ secrets.GITHUB_TOKEN }}",
    'password = os.environ["DB_PASSWORD"]',
    "const token = process.env.TOKEN;",
    "token = get_token(user)",
    'token = kwargs["token"]; headers["Authorization"] = f"Bearer {token}"',
    "https://docs.test/document/d/1qZx8Kp0vT3mWb7YcR2nLd5HsJ9fGe4UaXo6/edit",
    "connect(password=password, api_key=settings.API_KEY, token=None)",
    "def login(password: str, token: Optional[str] = None, secret: SecretStr): ...",
    "max_tokens=4096 token_ttl=3600 PASSWORD_MIN_LENGTH=12 PASSWORD_FILE=/run/secrets/db",
    "PWD=/home/dev/app and private_key: ~/.ssh/id_ed25519",
    "postgres://app:${DB_PASSWORD}@db/shop and postgres://user:<password>@host",
    "http://localhost:3000/@scope/pkg and ssh://git@host.test:22/repo and git@host.test:a/b.git",
    "docker login --password-stdin; pass --token to override; mysql -p shop",
    "credentials: 'include'",
    f"Key files start with -----BEGIN {'PRIVATE'} KEY----- and end with -----END {'PRIVATE'} KEY-----.",
    "Das Passwort ist abgelaufen. Donaudampfschifffahrtsgesellschaftskapitän",
    "La contraseña es obligatoria. Пароль: хранится в хранилище. 密码是必填项。パスワードは必須です。",
]


@pytest.mark.parametrize("text", ORDINARY)
def test_text_without_a_secret_stays_as_written(text):
    assert redact(text) == Redacted(text, ())


def test_a_developers_ordinary_memories_stay_as_written():
    lines = (EVALS / "recall_memories.jsonl").read_text(encoding="utf-8").splitlines()
    assert lines
    assert [line for line in lines if redact(json.loads(line)["text"]).kinds] == []
