"""deploy/install on clean machines. `make test-install` runs this file, and nothing else does."""

import json
import re
import shlex
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.conftest import PHONE
from tests.browser.playing import action, play, table
from tests.daemons import eventually, program
from tests.install.machine import NAME, PLATFORM, Machine, on_host
from tests.proxy import make_certificate
from tests.releases.test_releases import restored
from tests.servers import ROOT

pytestmark = pytest.mark.timeout(1800)

RELEASE_1_1_0 = "c3ab558"
STORED = ROOT / "tests/releases/1.1.0"
FACTS = json.loads((STORED / "facts.json").read_text("utf-8"))
OWN_CERTIFICATE = "--certificate /srv/cert.pem --key /srv/key.pem"
PEBBLE = {
    "listenAddress": "127.0.0.1:14000",
    "managementListenAddress": "127.0.0.1:15000",
    "certificate": "/srv/pebble/cert.pem",
    "privateKey": "/srv/pebble/key.pem",
    "httpPort": 80,
    "tlsPort": 443,
}
ASK_PEBBLE = """tls {
    issuer acme {
        dir https://localhost:14000/dir
        test_dir https://localhost:14000/dir
        trusted_roots /srv/pebble/cert.pem
    }
}
"""
FAILING_MIGRATION = """
from django.db import migrations

class Migration(migrations.Migration):
    atomic = False
    dependencies = [("accounts", "{last}")]
    operations = [migrations.RunSQL(["UPDATE accounts_user SET is_superuser = false", "NO SQL"])]
"""


@contextmanager
def booted(folder):
    machine = Machine(folder / "machine")
    try:
        make_certificate(machine.root / "srv", NAME)
        yield machine
    finally:
        machine.remove()


@pytest.fixture
def machine(tmp_path):
    with booted(tmp_path) as machine:
        yield machine


def get(machine, path, trusting="/srv/cert.pem"):
    return machine.run(f"curl -fsS --cacert {trusting} https://{NAME}{path}")


def administrators(machine):
    query = "User.objects.filter(is_superuser=True).values_list('username', flat=True)"
    return machine.run(f'khouki shell -v0 -c "from accounts.models import User; print(*{query})"')


def setup_of(machine):
    """What a failed change must leave as it was."""
    files = "/etc/khouki.env /etc/systemd/system/khouki* /usr/local/bin/khouki"
    return machine.run(f"md5sum {files}; stat -c '%n %a' {files}; stat -Lc %i /opt/khouki")


def with_a_broken_home_page(machine):
    machine.check_out("root/broken")
    machine.write("root/broken/templates/lobby/home.html", "{% no_such_tag %}")
    return "/root/broken/deploy/install"


def play_in_a_browser(machine, folder):
    """Chromium joins the machine's network, and trusts only the key of Pebble's intermediate."""
    key = machine.run(
        "curl -sS --cacert /srv/pebble/cert.pem https://localhost:15000/intermediates/0"
        " | openssl x509 -noout -pubkey | openssl pkey -pubin -outform der"
        " | openssl dgst -sha256 -binary | base64"
    )
    (chromium := folder / "chromium").write_text(
        f'#!/bin/sh\nexec nsenter --net --target={machine.pid} {program("chromium")} "$@"\n'
    )
    chromium.chmod(0o700)
    flags = [f"--host-resolver-rules=MAP {NAME} 127.0.0.1", "--no-proxy-server", "--disable-gpu"]
    flags.append(f"--ignore-certificate-errors-spki-list={key}")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=flags)
        page, sent = browser.new_page(**PHONE), []
        page.on("websocket", lambda socket: socket.on("framesent", lambda text: sent.append(text)))
        page.goto(f"http://{NAME}/")
        assert page.url == f"https://{NAME}/"
        action(page, "play-bot").first.tap()
        table(page).wait_for()
        play(page)
        code = page.url.split("/")[-2]
        browser.close()
    assert any('"move"' in text for text in sent)
    return code


