"""How long a client waits, and how much the MCP server holds."""

CONNECT_SECONDS = 5.0
# A large batch on the embedded model takes minutes.
REPLY_SECONDS = 900.0
# One request of a wait for the operator. Gateways and MCP hosts often give up at 60 s.
POLL_SECONDS = 45.0
RECONNECT_SECONDS = 2.0
# MCP hosts ask for their tools at start-up, and that must not wait for a page.
COUNT_SECONDS = 1.0
FAULTS_SHOWN = 10
MCP_SESSIONS = 1000
