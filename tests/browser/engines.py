"""Firefox and WebKit, as Debian packages them. Playwright drives only its own builds of these."""

import json
import shutil
from contextlib import suppress
from http.client import HTTPConnection
from itertools import count
from pathlib import Path

import psutil
from websockets.sync.client import connect

from tests.daemons import Daemon, eventually

# The centre of an element, once it stands still and a click there would reach it.
SPOT = """(selector) => {
  const element = document.querySelector(selector);
  if (!element || element.disabled || document.readyState !== "complete") return null;
  const running = document.getAnimations().filter(({ playState }) => playState === "running");
  if (running.some(({ effect }) => effect.target?.contains(element))) return null;
  element.scrollIntoView({ block: "nearest" });
  const centre = () => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [Math.round(x + width / 2), Math.round(y + height / 2)];
  };
  // Between two frames, WebKit may give the place that an animation has already left.
  const [x, y] = centre();
  requestAnimationFrame(() => (element.stillAt = `${centre()}` === `${x},${y}` && `${x},${y}`));
  const isReached = element.contains(document.elementFromPoint(x, y));
  return isReached && element.stillAt === `${x},${y}` ? { x, y } : null;
}"""


class DriverError(Exception):
    pass


class Engine(Daemon):
    """A subclass has `begin`, `goto`, `_run` and `_perform`."""

    def evaluate(self, function, *arguments):
        return json.loads(self._run(f"JSON.stringify(({function})(...{json.dumps(arguments)}))"))

    def wait_for(self, function, *arguments):
        def result():
            with suppress(DriverError):  # The page may be between two documents.
                return self.evaluate(function, *arguments)

        try:
            return eventually(result, 60)
        except AssertionError as error:
            page = self.evaluate(
                "() => [location.href, sessionStorage.faults, document.body.innerText]"
            )
            error.add_note(f"Waited for {function} with {arguments} on {page}")
            raise

    def expect(self, selector):
        self.wait_for("(selector) => Boolean(document.querySelector(selector))", selector)

    def click(self, selector):
        self.drag(selector)

    def drag(self, *selectors):
        """Press the mouse on the first element, and let go on the last."""
        first, *rest = (
            {"type": "pointerMove", **self.wait_for(SPOT, selector)} for selector in selectors
        )
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._perform([{"type": "pointer", "id": "mouse", "actions": [first, down, *rest, up]}])

    def close(self):
        if self.process and self.process.poll() is None:
            parent = psutil.Process(self.process.pid)
            for process in [*parent.children(recursive=True), parent]:
                with suppress(psutil.NoSuchProcess):
                    process.terminate()
            self.process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def in_own_home(self):
        return ["env", f"HOME={self.folder}", f"TMPDIR={self.folder}"]


class Firefox(Engine):
    """Driven by WebDriver BiDi."""

    programs = ("firefox-esr",)
    # Without DNS it cannot call its maker's services. The site has a numeric address.
    PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0}

    def command(self):
        lines = (f'user_pref("{k}", {json.dumps(v)});\n' for k, v in self.PREFERENCES.items())
        (self.folder / "user.js").write_text("".join(lines))
        flags = ["--headless", "--no-remote", "--remote-debugging-port", str(self.port)]
        return [*self.in_own_home(), "firefox-esr", *flags, "--profile", self.folder, "about:blank"]

    def begin(self):
        eventually(lambda: "BiDi listening" in (self.folder / "log").read_text(), 90)
        address = f"ws://127.0.0.1:{self.port}/session"
        self.socket = connect(address, proxy=None, ping_interval=None, open_timeout=60).__enter__()
        self.ids = count(1)
        self._call("session.new", capabilities={})
        self.tab = self._call("browsingContext.create", type="tab")["context"]
        size = {"width": 360, "height": 640}
        self._call("browsingContext.setViewport", context=self.tab, viewport=size)

    def goto(self, url):
        self._call("browsingContext.navigate", context=self.tab, url=url, wait="none")

    def _run(self, expression):
        target = {"context": self.tab}
        ran = self._call(
            "script.evaluate", expression=expression, target=target, awaitPromise=False
        )
        if ran["type"] == "exception":
            raise DriverError(ran["exceptionDetails"]["text"])
        return ran["result"].get("value", "null")

    def _perform(self, actions):
        self._call("input.performActions", context=self.tab, actions=actions)

    def _call(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        message = json.loads(self.socket.recv(timeout=90))
        if message["type"] == "error":
            raise DriverError(message["message"])
        return message["result"]


class WebKit(Engine):
    """Driven by classic WebDriver."""

    programs = ("WebKitWebDriver", "xvfb-run", "xauth")

    def command(self):
        screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1280x900x24"]
        # Drawing in layers is very slow without a GPU.
        plain = "WEBKIT_DISABLE_COMPOSITING_MODE=1"
        driver = ["WebKitWebDriver", f"--port={self.port}"]
        return [*self.in_own_home(), plain, *screen, *driver]

    def begin(self):
        options = {
            "binary": str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"))),
            "args": ["--automation"],
        }
        self.session = "/session"
        wanted = {"alwaysMatch": {"webkitgtk:browserOptions": options}}
        self.session += "/" + self._call("", capabilities=wanted)["sessionId"]
        self._call("/window/rect", width=450, height=800)

    def goto(self, url):
        self._call("/url", url=url)

    def _run(self, expression):
        return self._call("/execute/sync", script=f"return {expression}", args=[]) or "null"

    def _perform(self, actions):
        self._call("/actions", actions=actions)

    def _call(self, path, **body):
        driver = HTTPConnection("127.0.0.1", self.port, timeout=90)
        driver.request("POST", self.session + path, json.dumps(body))
        with driver.getresponse() as response:
            value = json.load(response)["value"]
        driver.close()
        if response.status != 200:
            raise DriverError(value)
        return value
