import pytest

from plan_gates.gates.leaks.scan import scan
from support import PLAN, Project

HOME = "home-abs-path"


@pytest.mark.parametrize(
    ("line", "kind", "token"),
    [
        ("See /home/sam/a.md.", HOME, "/home/sam/a.md"),
        ("cd /Users/sam", HOME, "/Users/sam"),
        ("(/Users/Zoë/a)", HOME, "/Users/Zoë/a"),
        ("**/Users/sam/a.md** is it", HOME, "/Users/sam/a.md"),
        ("_/home/sam/a.md_", HOME, "/home/sam/a.md_"),
        ("<code>/home/sam/a</code>", HOME, "/home/sam/a"),
        ("<files>/home/sam/a, b</files>", HOME, "/home/sam/a"),
        ("パスは/home/sam/a です", HOME, "/home/sam/a"),
        ("@/Users/sam/.claude/x.md", HOME, "/Users/sam/.claude/x.md"),
        ("gcc -I/home/sam/include", HOME, "/home/sam/include"),
        ("PATH=/usr/bin:/home/sam/bin", HOME, "/home/sam/bin"),
        ("${DIR:-/home/sam/x}", HOME, "/home/sam/x"),
        ("scp a box:/home/dev/", HOME, "/home/dev/"),
        ("make >/home/sam/log", HOME, "/home/sam/log"),
        ('"a\\n/home/sam/x"', HOME, "/home/sam/x"),
        ('"\\/home\\/sam\\/x"', HOME, "\\/home\\/sam\\/x"),
        ("/var/home/sam/x", HOME, "/var/home/sam/x"),
        (r"D:\users\sam\a", HOME, r"D:\users\sam\a"),
        (r"C:\USERS\SAM", HOME, r"C:\USERS\SAM"),
        (r'"C:\\Users\\sam\\a"', HOME, r"C:\\Users\\sam\\a"),
        (r"\\?\C:\Users\sam", HOME, r"C:\Users\sam"),
        ("c:/Users/sam/a", HOME, "c:/Users/sam/a"),
        ("/mnt/c/Users/sam/a", HOME, "/mnt/c/Users/sam/a"),
        ("/c/users/sam/a", HOME, "/c/users/sam/a"),
        (r"\\wsl.localhost\Ubuntu-22.04\home\sam\a", HOME, r"\\wsl.localhost\Ubuntu-22.04\home\sam\a"),
        (r"\\wsl$\Debian\home\sam", HOME, r"\\wsl$\Debian\home\sam"),
        ("[a](file:///home/sam/a.md)", HOME, "/home/sam/a.md"),
        ("file:///C:/Users/sam/a", HOME, "C:/Users/sam/a"),
        ("file:///c%3A/Users/sam/a", HOME, "c%3A/Users/sam/a"),
        ("vscode://file/Users/sam/a.py:3", HOME, "/Users/sam/a.py:3"),
        ("vscode://vscode-remote/wsl+Ubuntu/home/sam/a", HOME, "/home/sam/a"),
        ("idea://open?file=/Users/sam/a", HOME, "/Users/sam/a"),
        ("sqlite:////home/sam/a.db", HOME, "/home/sam/a.db"),
        ("%2FUsers%2Fsam%2Fa", HOME, "%2FUsers%2Fsam%2Fa"),
        ("file%3A%2F%2F%2Fhome%2Fsam", HOME, "%2Fhome%2Fsam"),
        ("C%3A%5CUsers%5Csam", HOME, "C%3A%5CUsers%5Csam"),
        ("https://example.com/view?file=/Users/sam/a", HOME, "/Users/sam/a"),
        ("[a](https://example.com)/ /home/sam", HOME, "/home/sam"),
        ("~/.claude/projects/-Users-sam-shop/a.md", HOME, "-Users-sam-shop/a.md"),
        ("projects/-home-sam-shop", HOME, "-home-sam-shop"),
        ("projects/C--Users-sam-shop", HOME, "C--Users-sam-shop"),
        ("| a<br>/Users/sam/a |", HOME, "/Users/sam/a"),
        ("</b>/home/sam/a", HOME, "/home/sam/a"),
        ("\x1b[1;32m/home/sam/a", HOME, "/home/sam/a"),
        (r"\033[32m/Users/sam", HOME, "/Users/sam"),
        ("[INFO]/home/sam/a", HOME, "/home/sam/a"),
        ("[12:30:01]/home/sam/a", HOME, "/home/sam/a"),
        ("[main]/Users/sam/a", HOME, "/Users/sam/a"),
        ("/Volumes/Work/Users/sam/a", HOME, "/Volumes/Work/Users/sam/a"),
        ("/Volumes/Big disk/Users/sam/a", HOME, "/Volumes/Big disk/Users/sam/a"),
        ("~/.cursor/projects/Users-sam-shop/a.txt", HOME, "Users-sam-shop/a.txt"),
        ("~/.cursor/projects/home-sam-shop", HOME, "home-sam-shop"),
        ("in c-Users-sam-shop", HOME, "c-Users-sam-shop"),
        ("/Users/Sharedev/a", HOME, "/Users/Sharedev/a"),
        ("DELETE /Users/sam/shop/a.py", HOME, "/Users/sam/shop/a.py"),
        ("@$HOME/notes/a.md", "env-home", "$HOME/notes/a.md"),
        ("$HOME/a", "env-home", "$HOME/a"),
        ("${HOME}", "env-home", "${HOME}"),
        ("${HOME:-/tmp}", "env-home", "${HOME:-/tmp}"),
        ("${XDG_DATA_HOME:-$HOME/.local}", "env-home", "$HOME/.local"),
        ("%userprofile%", "env-home", "%userprofile%"),
        ("%HOMEDRIVE%%HOMEPATH%", "env-home", "%HOMEPATH%"),
        ("$Env:UserProfile", "env-home", "$Env:UserProfile"),
        ("/home/$USER/a", "env-user", "$USER"),
        (r"C:\Users\%USERNAME%", "env-user", "%USERNAME%"),
        ("${env:USERNAME}", "env-user", "${env:USERNAME}"),
    ],
)
def test_a_leak(line, kind, token):
    assert [(leak.rule.kind, line[leak.start : leak.end]) for leak in scan(line)] == [(kind, token)]


