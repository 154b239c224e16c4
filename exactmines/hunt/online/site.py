"""What all connections share."""

from ...core.errors import UsageError
from .accounts import Accounts
from .lobby import Lobby
from .store import Store
from .throttle import Throttle

NO_ACCOUNTS = "accounts are off: this server was started without --data"


class Site:
    """Without a store there are no accounts, and `store` and `accounts` raise UsageError."""

    def __init__(self, store: Store | None) -> None:
        self.lobby = Lobby()
        self.chatter = Throttle("messages", burst=10, every=1)
        self._kept = None if store is None else (store, Accounts(store))
        self.has_accounts = store is not None

    @property
    def store(self) -> Store:
        return self._storage()[0]

    @property
    def accounts(self) -> Accounts:
        return self._storage()[1]

    def _storage(self) -> tuple[Store, Accounts]:
        if self._kept is None:
            raise UsageError(NO_ACCOUNTS)
        return self._kept
