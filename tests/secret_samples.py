"""Made-up secrets in many syntaxes, and look-alikes that analysis needs.

In a sample <a32> is 32 secret characters of alphabet "a", <~a32> the same as harmless filler, and
<w> a weak password that a person chose. They are drawn at run time, so no secret is committed.
"""

import json
import re
from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits

ALNUM = ascii_letters + digits
ALPHABETS = {"a": ALNUM, "b": ALNUM + "+/", "u": ALNUM + "-_", "p": ALNUM + "!#%*+-^_",
             "l": ascii_lowercase + digits, "U": ascii_uppercase + digits, "d": digits,
             "h": digits + "abcdef", "z": ascii_lowercase}
WORDS = ["Winter", "tiger", "Falcon", "maple", "Harbor", "sunny"]
KEY = "PRIVATE" + " KEY"

SHAPES = """
AS~IA<U16>  gh~s_<a36>  gl~rt-<u20>  dc~kr_pat_<u27>  do~p_v1_<h64>  sh~pat_<h32>  gs~k_<a52>
S~G.<u22>.<u43>  xo~xp-<~d12>-<~d12>-<h32>  hv~s.<u90>  dp~.st.prd.<a43>  li~n_api_<a40>
nt~n_<d11><a35>  pp~lx-<a48>  r8~_<a37>  xa~i-<a80>  sk~-or-v1-<h64>  sk~-<h32>  da~pi<h32>
gl~sa_<a32>_<~h8>  NR~AK-<U27>  PM~AK-<h24>-<h34>  ya~29.<u120>  GO~CSPX-<u28>  wh~sec_<a32>
<~d10>:A~A<u33>  <h32>-us14  ke~y-<h32>  ts~key-auth-<a12>-<a32>  ru~bygems_<h48>  pu~l-<h40>
<a14>.atl~asv1.<a67>  <~a3>8Q~~<u34>  M<a23>.G<~a5>.<u38>  AT~ATT3x<u180>  sb~p_<h40>
AGE-SECRET-~KEY-1<U58>  acme_live_<a32>  zq_<a40>  widget_sk_<h40>  sq~0atp-<u22>
""".split()

