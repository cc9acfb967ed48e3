"""Collecting from a mock, and reading back what was written."""

import csv
import json
from collections import defaultdict

import coterie


class Folder:
    def __init__(self, path):
        self.path = path
        self.manifest = json.loads((path / "manifest.json").read_text())
        profiles = {row["node"]: row for row in self.rows("profiles")}
        self.nodes = {row["node"]: row | profiles[row["node"]] for row in self.rows("nodes")}
        self.edges = {(row["source"], row["target"]) for row in self.rows("edges")}

    def rows(self, table):
        file = self.path / f"{table}.csv"
        if not file.exists():
            return []
        with file.open(encoding="utf-8", newline="") as lines:
            return list(csv.DictReader(lines))

    def groups(self):
        names, members = {row["community"]: row["name"] for row in self.rows("groups")}, defaultdict(set)
        for row in self.rows("truth"):
            members[names[row["community"]]].add(row["node"])
        return members

    def hashtags(self):
        rows = self.rows("attributes")
        return {(row["node"], row["attribute"]): int(row["value"]) for row in rows if row["attribute"][0] == "#"}

    def everything(self):
        """The text of every file that the collection left, in the folder or beside it."""
        return b"".join(file.read_bytes() for file in self.path.parent.rglob("*") if file.is_file()).decode().lower()

    def without_times(self):
        tables = {file.name: file.read_bytes() for file in self.path.glob("*.csv")}
        return tables, {**self.manifest, "started": None, "finished": None}


def collected(service, names, output, **options):
    starts = [service.handle(name) if name in service.world else name for name in names.split()]
    return Folder(coterie.collect(service.name, starts, output, host=service.url, **options))


def keys(service, names):
    return {service.key(name) for name in (names.split() if isinstance(names, str) else names)}


def is_follows(target, name):
    """Whether a request is for the follows of `name`, on either service."""
    return f"-{name}/following" in target or ("getFollows" in target and f"%3A{name}&" in target)