@pytest.fixture(scope="class")
def site(tmp_path_factory):
    with booted(tmp_path_factory.mktemp("site")) as machine:
        machine.write("srv/pebble/config.json", json.dumps({"pebble": PEBBLE}))
        make_certificate(machine.root / "srv/pebble", "localhost")
        machine.write("etc/caddy/khouki-tls.caddy", ASK_PEBBLE)
        machine.install("pebble")
        machine.run(
            "systemd-run -E PEBBLE_VA_NOSLEEP=1 -E PEBBLE_WFE_NONCEREJECT=0"
            " pebble -config /srv/pebble/config.json"
        )
        # `script` gives the installer a terminal, at which each question is answered.
        machine.run(
            f"""
            answer() {{ until grep -qs "$1" /srv/screen; do sleep 0.2; done; echo "$2"; }}
            (
                answer Name: Shirin; answer Password: mud-and-rain-42
                answer again mud-and-rain-42; answer Done: ''
            ) | script -qefc 'deploy/install {NAME}' /srv/screen
            cd /srv; curl -sS --cacert pebble/cert.pem https://localhost:15000/roots/0 >root.pem
            """
        )
        yield machine


class TestANewSite:
    """One site, with a certificate from Pebble. The last test leaves it on PostgreSQL."""

    def assert_is_well(self, site):
        assert json.loads(get(site, "/healthz", "/srv/root.pem"))["status"] == "ok"
        assert administrators(site) == "Shirin"

    def test_a_first_install_is_whole_private_and_starts_at_boot(self, site):
        self.assert_is_well(site)
        assert site.run("systemctl is-enabled khouki caddy").split() == ["enabled"] * 2
        assert site.run("systemd-analyze verify khouki.service") == ""
        assert site.run("stat -c %a /etc/khouki.env /var/lib/khouki").split() == ["600", "700"]
        site.run("khouki check --deploy --fail-level WARNING")

    def test_a_browser_plays_a_match_over_https(self, site, tmp_path):
        site.run("echo KHOUKI_BOT_PAUSE=0 >>/etc/khouki.env; systemctl restart khouki")
        site.run("curl -fsS --retry 60 --retry-delay 1 --retry-all-errors localhost:8000/healthz")

        code = play_in_a_browser(site, tmp_path)

        assert json.loads(get(site, f"/m/{code}/record.json", "/srv/root.pem"))["moves"]
        logs = site.run("journalctl -o cat -u caddy -u khouki; cat /var/log/caddy/khouki.log")
        assert "/ws/m/[hidden]/" in logs
        assert code not in logs

    def test_a_second_run_keeps_the_settings_and_the_data_and_two_releases(self, site):
        site.run("echo KHOUKI_CHAT_DAYS=7 >>/etc/khouki.env")
        look = "cat /etc/khouki.env /etc/caddy/*; systemctl show -p ExecReload -p MainPID caddy"
        before = site.run(look)

        site.run(f"deploy/install {NAME}")
        said = site.run("deploy/install")

        site.run(f"test -s {re.search(r'The backup is (.+)', said)[1]}")
        assert "administrator" not in said
        assert site.run(look) == before
        assert len(site.run("ls -d /opt/khouki-releases/*/").split()) == 2
        self.assert_is_well(site)
        assert "To rename it" in site.run("deploy/install other.example", fails=True)

    def test_a_release_that_pip_cannot_install_does_not_stop_the_site(self, site):
        look = "systemctl show -p MainPID khouki; ls /opt/khouki-releases"
        before = site.run(look)
        assert "from a bundle" in site.run("PIP_FIND_LINKS= deploy/install", fails=True)
        assert site.run(look) == before

    def test_an_upgrade_that_fails_in_mid_migration_goes_back(self, site):
        site.check_out("root/next")
        last = max((ROOT / "accounts/migrations").glob("0*.py")).stem
        site.write(
            "root/next/accounts/migrations/9999_next.py", FAILING_MIGRATION.format(last=last)
        )
        before = setup_of(site)

        said = site.run("/root/next/deploy/install", fails=True)

        assert "The migration failed" in said
        assert said.endswith("The site runs as it did before.")
        assert setup_of(site) == before
        self.assert_is_well(site)

    def test_an_upgrade_whose_connection_is_lost_goes_back(self, site):
        before = setup_of(site)
        site.run(
            """
            deploy/install >/srv/said 2>&1 &
            until grep -qs 'Starting the site' /srv/said; do sleep 0.1; done
            kill -HUP $!
            wait $!
            """,
            fails=True,
        )
        assert setup_of(site) == before
        self.assert_is_well(site)

    def test_a_release_that_cannot_back_up_is_replaced_only_on_purpose(self, site):
        site.run("printf '#!/bin/sh\\nexit 1' >/opt/khouki/bin/khouki")

        assert "rm -r /opt/khouki" in site.run("deploy/install", fails=True)

        site.run("rm -r /opt/khouki; deploy/install")
        self.assert_is_well(site)

    def test_the_guides_line_copies_the_backups_elsewhere(self, site):
        guide = (ROOT / "docs/deploy.md").read_text("utf-8")
        line = re.search(r"^echo .*/etc/cron.d/.*", guide, re.MULTILINE)[0]
        site.install("cron", "rsync", "openssh-server")
        site.run(
            f"""
            useradd --create-home --password '*' copies
            ssh-keygen -q -t ed25519 -N '' -f /root/.ssh/id_ed25519
            install -D /root/.ssh/id_ed25519.pub /home/copies/.ssh/authorized_keys
            ssh -o StrictHostKeyChecking=accept-new copies@other.example true
            khouki backup
            {line.replace("@daily", "* * * * *")}
            """
        )
        compare = "diff -r /var/lib/khouki/backups /home/copies/khouki-backups 2>&1 || true"
        eventually(lambda: not site.run(f"sleep 2; {compare}"), 180)
        site.run("rm /etc/cron.d/khouki-copy")

    @pytest.mark.parametrize("fault", ["the data", "the start"])
    def test_a_failed_move_to_a_cluster_leaves_the_site_on_sqlite(self, site, fault):
        site.install("postgresql", "redis-server")
        psql = "cd /; runuser -u postgres -- psql -Atc"
        cause, remedy, message = {
            "the data": (
                f"{psql} 'CREATE DATABASE khouki'",  # Another user's, which Khouki cannot write.
                f"{psql} 'DROP DATABASE khouki'",
                "the data could not be moved",
            ),
            "the start": (
                "redis-cli acl setuser default -ping",
                "redis-cli acl setuser default +ping",
                "did not come up healthy on PostgreSQL",
            ),
        }[fault]
        site.run(cause)
        before = site.run("cat /etc/khouki.env")

        said = site.run("deploy/install --cluster", fails=True)

        site.run(remedy)
        assert message in said
        assert site.run("cat /etc/khouki.env") == before
        assert "khouki" not in site.run(f"{psql} 'SELECT datname FROM pg_database'")
        self.assert_is_well(site)

    def test_a_move_to_a_cluster(self, site, tmp_path):
        site.install("redis-server")
        site.run("redis-cli set another-sites-key 1")

        site.run("deploy/install --cluster")

        self.assert_is_well(site)
        assert json.loads(get(site, "/healthz", "/srv/root.pem"))["redis"] == "ok"
        assert site.run("redis-cli keys '*'") == "another-sites-key"
        site.run("test ! -e /var/lib/khouki/khouki.sqlite3")
        workers = min(5, int(site.run("nproc")))
        assert f"--workers {workers}" in site.run("systemctl status --full khouki")
        play_in_a_browser(site, tmp_path)
        assert "on PostgreSQL already" in site.run("deploy/install --cluster")
        self.assert_is_well(site)


