"""Only the fork server imports this. It loads the code and the lists that workers share."""

import gc
from importlib import import_module

gc.disable()  # Imports leave little garbage. Each worker turns this back on.

import_module("maskproxy.workers.child")
import_module("maskproxy.workers.jobs")
import_module("maskproxy.masking.copies.words").is_interface_wording([])
import_module("maskproxy.common.sites").site_of("//example.org")
