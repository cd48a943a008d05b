"""The Lounge: a chat, in which strangers talk in channels and in private. It is Vue."""

import json
import socket
import time

from playwright.sync_api import Page

from ..application import LOGIN, PASSWORD, Application, View, expect_rows, press, until
from ..host import Host, free_port
from ..planting import SEARCH_WORD, Stranger

_IRC_SERVER = """[Global]
Name = chat.example
Info = Support
Listen = 127.0.0.1
Ports = %d
MotdPhrase = Welcome
[Limits]
MaxConnectionsIP = 0
MaxNickLength = 31
MaxPenaltyTime = 0
PingTimeout = 86400
[Options]
DNS = no
Ident = no
PAM = no
"""
# Its check for updates has no switch, so the server gets no way to look up a name.
_SETTINGS = """
require("node:dns").lookup = ((lookup) => (name, ...rest) =>
  name === "127.0.0.1" ? lookup(name, ...rest) : rest.at(-1)(new Error("offline"))
)(require("node:dns").lookup);
module.exports = { host: "127.0.0.1", port: %d, messageStorage: ["sqlite"] };
"""
_CHANNEL = ".channel-list-item[data-type=channel]"
_PRIVATE = ".channel-list-item[data-type=query]"


class _Member:
    """A stranger's own IRC client."""

    def __init__(self, host: Host, port: int, stranger: Stranger) -> None:
        self.stranger, self.nick = stranger, stranger.slug("nick", "_")
        connection = host.stack.enter_context(socket.create_connection(("127.0.0.1", port), 60))
        self._connection = connection
        self._lines = host.stack.enter_context(connection.makefile(newline=""))
        self._heard = ""
        self._write(f"NICK {self.nick}", f"USER guest 0 * :{stranger.name()}")
        self._read_until(" 376 ")

    def send(self, *commands: str) -> str:
        """Returns all that it has heard, once the server has carried the commands out."""
        self._write(*commands, "PING :done")
        self._read_until(" PONG ")
        return self._heard

    def _write(self, *commands: str) -> None:
        self._connection.sendall("".join(f"{each}\r\n" for each in commands).encode())

    def _read_until(self, mark: str) -> None:
        for line in self._lines:
            self._heard += line
            if mark in line:
                return
        raise RuntimeError(f"The IRC server hung up:\n{self._heard}")


def start(host: Host, strangers: list[Stranger]) -> Application:
    host.apt("ngircd")
    node = host.conda_package("nodejs", "nodejs=22") / "node"
    # It asks for a commit of this library, which only Git could fetch.
    folder = host.npm("thelounge", "thelounge@4.5.2", overrides={"irc-framework": "4.14.0"})
    program = (node, folder / "node_modules/thelounge/index.js")
    port = free_port()
    host.write({"irc.conf": _IRC_SERVER % port, ".thelounge/config.js": _SETTINGS % host.port})
    host.run("mkdir", ".thelounge/users")
    host.serve("ngircd", "--nodaemon", "--config", "irc.conf", port=port)
    members = [_Member(host, port, each) for each in strangers]
    for member in members:
        room = f"#{member.stranger.slug('channel')}"
        member.send("JOIN #support", f"JOIN {room}", f"TOPIC {room} :{member.stranger.title()}")
    members[1].send("JOIN #sales", f"TOPIC #sales :{strangers[1].title('topic')}")
    members[0].send(f"TOPIC #support :{strangers[0].title('topic')}")

    host.run(*program, "add", "--password", PASSWORD, "--save-logs", LOGIN)
    account = host.folder / f".thelounge/users/{LOGIN}.json"
    network = {"name": "Support", "host": "127.0.0.1", "port": port, "tls": False}
    network |= dict.fromkeys(("nick", "username", "realname"), LOGIN)
    network["channels"] = [{"name": "#support"}, {"name": "#sales"}]
    account.write_text(json.dumps(json.loads(account.read_text()) | {"networks": [network]}))
    host.serve(*program, "start")
    deadline = time.monotonic() + 60
    while members[1].send().count(f":{LOGIN}!") < 2:
        assert time.monotonic() < deadline, "The Lounge did not join its channels"
        time.sleep(0.2)

    for member in members:
        each = member.stranger
        member.send(
            f"PRIVMSG #support :{each.text('message')}",
            f"PRIVMSG #support :{LOGIN}: {each.title('mention')}",
            f"PRIVMSG #support :{each.website()}",
            f"PRIVMSG #support :\x01ACTION {each.title('action')}\x01",
            f"PRIVMSG {LOGIN} :{each.text('private message')}",
            "JOIN #sales",
            f"PRIVMSG #sales :{each.text('message')}",
            f"PART #sales :{each.title('farewell')}",
        )

    def sign_in(page: Page) -> None:
        page.goto("/")
        page.locator("#signin-username").fill(LOGIN)
        page.locator("#signin-password").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.locator(_CHANNEL).first.wait_for()

    def expect_heard(page: Page, member: _Member, line: str) -> None:
        def last() -> str:
            return [each for each in member.send().splitlines() if f":{LOGIN}!" in each][-1]

        until(page, lambda: last().endswith(line), lambda: f"heard {last()!r}, not {line!r}")

    def search(page: Page, _: str) -> None:
        page.goto("/")
        page.locator(_CHANNEL).first.click()
        press(page, "Search messages in this channel")
        page.locator(".message-search input").fill(SEARCH_WORD)
        page.keyboard.press("Enter")
        expect_rows(page, "[data-type=search-results] .result", 4)

    def answer_in_private(page: Page, note: str) -> None:
        first = min(members, key=lambda each: each.nick)
        page.goto("/")
        page.locator(_PRIVATE).first.click()
        page.locator("#input").fill(note)
        press(page, "Send message")
        expect_heard(page, first, f"PRIVMSG {first.nick} :{note}")

    def edit_topic(page: Page, note: str) -> None:
        topic = members[0].send("TOPIC #support").rpartition(" 332 ")[2].splitlines()[0]
        page.goto("/")
        page.locator(_CHANNEL).first.click()
        page.locator(".header .topic").dblclick(position={"x": 5, "y": 20})
        page.locator(".topic-input").press("End")
        page.keyboard.type(f" {note}")
        page.keyboard.press("Enter")
        expect_heard(page, members[0], f"TOPIC #support :{topic.partition(' :')[2]} {note}")

    sales, lobby = f"{_CHANNEL} >> nth=1", ".channel-list-item[data-type=lobby]"
    views = {
        "channel": View("/", [_CHANNEL], "#chat .msg[data-type=action]"),
        "departures": View("/", [sales], "#chat .msg[data-type=part]"),
        "private": View("/", [_PRIVATE], "[data-type=query] .msg[data-type=message]"),
        "mentions": View("/", [_CHANNEL, "button.mentions"], ".mentions-popup .msg"),
        "member": View(
            "/", [_CHANNEL, ".userlist .user", ".context-menu-action-whois"], "dl.whois"
        ),
        "channels": View(
            "/", [lobby, "button.menu", ".context-menu-list"], "table.channel-list tbody tr"
        ),
    }
    return Application(views, [search, answer_in_private, edit_topic], sign_in)
