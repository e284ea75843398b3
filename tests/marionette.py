"""Drive Debian's Firefox by its own protocol, since Playwright needs a patched build."""

import json
import socket
import subprocess
import time


class Marionette:
    def __init__(self, firefox, folder):
        (folder / "user.js").write_text('user_pref("marionette.port", 0);')
        command = [firefox, "--headless", "--marionette", "--profile", folder, "--window-size", "1400,900"]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self._port = folder / "MarionetteActivePort"

    def __enter__(self):
        self._until(lambda: self._port.exists() and self._port.read_text())
        self._stream = socket.create_connection(("127.0.0.1", int(self._port.read_text()))).makefile("rwb")
        self._receive()
        self._send("WebDriver:NewSession")
        return self

    def __exit__(self, *_):
        self._process.terminate()
        self._process.wait()

    def open(self, url):
        self._send("WebDriver:Navigate", url=url)
        self._settle()

    def click(self, selector):
        self._run(f"document.querySelector({json.dumps(selector)}).click()")  # in one step, as a map may be redrawn
        self._settle()

    def texts(self, selector):
        return self._run(f"return [...document.querySelectorAll({json.dumps(selector)})].map(each => each.textContent)")

    def _settle(self):
        self._until(lambda: self._run("return document.body.dataset.shown === location.hash"))

    def _run(self, script):
        return self._send("WebDriver:ExecuteScript", script=script)["value"]

    def _until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.05)

    def _send(self, name, **parameters):
        message = json.dumps([0, 1, name, parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        *_, error, result = self._receive()
        assert not error, error
        return result

    def _receive(self):
        return json.loads(self._stream.read(int(b"".join(iter(lambda: self._stream.read(1), b":")))))