def install_1_1_0(machine, database):
    """Follow that release's own guide, with its stored data, and a certificate made here."""
    on_host(
        "git", "archive", "--prefix=old/", f"--output={machine.root}/srv/old.tar", RELEASE_1_1_0
    )
    guide = on_host("git", "show", f"{RELEASE_1_1_0}:docs/deploy.md")
    blocks = re.findall(r"```sh\n(.*?)```", guide, re.DOTALL)
    if database == "PostgreSQL":
        blocks[0] += (
            "curl -fsS --retry 99 --retry-delay 1 --retry-all-errors localhost:8000/healthz\n"
        )
        blocks[0] += "".join(each for each in blocks if re.search("createdb|DATABASE_URL", each))
    steps = re.sub(r"(?m)^(certbot|khouki createsuperuser|khouki check|curl \").*", "", blocks[0])
    machine.install("curl")
    machine.write("srv/data/secret_key", FACTS["secret_key"])
    restored(STORED, machine.root / "srv/data/khouki.sqlite3")
    machine.run(
        f"""
        adduser --system --group --home /var/lib/khouki khouki
        install -o khouki -m 600 /srv/data/* /var/lib/khouki/
        install -D /srv/cert.pem /etc/letsencrypt/live/{NAME}/fullchain.pem
        install -D /srv/key.pem /etc/letsencrypt/live/{NAME}/privkey.pem
        tar -xf /srv/old.tar -C /srv && cd /srv/old
        {steps.replace("install -y", "install -qq --no-install-recommends")}
        curl -fsS --retry 99 --retry-delay 1 --retry-all-errors localhost:8000/healthz
        """
    )