SECRETS = [
    "<server><username>ci</username><password><w></password></server>",
    '<add key="StripeApiKey" value="<a32>" />',
    '<property name="hibernate.connection.password"><w></property>',
    "<key>APIToken</key>\n<string><a32></string>",
    '<Resource username="app" password="<p14>" maxIdle="4"/>',
    "[registry]\ntoken = \"<a32>\"",
    "[client]\npassword = <w>",
    "spring.datasource.password=<z10>",
    "machine api.example.com login ci password <a20>",
    "machine example.com\n  login ci\n  password <w>",
    "//registry.example.com/:_authToken=<h8>-<h4>-<h4>-<h4>-<h12>",
    "_auth=<b26>==",
    "db.example.com:5432:app:deploy:<a16>",
    '{"auths": {"registry.example.com": {"auth": "<b39>="}}}',
    "apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\ndata:\n  dsn: <b43>=\n  other: <b24>",
    "env:\n  - name: DB_PASSWORD\n    value: <w>",
    '[{"name": "API_TOKEN", "value": "<a28>"}]',
    "client-key-data: <b120>",
    "signing_key: |\n  <b64>\n  <b64>\nnext: 1",
    'variable "db_password" {\n  default = "<p16>"\n}',
    'master_password = "<w>"',
    ":api_secret => '<h32>',",
    "define('DB_PASSWORD', '<p14>');",
    "$config['smtp_pass'] = '<w>';",
    'apiKey := "<a32>"',
    'private static final String CLIENT_SECRET = "<u32>";',
    'const API_KEY: &str = "<a32>";',
    'dataSource.setPassword("<w>");',
    'headers.put("X-Auth-Token", "<h32>");',
    'key = os.getenv("SERVICE_TOKEN", "<a32>")',
    "const secret = process.env.JWT_SECRET || '<a24>';",
    "requests.get(url, auth=('ci', '<a16>'))",
    "CREATE USER app IDENTIFIED BY '<w>';",
    "ALTER ROLE app WITH PASSWORD '<p14>';",
    "Server=db;Database=app;User Id=sa;Password=<p14>;Encrypt=true",
    "Driver={ODBC};Uid=sa;Pwd=<w>;",
    "jdbc:mysql://db:3306/app?user=root&password=<a12>&ssl=true",
    "AccountName=logs;AccountKey=<b86>==;EndpointSuffix=core.example.net",
    "redis://:<a20>@cache:6379/0",
    "mongodb+srv://app:<a8>%40<a8>@cluster.example.net/app",
    "app:<a14>@tcp(db:3306)/app",
    "https://<h40>@git.example.com/a/b.git",
    "https://<h32>@o1.ingest.example.io/42",
    "mysql -u root -p<w> app",
    "sshpass -p '<w>' ssh deploy@host",
    "docker login -u ci -p <a24> registry.example.com",
    "redis-cli -h cache -a <a20> ping",
    "openssl pkcs12 -export -passout pass:<w>",
    "keytool -list -storepass <w> -keystore a.jks",
    "java -Djavax.net.ssl.keyStorePassword=<w> -jar a.jar",
    "kubectl create secret generic db --from-literal=password=<a16>",
    "aws configure set aws_secret_access_key <b40>",
    "ENV NPM_TOKEN <a36>",
    '$env:SERVICE_KEY = "<a32>"',
    'declare -x VAULT_PASS="<p18>"',
    "https://b.example.com/o?X-Amz-Expires=60&X-Amz-Signature=<h64>",
    "https://b.example.net/c?sv=2022-11-02&sp=r&sig=<a43>%3D",
    "https://maps.example.com/api?q=x&key=<a32>",
    "https://example.com/login?next=%2Fcb%3Faccess_token%3D<a32>%26a%3D1",
    "https://hooks.sl" "ack.com/services/T<~U8>/B<~U8>/<a24>",
    "https://discord.com/api/web" "hooks/<~d18>/<u68>",
    "The password is <w>.",
    "Your API key is: <a32>",
    "Incorrect API key provided: <a40>",
    "Generated password for user admin: <a16>",
    "| db password | <p16> |",
    "token_accessor  x\nroot_token      <a26>",
    "Unseal Key 1: <b44>",
    "PRIVATE-TOKEN: <u20>",
    "Ocp-Apim-Subscription-Key: <h32>",
    "Authorization: Token <h40>",
    "Proxy-Authorization: Basic <b22>==",
    "{'Cookie': 'lang=en; _gh=<a40>'}",
    "{&quot;password&quot;:&quot;<a14>&quot;}",
    'passphrase: "<z6> <z7> <z5> <z8>"',
    "SECRET_KEY = 'django-insecure-<p50>'",
    "APP_KEY=base64:<b43>=",
    "DD_API_KEY=<h32>",
    "admin:$2b$12$<a53>",
    '{"kty":"RSA","e":"AQAB","d":"<u120>"}',
    f"-----BEGIN EC {KEY}-----\n<b64>\n<b64>\n<b30>",
    f"<b64>\n<b64>\n<b18>==\n-----END {KEY}-----",
    f"-----BEGIN PGP {KEY} BLOCK-----\n\n<b64>\n<b64>\n=<~b4>\n-----END PGP {KEY} BLOCK-----",
    f"-----BEGIN RSA {KEY}-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,<~U32>\n\n<b64>",
    f"KEY=-----BEGIN {KEY}----- <b64> <b64> <b24> -----END {KEY}-----",
    "PuTTY-User-Key-File-3: ssh-ed25519\nPrivate-Lines: 1\n<b48>",
    "mailto:<z8>+ci@mail.example.co.uk",
    "Signed-off-by: <z7>.<z6>@example.org.",
]

