"""A real JupyterHub on loopback, with Unix users of its own.

It needs root, overlayfs and npm. The hub sees its own /etc, /home, /srv and /tmp, so its users and
its global config never exist for the rest of this machine, and they end with it.
"""

import os
import secrets
import shlex
import socket
import subprocess
import time
from contextlib import suppress

import requests

from classroom import run
from container import DOWNLOADS, TRUST

# The environment that all users share, and the one that the guide makes for the grader.
SHARED, KEPT = "/srv/hub", DOWNLOADS / "hub"
PATH = f"{SHARED}/python/bin:{SHARED}/proxy/node_modules/.bin:/usr/sbin:/usr/bin:/sbin:/bin"
CONFIG = """
c.JupyterHub.bind_url = "http://127.0.0.1:{ports[0]}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{ports[1]}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{ports[2]}"
c.JupyterHub.authenticator_class = "dummy"
c.DummyAuthenticator.password = {password!r}
c.Authenticator.allowed_users = {users!r}
c.Spawner.http_timeout = c.Spawner.start_timeout = 300
c.Spawner.environment = {{"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(is_ready, seconds=400):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(requests.ConnectionError):
            if is_ready():
                return
        time.sleep(0.5)
    raise TimeoutError


class Server:
    """The machine that the hub runs on. Its files are in `folder`."""

    def __init__(self, folder):
        self.folder, self.password, self.hub = folder, secrets.token_hex(16), None
        for name in ("shared", "grader"):
            (KEPT / name).mkdir(parents=True, exist_ok=True)
        for name in ("home", "srv/hub", "srv/kept", "tmp", "etc", "work"):
            (folder / name).mkdir(parents=True)
        (folder / "tmp").chmod(0o1777)
        (folder / "srv/kept").chmod(0o700)
        (folder / "srv/kept/hub").mkdir()
        mounts = f"""cd {shlex.quote(str(folder))}
            mount -t overlay overlay -o lowerdir=/etc,upperdir=etc,workdir=work /etc
            mount --bind {shlex.quote(str(KEPT))} srv/kept/hub
            mount --rbind srv /srv; mount --bind home /home; mount --bind tmp /tmp
            mount --bind /srv/kept/hub/shared {SHARED}
            echo ready; exec cat"""
        spaces = ["--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
        self.holder = subprocess.Popen(
            ["unshare", *spaces, "sh", "-ec", mounts], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert self.holder.stdout.readline() == b"ready\n"

    def close(self):
        """End the holder's input. When the holder ends, so does every process of the hub's."""
        self.holder.communicate()
        if self.hub:
            self.hub.wait()

    def _command(self, user, script):
        trust = [f"{name}={os.environ[name]}" for name in TRUST if name in os.environ]
        spaces = f"/proc/{self.holder.pid}/ns"
        enter = ["nsenter", f"--mount={spaces}/mnt", f"--pid={spaces}/pid_for_children"]
        home = "/srv/kept" if user == "root" else f"/home/{user}"
        variables = [f"HOME={home}", f"USER={user}", f"PATH={PATH}", "LANG=C.UTF-8", *trust]
        become = ["setpriv", f"--reuid={user}", f"--regid={user}", "--init-groups"]
        return [*enter, *become, "env", "-i", *variables, "bash", "-ec", f"cd; {script}"]

    def shell(self, user, script, status=0):
        """Run a script as that user, and return its output."""
        return run("/", *self._command(user, script), status=status)

    def install_once(self, packages):
        """Make the shared environment, unless an earlier run has. Later changes are not kept."""
        self.shell(
            "root",
            f"""cd {SHARED}
            if [ ! -d proxy/node_modules ]; then
                /usr/bin/python3 -m venv python && python/bin/pip install --quiet {packages}
                npm install --prefix proxy configurable-http-proxy
            fi
            cd; mkdir changes work
            mount -t overlay overlay -o lowerdir={SHARED},upperdir=changes,workdir=work {SHARED}""",
        )

    def start_hub(self, users, more_config):
        ports = [free_port() for _ in range(3)]
        config = CONFIG.format(ports=ports, password=self.password, users=users) + more_config
        (self.folder / "srv/kept/jupyterhub_config.py").write_text(config)
        with (self.folder / "hub.log").open("w") as log:
            self.hub = subprocess.Popen(self._command("root", "jupyterhub"), stdout=log, stderr=log)
        self.url = f"http://127.0.0.1:{ports[0]}"
        wait_for(lambda: requests.get(f"{self.url}/hub/health", timeout=300).ok)


class Visitor:
    """Someone who logs in, and sends the server at `path` what JupyterLab's buttons send."""

    def __init__(self, server, user, path):
        self.session, self.base = requests.Session(), server.url + path
        self.session.get(login := f"{server.url}/hub/login")
        form = {"username": user, "password": server.password, "_xsrf": self._xsrf("/hub/")}
        self.session.post(login, form).raise_for_status()  # The hub then starts their server.

    def _xsrf(self, path):
        cookies = (cookie for cookie in self.session.cookies if cookie.name == "_xsrf")
        return next((cookie.value for cookie in cookies if path.endswith(cookie.path)), "")

    def open(self, path):
        return self.session.get(self.base + path, headers={"Sec-Fetch-Mode": "navigate"})

    def wait(self):
        wait_for(lambda: (page := self.open("lab")).ok and page.url.startswith(self.base))
        return self

    def send(self, method, path, /, **data):
        headers = {"X-XSRFToken": self._xsrf(self.base)}
        answer = self.session.request(method, self.base + path, headers=headers, json=data or None)
        answer.raise_for_status()
        return answer.json()
