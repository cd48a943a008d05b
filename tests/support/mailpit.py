"""A real Mailpit on loopback, over HTTPS, and mail with a canary wherever a sender can write."""

import smtplib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from email.message import EmailMessage
from pathlib import Path

import httpx

from support.canaries import canary as c
from support.programs import direct_client, find_program, free_port, serving

PLAIN_SUBJECT = "Your table is booked"
PLAIN_TEXT = "We have booked a table for 6 people on Friday. The deposit has been paid."
PIXEL = bytes.fromhex(
    "47494638396101000100800000000000ffffff21f90401000000002c00000000010001000002024401003b"
)


@dataclass(frozen=True)
class Mailpit:
    url: str
    smtp_port: int
    # Skips the proxy.
    direct: httpx.Client

    def send(self, message: EmailMessage) -> str:
        """Deliver a message, and return Mailpit's id for it."""
        with smtplib.SMTP("127.0.0.1", self.smtp_port, local_hostname=c("helo")) as smtp:
            smtp.send_message(message)
        return self.direct.get("/api/v1/messages").json()["messages"][0]["ID"]


@contextmanager
def running_mailpit(certificate: Path, key: Path) -> Iterator[Mailpit]:
    """An empty mailbox. The certificate must name 127.0.0.1."""
    port, smtp_port = free_port(), free_port()
    url = f"https://127.0.0.1:{port}"
    with tempfile.TemporaryDirectory() as folder, direct_client(url, certificate) as client:
        command = [
            find_program("mailpit"),
            f"--listen=127.0.0.1:{port}",
            f"--smtp=127.0.0.1:{smtp_port}",
            f"--database={folder}/mail.db",
            f"--ui-tls-cert={certificate}",
            f"--ui-tls-key={key}",
            "--disable-version-check",
            "--smtp-disable-rdns",
        ]
        with serving(command, Path(folder, "output.log"), client, "/readyz"):
            yield Mailpit(url, smtp_port, client)


def plain_mail(subject: str = PLAIN_SUBJECT, text: str = PLAIN_TEXT) -> EmailMessage:
    message = EmailMessage()
    message["From"] = "Harbour Bistro <bookings@bistro.example>"
    message["To"] = "me@example.com"
    message["Subject"] = subject
    message.set_content(text)
    return message


def canary_mail() -> EmailMessage:
    message = EmailMessage()
    for header in ("From", "To", "Cc", "Bcc", "Reply-To"):
        place = header.lower().replace("-", "")
        message[header] = f"{c(place + 'name')} <{c(place)}@example.com>"
    message["Sender"] = f"{c('returnpath')}@example.com"
    message["Subject"] = c("subject")
    message["Message-ID"] = f"<{c('messageid')}@example.com>"
    message["List-Unsubscribe"] = f"<https://{c('unsubscribe')}.example/>, <{c('badlink')}>"
    message["List-Unsubscribe-Post"] = c("unsubscribepost")
    message["X-Tags"] = c("tag")
    message[f"X-{c('headername')}"] = c("headervalue")
    message.set_content(f"{c('text')} https://{c('textlink')}.example/")
    message.add_alternative(
        f"<title>{c('htmltitle')}</title><style>p::after {{ content: '{c('style')}' }}</style>"
        f"<body aria-label='{c('label')}'><p>{c('html')}</p><img alt='{c('alt')}' src='cid:a'>"
        f"<a href='https://{c('htmllink')}.example/'>{c('anchor')}</a>",
        subtype="html",
    )
    html = message.get_body(("html",))
    html.add_related(PIXEL, "image", "gif", cid="<a>", filename=f"{c('inline')}.gif")
    message.add_attachment(c("attached"), filename=f"{c('attachment')}.txt")
    message.add_attachment(b"x", "application", c("mediatype"), filename=f"a.{c('extension')}")
    return message


def seed(mailpit: Mailpit) -> dict[str, str]:
    """Deliver one natural mail and one of canaries, and return their ids."""
    return {"plain": mailpit.send(plain_mail()), "canaries": mailpit.send(canary_mail())}