LOOK_ALIKES = [
    "password = getpass.getpass()", "self.password = password", "password: String,",
    "secret_key = settings.SECRET_KEY", "const token = await getToken(user);",
    "connect(user=user, password=db_password)", "apiKey: process.env.API_KEY,",
    'Password string `json:"password"`', "pub token: Option<String>,", "password: z.string()",
    "if password != confirm_password:", 'if token == "EOF":', "auth = HTTPBasicAuth(user, pw)",
    "password=%s", 'f"token={token}"', "password: {{ vault_db_password }}", "set PASS=%DB_PASS%",
    "API_KEY=<your-api-key>", "api_key: YOUR_API_KEY_HERE", "password: ********",
    "TOKEN=$(cat /run/token)", "<password>${env.DB_PASSWORD}</password>",
    "postgres://app:${DB_PASSWORD}@db:5432/app", "PASSWORD_FILE=/run/secrets/db",
    "secretName: db-credentials-v2", "secretKeyRef:\n  name: db\n  key: password",
    "token_url: https://example.com/oauth/token", "password_min_length: 12",
    '{"password": "Password is required"}', '<input type="password" name="password">',
    "Enter password: ", "Access denied for user 'root'@'localhost' (using password: YES)",
    "error: invalid token: signature has expired", "sudo: a password is required",
    "The token is invalid or has expired", "Permission denied (publickey,password).",
    "--- PASS: TestRefreshToken2 (0.00s)", "PASS src/auth/token.test.ts", "pass: 124, fail: 3",
    "tests/test_password.py::test_reset[user1-400] PASSED", "src/auth/token.go:42:7: undefined: x",
    "passwd: password updated successfully", "/etc/passwd:root:x:0:0:root:/root:/bin/bash",
    "cache key: Linux-node-<~h64>", "Idempotency-Key: <~h8>-<~h4>-<~h4>-<~h4>-<~h12>",
    '{"key": "PROJ-1234", "session_id": "<~h8>-<~h4>-<~h4>-<~h4>-<~h12>"}',
    "primary_key=True", "sorted(rows, key=itemgetter(1))", "eos_token='</s>'",
    '"next_page_token": null', "tokenizer: bert-base-uncased", "author: someone42",
    "Key fingerprint is SHA256:<~b43>", "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5<~b48>",
    "-----BEGIN CERTIFICATE-----\n<~b64>\n-----END CERTIFICATE-----",
    f'if pem.startswith("-----BEGIN {KEY}-----"):\n    return load(pem)',
    "example.com/m v1.2.3 h1:<~b43>=", "data:image/png;base64,iVBORw0KGgo<~b200>",
    "msg_01<~a22> req_<~a24> chatcmpl-<~a29> cus_<~a14> pi_<~a24>", "X-Request-Id: <~a32>",
    "/nix/store/<~l32>-openssl-3.0.12", "pod/auth-service-<~h10>-<~l5> restarted",
    "dist/assets/index-<~a8>.js", "traceparent: 00-<~h32>-<~h16>-01", 'ETag: "<~h32>"',
    "arn:aws:secretsmanager:eu-west-1:<~d12>:secret:prod/db-<~a6>",
    "uses: actions/checkout@v4.1.1", "logo@2x.png", "image: app@sha256:<~h64>", "y = a@b.T",
    "getty@tty1.service", "ssh://git@example.com:22/a.git", "go get example.com/x@v1.2.3-rc.one",
    "mkdir -p build/out && ssh -p 2222 host", "docker run -u 1000:1000 -p 8080:80 app",
    "mysql -u root -p app_db", "docker login --password-stdin -u ci", "date -u +%H:%M:%S",
    "--token TOKEN   the token to use", "WWW-Authenticate: Bearer realm=\"api\"",
    "credentials: 'same-origin'", "auth: oauth2", "secrets: inherit", "id-token: write",
    "Set-Cookie: theme=dark; Path=/; Max-Age=3600", "pip install sk-learn-extras-for-testing",
    "SSH_AUTH_SOCK=/tmp/ssh-<~a12>/agent.41", "OLDPWD=/home/ci/Work2", "GPG_KEY=<~U40>",
]

SURROUNDINGS = {
    "plain": lambda text: text,
    "json": lambda text: json.dumps({"out": f"a\n{text}\nb"}),
    "json thrice": lambda text: json.dumps(json.dumps(json.dumps([text]))),
    "crlf log": lambda text: "".join(f"12:00:01 web-1 | {line}\r\n" for line in text.split("\n")),
    "diff": lambda text: "\n".join("-" + line for line in text.split("\n")),
    "colour": lambda text: re.sub(r"(?i)pass|key|secret|=(?=<)", "\x1b[1;31m\\g<0>\x1b[0m", text),
}


def shapes():
    """Return the samples of SHAPES; a ~ in a prefix keeps other scanners off this file."""
    return ["got " + re.sub(r"(?<!<)~(~?)", r"\1", shape) + " back" for shape in SHAPES]


def fill(sample, rng):
    """Return the sample with its holes filled, and the secret parts of it."""
    secrets = []

    def draw(hole):
        if hole[2]:
            value = "".join(rng.choices(ALPHABETS[hole[2]], k=int(hole[3])))
        else:
            value = rng.choice(WORDS) + str(rng.randrange(10, 2030)) + rng.choice(["", "!"])
        secrets.extend([] if hole[1] or len(value) < 5 else [value])
        return value

    return re.sub(r"<(?:(~?)([a-zU])(\d+)|w)>", draw, sample), secrets


def leaks(secret, text):
    return any(secret[i:i + 10] in text for i in range(max(len(secret) - 9, 1)))
