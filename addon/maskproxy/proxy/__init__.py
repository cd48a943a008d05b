"""The mitmproxy hooks and HTTP headers. Nothing else imports mitmproxy."""