@pytest.mark.parametrize(
    "line",
    [
        "~/.config/a ~/home/a ./home/a ../Users/a",
        "src/pages/home/index.tsx app/Users/list.ts src/c/users/a.c",
        "app/(shop)/home/page.tsx app/[lang]/home/page.tsx ${BASE}/home/a <root>/home/a",
        "**/home/index.tsx and src/*/home/a",
        "import a from '@/home/card'",
        "https://example.com/home/start https://example.com/#/home/start http://localhost:3000/Users/7",
        "https://example.com/login?next=/home/feed https://example.com/c/users/7",
        "GET /users/7 and /api/home/feed",
        r"App\Users\Model",
        r"/Users/Shared/Shop C:\Users\Public\Shop C:\Users\Default",
        "`GET /home/summary` | POST | `/home/feed/7` | app.get('/home/feed') GET /Users/7",
        "@$HOME/.claude/get-shit-done/workflows/a.md @$HOME/.codex/get-shit-done/a.md",
        "[lang]/home/page.tsx (shop)/home/page.tsx app/[org]/Users/list.tsx",
        "docs/Users-guide-v2/a.md src/projects/home-page-hero",
        r"/home/<user>/a /Users/{name}/a /Users/…/a /Users/.../a /home/*/a C:\Users\<name> /home/ /Users/[you]",
        "$HOMEBREW $USERDATA $USER_ID $HOME_DIR ${HOME_DIR} $home $user ${user.name} %USER%",
        "--home-dir -home-dir my-Users-list-page projects/-Users-<name>-shop",
    ],
)
def test_no_leak(line):
    assert list(scan(line)) == []


def test_position_and_long_token(project):
    [finding] = project.write({PLAN: "é\r\n日本 /home/sam/" + "a" * 200}).findings("check-plan-safety", PLAN)
    assert (finding["line"], finding["column"], len(finding["token"])) == (2, 4, 80)
    assert f"`{finding['token']}…`" in finding["message"]
    assert "safety.allowed_accounts" in finding["fix"]


def test_a_scan_that_stops_early_says_so(project):
    kinds = [kind for kind, _ in project.write({PLAN: "$USER\n" * 10_001}).kinds("check-plan-safety", PLAN)]
    assert (kinds.count("env-user"), kinds.count("unreadable")) == (10_000, 1)


def test_allowed_accounts(project):
    project.write(
        {PLAN: "/home/runner/a /home/runner2/a", ".plan-gates.yaml": "safety:\n  allowed_accounts: [runner]\n"}
    )
    assert project.kinds("check-plan-safety", PLAN) == [(HOME, "/home/runner2/a")]


def test_an_audit_prints_toon_and_fails_only_with_check(tmp_path):
    folder = Project(tmp_path, git=False).write({"app/.agents/plans/a.md": "\n$USER\n", "app/b.md": "fine"})
    table = "leaks[1]{file,line,kind,token}:\n  .agents/plans/a.md,2,env-user,$USER\n"
    assert folder.run("check-plan-safety", "--root", "app")[:2] == (0, table)
    assert folder.run("check-plan-safety", "--check", cwd="app")[:2] == (1, table)
    clean = folder.run("check-plan-safety", "--root", "app", "--path", "b.md", "--check")
    assert clean[:2] == (0, "leaks[0]{file,line,kind,token}:\n")
    assert folder.run("check-plan-safety", "--path", "absent.md").status == 1
    assert folder.run("check-plan-safety", "--root", "absent").status == 2


def test_an_audit_of_a_subfolder_stays_in_it(project):
    project.stage({"a/.agents/plans/a.md": "fine", "b/.agents/plans/b.md": "$USER"})
    assert project.run("check-plan-safety", "--root", "a", "--check").status == 0
    assert project.run("check-plan-safety", "--check", cwd="a").status == 0
