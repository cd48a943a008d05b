"""`python -m maskproxy`."""

from maskproxy.cli.main import app

if __name__ == "__main__":
    app(prog_name="maskproxy")
