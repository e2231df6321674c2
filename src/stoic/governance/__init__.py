"""What an agent may do."""

from stoic.governance.constraints import Constraint
from stoic.governance.governance import Governance
from stoic.governance.permissions import Permissions
from stoic.kernel.errors import Blocked

__all__ = ["Blocked", "Constraint", "Governance", "Permissions"]
