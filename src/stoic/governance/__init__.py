"""Rules, permissions and constraints that bound what an agent may do."""

from stoic.governance.governance import Constraint, Governance, Permissions
from stoic.kernel.errors import Blocked

__all__ = ["Blocked", "Constraint", "Governance", "Permissions"]
