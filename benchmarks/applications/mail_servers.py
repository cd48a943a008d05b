"""The servers behind a mail client: Dovecot, which needs root, and Mailpit for what it sends."""

import imaplib
from email.message import EmailMessage
from typing import Any

from .application import LOGIN, PASSWORD
from .host import Host, free_port

_DOVECOT = """
protocols = imap
listen = 127.0.0.1
ssl = no
mail_uid = nobody
mail_gid = nogroup
log_path = /dev/stderr
base_dir = %(folder)s/dovecot
state_dir = %(folder)s/dovecot
mail_location = maildir:%(folder)s/mail
service imap-login {
  inet_listener imap {
    port = %(imap)d
  }
}
passdb {
  driver = static
  args = password=%(password)s
}
"""


class MailServers:
    def __init__(self, host: Host, mails: list[EmailMessage]) -> None:
        self._host, self._outbox = host, free_port()
        self.imap, self.smtp = free_port(), free_port()
        host.apt("dovecot-imapd")
        values = {"folder": host.folder, "imap": self.imap, "password": PASSWORD}
        host.write({"dovecot.conf": _DOVECOT % values})
        host.run("install", "--directory", "--owner=nobody", "mail")
        host.folder.chmod(0o755)
        host.serve("dovecot", "-F", "-c", host.folder / "dovecot.conf", port=self.imap)
        listen = (f"--listen=127.0.0.1:{self._outbox}", f"--smtp=127.0.0.1:{self.smtp}")
        quiet = ("--disable-version-check", "--smtp-disable-rdns")
        host.serve(host.conda("mailpit"), *listen, *quiet, port=self._outbox)
        with imaplib.IMAP4("127.0.0.1", self.imap) as mailbox:
            mailbox.login(LOGIN, PASSWORD)
            for mail in mails:
                mailbox.append("INBOX", "", "", mail.as_bytes())

    def sent(self, quoted: EmailMessage, note: str) -> tuple[str, str, bool] | None:
        """The newest mail's recipient and subject, and whether it has the text and the note."""
        reply = self._host.web.get(f"http://127.0.0.1:{self._outbox}/api/v1/message/latest")
        if not reply.is_success:
            return None
        mail: Any = reply.json()
        text = next(each for each in quoted.walk() if not each.is_multipart()).get_content().split()
        body = " ".join(mail["Text"].replace(">", "").split())
        return mail["To"][0]["Address"], mail["Subject"], " ".join(text) in body and note in body
