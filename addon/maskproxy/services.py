"""The parts that one running proxy shares with its API."""

from dataclasses import dataclass, field

from maskproxy.approvals.service import Approvals
from maskproxy.audit.trail import Audit
from maskproxy.inference.store import InferredRules
from maskproxy.quarantine.process import ModelProcess
from maskproxy.rules.catalog import Catalog, bundled_rules
from maskproxy.rules.watch import RuleFiles
from maskproxy.settings import Settings
from maskproxy.state import Secrets, State
from maskproxy.store.base import Store
from maskproxy.store.memory import MemoryStore
from maskproxy.vault.base import Vault
from maskproxy.vault.memory import MemoryVault


@dataclass
class Services:
    settings: Settings
    state: State
    secrets: Secrets
    rule_files: RuleFiles
    catalog: Catalog
    vault: Vault
    store: Store
    inferred: InferredRules
    audit: Audit
    approvals: Approvals
    # It loads once the proxy runs.
    model: ModelProcess
    # The port that the API got, once it listens.
    api_port: int | None = field(default=None, init=False)

    @property
    def secret(self) -> bytes:
        return self.secrets.secret.encode()


def open_services(settings: Settings) -> Services:
    """Raises RuleError or StateError, whose message is for the operator."""
    state = State(settings.state_dir)
    rule_files = RuleFiles(settings.rules)
    catalog = Catalog(rule_files.files.values(), bundled_rules(), settings.unlabelled)
    secrets, store = state.secrets(), MemoryStore()
    audit = Audit(state.folder, store)
    return Services(
        settings,
        state,
        secrets,
        rule_files,
        catalog,
        MemoryVault(),
        store,
        InferredRules(state.folder),
        audit,
        Approvals(store, audit, secrets.secret.encode(), settings.approval_timeout),
        ModelProcess(settings),
    )
