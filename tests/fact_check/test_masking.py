"""What the masks hide, and what they leave readable."""

import pytest

from plan_gates.core.source import Source
from plan_gates.fact_check.masking import masked
from plan_gates.fact_check.secret_files import has_a_secret_name

# Each sample has an invented secret in place of FAKE.
SECRETS = [
    ("a.py", 'SECRET_KEY = "FAKE"'),
    ("a.py", "api_key: str | None = 'FAKE'"),
    ("a.py", 'SECRET_KEY = (\n    "first half"\n    "FAKE"\n)'),
    ("a.py", 'SECRET = """\nFAKE\n"""'),
    ("a.py", 'token = os.environ.get("TOKEN", "FAKE")'),
    ("a.py", 'connect(os.getenv("DB_PASSWORD", "FAKE"))'),
    ("a.py", 'connect(user="app", password=b"FAKE")'),
    ("a.py", 'app.config["JWT_SECRET"] = "FAKE"'),
    ("a.py", 'API_KEYS = ["other", "FAKE"]'),
    ("a.py", 'if password == "FAKE":'),
    ("a.py", 'dsn = "host=db user=app password=FAKE"'),
    ("a.py", 'get(url, auth=("app", "FAKE"))'),
    ("a.py", "# the old password: FAKE"),
    ("a.py", 'body = "{\\"password\\": \\"FAKE\\"}"'),
    ("a.ts", "const apiKey = process.env.API_KEY ?? 'FAKE';"),
    ("a.ts", "const clientSecret =\n  `FAKE`;"),
    ("a.ts", "headers: { Authorization: 'Bearer FAKE' }"),
    ("a.ts", "headers.set('X-Api-Key', 'FAKE')"),
    ("a.ts", "fetch('https://example.com/v1?access_token=FAKE&page=2')"),
    ("a.go", 'signingKey := []byte("FAKE")'),
    ("a.go", 'var password string = "FAKE"'),
    ("a.go", 'sql.Open("mysql", "app:FAKE@tcp(db:3306)/shop")'),
    ("a.rs", 'const TOKEN: &\'static str = "FAKE";'),
    ("A.java", 'source.setPassword("FAKE");'),
    ("a.c", '#define WIFI_PASS "FAKE"'),
    ("a.php", "define('DB_PASSWORD', 'FAKE');"),
    ("a.rb", "{ :password => 'FAKE' }"),
    ("a.json", '{"db": {"pwd": "FAKE"}}'),
    ("a.json", '{"name": "DB_PASSWORD", "value": "FAKE"}'),
    ("a.json", '{"Main": "Server=db;User Id=app;Password=FAKE;"}'),
    ("a.yml", "password: two words FAKE # a remark"),
    ("a.yml", "- name: DB_PASSWORD\n  value: FAKE"),
    ("a.yml", "token: >-\n  FAKE\nnext: 1"),
    ("a.yml", "api_keys:\n  - FAKE"),
    ("a.yml", "- PGPASSWORD=${PGPASSWORD:-FAKE}"),
    ("a.yml", "command: redis-server --requirepass FAKE"),
    ("a.yml", 'args: ["--token", "FAKE"]'),
    ("a.yml", "kind: Secret\nstringData:\n  db: FAKE"),
    ("a.yml", "password: (FAKE"),
    ("a.yml", "dsn: app:FAKE@db:5432/shop"),
    ("a.go", 'request.SetBasicAuth("app", "FAKE")'),
    ("a.py", 'user, password = "app", "FAKE"'),
    ("a.plist", "<key>API_KEY</key>\n<string>FAKE</string>"),
    ("a.toml", "access-key = 'FAKE'"),
    ("a.properties", "spring.datasource.password=FAKE"),
    ("a.ini", "smtp_pass = FAKE"),
    ("a.conf", "requirepass FAKE"),
    ("a.xml", "<password>FAKE</password>"),
    ("a.config", '<add key="ApiKey" value="FAKE" />'),
    ("a.tf", 'variable "db_password" {\n  type = string\n  default = "FAKE"\n}'),
    ("a.sql", "CREATE USER app WITH PASSWORD 'FAKE';"),
    ("a.sql", "CREATE USER app IDENTIFIED BY 'FAKE';"),
    ("Dockerfile", "ENV NPM_TOKEN FAKE"),
    ("Makefile", "DEPLOY_TOKEN ?= FAKE"),
    ("a.sh", "curl -u app:FAKE https://example.com"),
    ("a.sh", "mysql -u app -pFAKE shop"),
    ("a.sh", 'curl -H "Authorization: token FAKE" https://example.com'),
    ("a.txt", "amqp://app:a/b@FAKE@queue/shop"),
    ("a.txt", "https://FAKE@example.com/shop.git"),
    ("a.txt", "https://hooks.slack.com/services/T0/B0/FAKE"),
    ("a.md", "Log in with the password `FAKE`."),
    ("a.md", "The password is `FAKE`."),
    ("a.md", "- **Password:** FAKE"),
    ("a.md", "| `DB_PASSWORD` | FAKE |"),
    ("a.md", "Set `API_TOKEN=FAKE` first."),
    ("a.md", "```sh\nexport API_TOKEN=FAKE\n```"),
    ("a.py", 'DATA = "/home/FAKE/data"'),
    ("a.py", 'DATA = "C:\\\\Users\\\\FAKE\\\\data"'),
    ("a.csv", "name,password\nann,FAKE"),
    ("a.csv", 'Staff\n\nname;"Password (test)"\n"Lee; Ann";"two\nFAKE"'),
    ("a.tsv", "name\tAPI key\nann\tFAKE"),
    ("a.md", "| User | **Password** |\n|---|---|\n| a \\| b | `two FAKE` |"),
    ("a.md", "User | Token\n--- | ---\nann | FAKE"),
    ("a.feature", "Examples:\n  | user | password |\n  |      | FAKE |"),
    ("a.sql", "INSERT INTO users (name, made, password)\nVALUES ('a', now(), 'x'),\n  ('O''Lee', now(), 'FAKE');"),
    ("a.sql", "COPY users (id, password) FROM stdin;\n1\tFAKE\n\\."),
    ("a.yml", 'password: "two FAKE'),
    ("a.py", "password = 'FAKE"),
    ("a.sql", "CREATE USER app PASSWORD 'FAKE"),
    ("a.md", 'password: "two FAKE'),
    ("a.md", "The password is “two FAKE”."),
    ("a.md", "Password: **two FAKE**"),
    ("a.md", "| password | `two FAKE` |"),
    ("a.py", 'dsn = "password=\\"two FAKE\\""'),
    ("a.sh", 'mysql -p"two FAKE" shop'),
    ("a.sh", "sshpass -p 'two FAKE' ssh db"),
    ("a.sh", 'curl -u "app:two FAKE" example.com'),
    ("a.yml", "my-app.passwords:\n- FAKE"),
    ("a.yml", "api_keys:\n  # the first\n\n  - FAKE"),
    ("a.yml", "passwords:\n  ann: FAKE"),
    ("a.yml", "password: # changed each month\n  FAKE"),
    ("a.yml", "token: !vault |\n  FAKE"),
    ("a.yml", "password: !FAKE"),
    ("a.md", "Passwords:\n\n- FAKE"),
    ("a.ps1", '$p = ConvertTo-SecureString "FAKE" -AsPlainText -Force'),
    ("a.ps1", "Connect-Db -User app -Password FAKE"),
    ("a.js", "cy.get('#password').type('FAKE')"),
    ("a.ts", "await page.fill('input[name=password]', 'FAKE')"),
    ("a.xml", '<string name="maps_api_key" translatable="false">FAKE</string>'),
    ("a.xml", "<password><![CDATA[FAKE]]></password>"),
    ("a.html", '<input type="password" id="x" value="FAKE">'),
    ("a.config", '[{db, [{password, "FAKE"}]}].'),
    ("a.conf", "proxy_set_header X-Api-Key FAKE;"),
    ("a.cfg", "  stats auth admin:FAKE"),
    ("a.cfg", "username admin password 0 FAKE"),
    ("a.sh", 'echo "app:FAKE" | chpasswd'),
    ("a.sh", "echo FAKE | docker login -u app --password-stdin"),
    ("a.sh", "aws configure set aws_secret_access_key FAKE"),
    ("a.rst", "The admin password is FAKE."),
    ("a.json", '{"value": "FAKE", "key": "password"}'),
    ("a.json", '{"password"\n : "FAKE"}'),
    ("CMakeLists.txt", "set(API_TOKEN FAKE)"),
    ("a.tf", "password = <<END\nFAKE\nEND"),
    ("a.rb", "password = %q(FAKE)"),
    ("a.cs", 'new NetworkCredential("app", "FAKE");'),
    ("a.py", 'smtp.login("app", "FAKE")'),
    ("a.ldif", "userPassword:: FAKE"),
    ("a.toml", "[passwords]\nann = 'FAKE'"),
    ("a.md", "Password:\n\n```\nFAKE\n```"),
    ("a.md", "The password for admin is `FAKE`."),
    ("a.md", "The password is FAKE7."),
    ("a.md", "Password (staging): FAKE"),
    ("a.robot", "${PASSWORD}    FAKE"),
    ("a.sh", "htpasswd -b users ann FAKE"),
    ("a.sh", "sqlcmd -S db -U sa -P FAKE"),
    ("a.sh", "kubectl create secret generic db --from-literal=db=FAKE"),
    ("a.sh", "ldapsearch -D cn=a -w FAKE"),
    ("a.php", "mysqli_connect('db', 'root', 'FAKE');"),
    ("A.java", 'DriverManager.getConnection(url, "sa", "FAKE");'),
    ("a.html", "<tr><td>Password</td><td>FAKE</td></tr>"),
    ("a.md", "Login: admin / FAKE"),
    ("a.feature", 'When I fill in "Password" with "FAKE"'),
    ("a.js", 'jwt.sign({ id, role }, "FAKE")'),
    ("a.py", 'password = "first \\\nFAKE"'),
]
ORDINARY = [
    ("a.py", "password = read_password(prompt)"),
    ("a.py", 'token = request.headers["X-Token"]'),
    ("a.py", 'key = os.environ.get("API_KEY")'),
    ("a.py", 'def login(user: str, password: str, mode="fast") -> Token:'),
    ("a.py", 'ask(max_tokens=4096, key=len, model="small")'),
    ("a.py", 'token_type = "access"\nauthor = "Ann"\nkeyboard = "us"'),
    ("a.py", 'fields = ["key", "value", "token", "owner"]'),
    ("a.py", 'if not token:\n    raise ValueError("It is empty.")'),
    ("a.py", 'class Token:\n    """One word of the input."""'),
    ("a.py", 'if key in seen:\n    print("twice")'),
    ("a.go", 'if tokens != 500 {\n\tt.Fatal("wrong count")\n}'),
    ("a.tsx", '<Row key={item.id} className="wide" />'),
    ("a.ts", "const getToken = async () => { return fetch('/login') }"),
    ("a.ts", "import x from 'http://localhost:3000/@vite/client'"),
    ("a.go", "func TestLoadOrderV2ReturnsHTTP404WhenMissing(t *testing.T) {"),
    ("a.yml", "token: ${{ secrets.TOKEN }}\npassword:\n  type: string"),
    ("a.sh", 'cd "$HOME" && git checkout ' + "1a2b3" * 8),
    ("a.md", "Add `token: string`, and pass `auth` to `login`. The key `name` stays."),
    ("a.md", "```python\nclient = Client(api_key=found, token=load())\n```"),
    ("a.py", "def run(\n    token: Token | None,\n    cart: Cart | None,\n):"),
    ("a.csv", "key,text\ntitle,Shop"),
    ("a.md", "| Key | Key files | Tokens |\n|---|---|---|\n| retries | cart.py | 120 |"),
    ("a.py", "run(\"INSERT INTO users (name, password) VALUES (?, ?)\", row, 'fast')"),
    ("a.py", 'ask("Password: ")\nurl = "/login?token=" + given'),
    ("a.yml", "- tokens:\n- next"),
    ("a.md", "Add these keys:\n\n- `retries`"),
    ("a.md", "The password is hashed before it is stored."),
    ("a.sh", 'echo "$PASS" | docker login --password-stdin\n# Read the key first.'),
]


