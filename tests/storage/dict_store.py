"""Two stores in memory. `DictStore` is the least that runs agents, and `ServerStore` runs it all."""

from itertools import count

from msgspec.structs import replace

from stoic.storage import LeaseLost, SessionBusy, Store


class DictStore(Store):
    def __init__(self):
        self.events, self.letters, self.infos, self.leases = {}, {}, {}, {}
        self.epochs = count(1)

    def fence(self, session, epoch):
        if self.leases.get(session) != epoch:
            raise LeaseLost(f"Another writer has taken over {session!r}.")

    async def acquire(self, session):
        if session in self.leases:
            raise SessionBusy(f"{session!r} is being run.")
        self.leases[session] = next(self.epochs)
        return self.leases[session]

    async def release(self, session, epoch):
        if self.leases.get(session) == epoch:
            del self.leases[session]

    async def append(self, session, epoch, events, info):
        self.fence(session, epoch)
        self.events.setdefault(session, []).extend(events)
        if info:
            self.infos[session] = info

    async def read(self, session, after=0, limit=None):
        return self.events.get(session, [])[after:][:limit]

    async def post(self, session, letter):
        self.letters.setdefault(session, []).append(letter)

    async def inbox(self, session, after=0):
        return self.letters.get(session, [])[after:]

    def listings(self):
        return self.infos.values()

    async def sessions(self, *, before=None, limit=None, **fields):
        found = [
            info
            for info in self.listings()
            if (before is None or info.updated < before)
            and all(getattr(info, name) == value for name, value in fields.items())
        ]
        return sorted(found, key=lambda info: -info.updated)[:limit]

    async def erase(self, session, epoch):
        self.fence(session, epoch)
        for table in (self.events, self.letters, self.infos):
            table.pop(session, None)


class ServerStore(DictStore):
    def __init__(self):
        super().__init__()
        self.records, self.acknowledged = {}, {}

    def listings(self):
        for info in self.infos.values():
            is_running = info.status == "unfinished" and info.id in self.leases
            yield replace(info, status="running") if is_running else info

    async def erase(self, session, epoch):
        await super().erase(session, epoch)
        self.acknowledged.pop(session, None)

    async def read_record(self, name):
        return self.records.get(name, (0, b""))

    async def write_record(self, name, version, data):
        if self.records.get(name, (0, b""))[0] != version:
            return False
        self.records[name] = (version + 1, data)
        return True

    async def unacknowledged(self):
        return [id for id, letters in self.letters.items() if len(letters) > self.acknowledged.get(id, 0)]

    async def acknowledge(self, session, count):
        self.acknowledged[session] = max(count, self.acknowledged.get(session, 0))
