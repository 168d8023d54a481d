"""A tab in Chromium or in Firefox, with the few things that the lesson's tests do in one."""

import contextlib
import itertools
import json
import os
import shutil
import subprocess
import tempfile

import pytest


def found(name, module, *commands):
    """A browser's command. If it or its driver is missing, skip; or fail, if it was asked for."""
    command = next(filter(None, map(shutil.which, commands)), None)
    if name in os.environ.get("APLISH_BROWSERS", "").split():
        assert command, f"{name} is not on the PATH"
        return command
    pytest.importorskip(module)
    return command or pytest.skip(f"{name} is not on the PATH")


class Chromium:
    """Driven by Playwright."""

    def __init__(self, page):
        self.page, self.trouble = page, []
        page.on("pageerror", self.trouble.append)
        page.on("console", self.trouble.append)
        page.on("request", lambda r: r.url.startswith(("file:", "data:")) or self.trouble.append(r))

    def visit(self, url):
        self.page.goto(url)

    def reload(self):
        self.page.reload()

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})

    def js(self, expression):
        return self.page.evaluate(expression)

    def press(self, key):
        self.page.keyboard.press(key)

    def click_at(self, x, y):
        self.page.mouse.click(x, y)


@contextlib.contextmanager
def chromium():
    command = found("chromium", "playwright", "chromium", "google-chrome")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield Chromium(playwright.chromium.launch(executable_path=command).new_page(offline=True))


KEYS = {  # as WebDriver spells them
    "Enter": "\ue007", "PageUp": "\ue00e", "PageDown": "\ue00f", "End": "\ue010", "Home": "\ue011",
    "ArrowLeft": "\ue012", "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015",
    "Tab": "\ue004",
}  # fmt: skip


class Firefox:
    """Driven by WebDriver BiDi, which is built into it."""

    def __init__(self, socket):
        self.socket, self.ids, self.trouble = socket, itertools.count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv(timeout=120)))["type"] == "event":
            if reply["params"]["level"] == "error":
                self.trouble.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def visit(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def reload(self):
        self.send("browsingContext.reload", context=self.context, wait="complete")

    def resize(self, width, height):
        size = {"width": width, "height": height}
        self.send("browsingContext.setViewport", context=self.context, viewport=size)

    def js(self, expression):
        source = f"Promise.resolve({expression}).then((value) => JSON.stringify(value ?? null))"
        target = {"context": self.context}
        reply = self.send("script.evaluate", expression=source, target=target, awaitPromise=True)
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def press(self, key):
        self.act("key", *({"type": kind, "value": KEYS[key]} for kind in ("keyDown", "keyUp")))

    def click_at(self, x, y):
        buttons = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self.act("pointer", {"type": "pointerMove", "x": int(x), "y": int(y)}, *buttons)

    def act(self, device, *actions):
        source = {"type": device, "id": device, "actions": actions}
        self.send("input.performActions", context=self.context, actions=[source])


@contextlib.contextmanager
def firefox():
    command = found("firefox", "websockets", "firefox-esr", "firefox")
    from websockets.sync.client import connect

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        words = [command, "--headless", "--profile", profile, "--remote-debugging-port=0"]
        output = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(words, **output) as process:
            try:
                address = next(line.split()[-1] for line in process.stderr if "ws://" in line)
                with connect(f"{address}/session", proxy=None, max_size=None) as socket:
                    yield Firefox(socket)
            finally:
                process.terminate()