def hidden(name, text):
    return masked(Source(name, text), allowed_accounts=()).text


@pytest.mark.parametrize("secret", ["plumtree", "Zq7-plum"])
@pytest.mark.parametrize(("name", "sample"), SECRETS)
def test_a_secret_is_hidden_and_the_lines_keep_their_numbers(name, sample, secret):
    text = hidden(name, sample.replace("FAKE", secret) + "\n")
    assert "plum" not in text
    assert text.count("\n") == sample.count("\n") + 1


@pytest.mark.parametrize(
    "token", ["ghp_" + "abc1" * 9, "AKIA" + "AB12" * 4, "9f" * 16, "aZ3k" * 8, "eyJ" + "a" * 12 + ".b" * 9]
)
def test_a_token_is_hidden_under_any_name(token):
    assert hidden("a.py", f'use("{token}")') == 'use("{secret}")'


@pytest.mark.parametrize(("name", "text"), ORDINARY)
def test_ordinary_code_stays_as_it_is(name, text):
    assert hidden(name, text) == text


def test_which_names_suggest_a_secret():
    secret = ["a/.envrc", "prod.env", "tls.KEY", "id_ed25519", ".npmrc", "k8s/secrets/db.yaml", "api_keys.json"]
    secret += ["clientSecret.ts", ".aws/config", "prod.tfvars", "service-account.json", "token.txt"]
    secret += ["secrets/db.py", "credentials/prod.js", "api_keys.py", "secretKey.js", "api-keys.md", ".env.d/prod.sh"]
    ordinary = ["src/token.go", "src/keys.ts", "environment.py", "src/vite-env.d.ts", "monkey.json", "secretary.py"]
    assert [name for name in secret + ordinary if has_a_secret_name(name)] == secret