@pytest.mark.parametrize("database", ["SQLite", "PostgreSQL"])
def test_a_site_of_1_1_0_goes_back_and_upgrades_with_its_data_and_its_nginx(machine, database):
    install_1_1_0(machine, database)
    nginx = "find /etc/nginx -type f -exec md5sum {} +; systemctl show -p MainPID nginx"
    nginx_before, before, staff = machine.run(nginx), setup_of(machine), administrators(machine)
    migrations = machine.run("khouki showmigrations")

    def assert_has_its_data():
        record = json.loads(get(machine, f"/m/{FACTS['finished']}/record.json"))
        assert record["moves"] == json.loads((STORED / "record.json").read_text("utf-8"))["moves"]
        assert administrators(machine) == staff
        playing = f"Match.objects.playing().filter(code='{FACTS['live']}').exists()"
        machine.run(f'khouki shell -c "from games.models import Match; assert {playing}"')

    said = machine.run(with_a_broken_home_page(machine), fails=True)

    assert "The database was migrated" in machine.run("journalctl -u khouki")
    assert said.endswith("The site runs as it did before.")
    assert (setup_of(machine), machine.run("khouki showmigrations")) == (before, migrations)
    assert_has_its_data()

    machine.run(f"deploy/install {NAME}")

    assert "[X] 0013_rooms" in machine.run("khouki showmigrations")
    assert_has_its_data()
    assert machine.run(nginx) == nginx_before
    machine.run("test ! -e /etc/caddy && test ! -e /etc/systemd/system/khouki-backup.timer")

    if database == "SQLite":
        machine.run("systemctl disable --now nginx")
        machine.run(f"deploy/install --proxy caddy {OWN_CERTIFICATE}")
        assert_has_its_data()


def test_a_bundle_installs_with_no_index_beside_another_site_of_caddys(machine):
    machine.install("caddy")
    on_host(sys.executable, "-m", "tools.bundle", PLATFORM, machine.root / "srv")
    machine.run("rm -r /srv/wheels; tar -xf /srv/khouki-*.tar.gz -C /root")
    install = f"env -u PIP_NO_INDEX -u PIP_FIND_LINKS /root/khouki-*/deploy/install {NAME}"
    other = "http://other.example {\n\tlog\n\trespond mine\n}\n"

    for start in ("# Mine.\n", "# Mine.\n{\n\tservers {\n\t\tprotocols h1\n\t}\n}\n\n"):
        machine.write("etc/caddy/Caddyfile", start + other)
        machine.run("systemctl restart caddy")
        make_certificate(machine.root / "srv", NAME)  # The second is a renewal.

        said = machine.run(f"{install} {OWN_CERTIFICATE}")

        assert "sudo khouki createsuperuser" in said
        assert "data-action" in get(machine, "/")
        assert machine.run("curl -fsS http://other.example/") == "mine"
        assert (machine.root / "etc/caddy/Caddyfile").read_text().endswith(other)

    assert machine.run("stat -c '%a %U %G' /etc/caddy/khouki.pem") == "640 root caddy"
    machine.run("systemctl stop khouki")
    assert "back in a moment" in machine.run(f"curl -sk https://{NAME}/r/qzjxkwvbnmpf/")
    assert "qzjxkwvbnmpf" not in machine.run("journalctl -u caddy; cat /var/log/caddy/khouki.log")

    for text, message in {
        other.replace("other.example", NAME): f"has a site for {NAME} already",
        other.replace("respond", "no_such_directive"): "Caddy refuses",
    }.items():
        machine.write("etc/caddy/Caddyfile", text)
        assert message in machine.run(install, fails=True)
        assert (machine.root / "etc/caddy/Caddyfile").read_text() == text
        assert machine.run("curl -fsS http://other.example/") == "mine"

    machine.run("echo aarch64-3.9 | tee /root/khouki-*/wheels/PLATFORM")
    assert f"make bundle PLATFORM={PLATFORM}" in machine.run(install, fails=True)


def test_each_check_names_the_cause_and_changes_nothing(machine):
    machine.write("srv/other/.keep", "")
    make_certificate(machine.root / "srv/other", "other.example")
    install = f"deploy/install {NAME}"
    small_disk = shlex.quote(f"mount -t tmpfs -o size=100m tmpfs /opt; {install}")
    own = f"{install} --certificate"
    listener = "systemd-run -u holder python3 -m http.server -b 127.0.0.1 8000"
    for command, message in {
        "deploy/install": "give a host name",
        f"deploy/install https://{NAME}/": "give a host name",
        f"{install} --clutser": "cannot understand '--clutser'",
        f"{install} --proxy nginx": "cannot understand '--proxy'",
        f"{install} --key /srv/key.pem": "go together",
        f"install deploy/install /srv/; runuser -u nobody /srv/install {NAME}": "needs root",
        f"flock /run/khouki-install.lock {install}": "another installer",
        f"unshare --mount sh -c {small_disk}": "/opt needs 1000 MB free",
        "deploy/install unknown.example": "unknown.example has no address",
        f"{own} /srv/key.pem --key /srv/key.pem": "no certificate in PEM form",
        f"{own} /srv/other/cert.pem --key /srv/other/key.pem": f"is not for {NAME}",
        f"{own} /srv/cert.pem --key /srv/other/key.pem": "not that certificate's key",
        f"{install} --proxy own {OWN_CERTIFICATE}": "Give the certificate to that",
        f"{listener}; until curl -so /dev/null localhost:8000; do sleep 0.1; done; {install}": (
            "port 8000 is taken by python3"
        ),
    }.items():
        assert message in machine.run(command, fails=True)
    machine.run("systemctl stop holder")
    machine.install("nginx-light")

    said = machine.run(install, fails=True)

    assert "port 80 is taken by nginx. Stop it, or add --proxy own" in said
    assert machine.run("find /opt /etc /var/lib -name '*khouki*' -o -name caddy") == ""

    machine.run(f"{with_a_broken_home_page(machine)} {NAME} --proxy own", fails=True)
    machine.run(install)

    assert "Welcome to nginx" in machine.run("curl -fsS http://other.example/")
    machine.run("curl -fsS localhost:8000/healthz; test ! -e /etc/caddy")


def test_a_site_that_gets_no_certificate_says_what_to_do(machine):
    machine.write("etc/caddy/khouki-tls.caddy", ASK_PEBBLE.replace("/srv/pebble/", "/srv/"))

    said = machine.run(f"deploy/install {NAME} --cluster", fails=True)

    assert "run this again with --certificate and --key" in said
    machine.run(f"deploy/install {OWN_CERTIFICATE}")
    assert json.loads(get(machine, "/healthz"))["redis"] == "ok"
