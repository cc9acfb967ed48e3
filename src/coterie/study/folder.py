"""The study folder. Each run is saved as it ends, so a study that was cut short goes on from there."""

import hashlib
import json
import platform
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import polars as pl

from coterie import __version__
from coterie.core.communities import Communities
from coterie.core.network import Network
from coterie.errors import InputError, naming_faults
from coterie.evidence.held_out import HeldOut
from coterie.methods.registry import Method
from coterie.methods.running import parameters
from coterie.progress import log
from coterie.readers.communities import load_communities
from coterie.readers.record import read_record
from coterie.reporting.runs import Evidence, Run
from coterie.stored import STUDY_VERSION, record_path
from coterie.study.hidden_links import without_hidden_links
from coterie.study.plan import Job
from coterie.study.resume_key import job_digests
from coterie.writers.atomic import check_plain, check_writable, new_file
from coterie.writers.communities import write_communities
from coterie.writers.tables import write_table

_KIND = "coterie study"
_LIBRARIES = ("igraph", "numba", "numpy", "polars", "scikit-learn", "scipy")
_SAVED: dict[str, Any] = {"status": str, "reason": str, "seconds": int | float | None, "cause": str | None}
_SAVED |= {"limit": int | float | None, "notes": list, "scores": dict, "themes": dict}
_OUTPUTS = ("*.json", "*.csv", "*.html", "runs", "communities", "figures", "runs/*", "communities/*", "figures/*")
_DRAFTS = ".part-*"  # what a killed command leaves of a file that it was writing


@dataclass(frozen=True)
class StudyFolder:
    path: Path

    def check(self) -> dict[str, Any] | None:
        """Refuse a place that is neither free nor a study's. Return the manifest, if there is one."""
        file = self.path / "manifest.json"
        with naming_faults(self.path):
            check_plain(self.path, _OUTPUTS)
            if not file.is_file():
                drafts = list(self.path.glob(_DRAFTS))
                if not drafts or len(drafts) < len(list(self.path.iterdir())):
                    check_writable(self.path, folder=True)
                return None
        manifest = _read_json(file, "choose a new folder")
        if manifest.get("kind") != _KIND:
            raise InputError(f"{self.path} is not a study folder, and is never overwritten; choose a new folder")
        if isinstance(stated := manifest.get("format_version"), int) and stated > STUDY_VERSION:
            raise InputError(f"{self.path} was written by a newer Coterie; upgrade, or choose a new folder")
        if stated != STUDY_VERSION or not isinstance(manifest.get("methods"), dict):
            raise InputError(f"{file} is damaged; choose a new folder")
        check_writable(file)
        return manifest

    def open(self, identity: dict[str, Any], jobs: Sequence[Job], remarks: dict[str, Any]) -> None:
        """Start the folder, or make sure that it holds this very study. `remarks` are recorded and not compared."""
        by_label = {job.label: job for job in jobs}
        if (manifest := self.check()) is None:
            libraries = {"python": platform.python_version(), **{name: version(name) for name in _LIBRARIES}}
            start = {"kind": _KIND, "format_version": STUDY_VERSION, "coterie_version": __version__}
            methods = {label: next(job_digests(job)) for label, job in by_label.items()}
            manifest = {**start, **identity, "methods": methods, **remarks, "versions": libraries}
            _write_json(self.path / "manifest.json", manifest)
        elif difference := _difference(manifest, identity, by_label):
            raise InputError(f"{self.path} holds a study {difference}, and is never mixed; choose a new folder")
        else:
            self._drop_changed_functions(manifest, jobs)
            if (began := manifest.get("coterie_version")) != __version__:
                log.info(f"Coterie {began} began this study. Its runs are kept, and scored as this version scores.")
        for folder in (self.path, self.path / "runs", self.path / "communities"):
            for draft in filter(Path.is_file, folder.glob(_DRAFTS)):
                draft.unlink(missing_ok=True)

    def as_begun(self, jobs: Sequence[Job]) -> list[Job]:
        """Coterie 0.1 had no `core`, which amounts to a core of 1. The runs that its study still lacks get that too."""
        if not str((self.check() or {}).get("coterie_version")).startswith("0.1."):
            return list(jobs)
        return [replace(job, options={**job.options, "core": 1}) if _takes_core(job) else job for job in jobs]

    def save_communities(self, job: Job, network: Network, found: Communities) -> None:
        write_communities(self.path / job.communities_file, network, found)

    def save_run(self, job: Job, run: Run) -> None:
        """After its communities: this file is what says that the run has ended."""
        saved = {name: getattr(run, name) for name in _SAVED}
        saved["figures_sha256"] = _figures_digest(saved)
        counts = {"communities": run.evidence.held_out, "camps": run.evidence.camps}
        saved["hidden_links"] = {name: astuple(each) for name, each in counts.items() if each is not None}
        saved["evidence_notes"] = list(run.evidence.notes)
        _write_json(self._run_file(job), {"method": job.label, "seed": job.seed, **saved, "scored_by": __version__})

    def load_run(self, job: Job, network: Network) -> Run | None:
        """The job's run, if it has ended and its files are still there."""
        file, found = self._run_file(job), self.path / job.communities_file
        if not file.exists():
            return None
        cure = "delete it, and that run is done again"
        saved = _read_json(file, cure)
        if not _is_sound(saved):
            raise InputError(f"{file} is damaged; {cure}")
        if saved.get("scored_by") != __version__ or "figures_sha256" not in saved:  # all runs are measured alike
            saved |= {"scores": {}, "themes": {}}
        communities = None
        if saved["status"] == "ok":
            if not found.exists():
                return None
            if not (read_record(found) or {}).get("method"):
                raise InputError(f"{found} or its record has changed since the run; move it away to run that again")
            communities = load_communities(found).on(network.people)[0]
        return Run(communities=communities, evidence=_evidence(saved), **{name: saved[name] for name in _SAVED})

    def save_table(self, name: str, table: pl.DataFrame) -> None:
        write_table(table, self.path / name)

    def _run_file(self, job: Job) -> Path:
        return self.path / "runs" / f"{job.name}.json"

    def _drop_changed_functions(self, manifest: dict[str, Any], jobs: Sequence[Job]) -> None:
        """The runs go before the manifest changes, so that a kill in between leaves none that is stale."""
        functions = {job.label: job for job in jobs if callable(job.source)}
        digests = {label: next(job_digests(job)) for label, job in functions.items()}
        changed = [label for label in digests if digests[label] != manifest["methods"][label]]
        if not changed:
            return
        log.info(f"Running again, since the function or a value that it holds has changed: {', '.join(changed)}.")
        for job in jobs:
            if job.label in changed:
                found = self.path / job.communities_file
                with naming_faults(self.path):
                    for file in (self._run_file(job), found, record_path(found)):
                        file.unlink(missing_ok=True)
        _write_json(self.path / "manifest.json", manifest | {"methods": manifest["methods"] | digests})


def _takes_core(job: Job) -> bool:
    return isinstance(job.source, Method) and "core" in parameters(job.source) and job.options.get("groups") is None


def _evidence(saved: dict[str, Any]) -> Evidence:
    if "hidden_links" not in saved:
        return without_hidden_links("an earlier version made this run") if saved["status"] == "ok" else Evidence()
    counts = {name: HeldOut(*each) for name, each in saved["hidden_links"].items()}
    return Evidence(
        held_out=counts.get("communities"), camps=counts.get("camps"), notes=saved.get("evidence_notes", ())
    )


def _are_counts(counts: Any) -> bool:
    """Of hidden links: all, those inside, those inside by chance, and how often each was hidden."""
    if not (isinstance(counts, list) and len(counts) == 4 and all(type(each) in (int, float) for each in counts)):
        return False
    hidden, inside, by_chance, repeats = counts
    return bool(0 <= inside <= hidden < 2**63 and 0 <= by_chance <= hidden + 1 and repeats >= 1)


def _figures_digest(saved: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps([saved["scores"], saved["themes"]], sort_keys=True).encode()).hexdigest()


def _is_sound(saved: dict[str, Any]) -> bool:
    """Scores and themes have too many forms to list, so they are checked by their hash."""
    to_be_scored = not saved.get("scores") or saved.get("scored_by") != __version__
    return (
        all(isinstance(saved.get(name, ()), kind) for name, kind in _SAVED.items())
        and saved["status"] in ("ok", "timeout", "failed")
        and (saved["cause"] not in ("time", "memory") or saved["limit"] is not None)
        and isinstance(notes := saved.get("evidence_notes", []), list)
        and all(isinstance(note, str) for note in (*saved["notes"], *notes))
        and isinstance(hidden := saved.get("hidden_links", {}), dict)
        and all(map(_are_counts, hidden.values()))
        and (to_be_scored or saved.get("figures_sha256") in (None, _figures_digest(saved)))
    )


def _difference(manifest: dict[str, Any], identity: dict[str, Any], jobs: dict[str, Job]) -> str | None:
    """How the study in the folder differs from the one asked for, other than within the user's functions."""
    methods, options = (part if isinstance(part, dict) else {} for part in map(manifest.get, ("methods", "options")))
    if manifest.get("input_sha256") != identity["input_sha256"]:
        return "of other input, or of input read in another way"
    labels = sorted(methods.keys() ^ jobs.keys()) or [
        label for label, job in jobs.items() if not callable(job.source) and methods[label] not in job_digests(job)
    ]
    if labels:
        return f"of other methods, or methods set otherwise ({', '.join(labels[:5])})"
    if names := [name for name, value in identity["options"].items() if options.get(name) != value]:
        return f"with other options ({', '.join(names)})"
    return None


def _read_json(file: Path, cure: str) -> dict[str, Any]:
    try:
        return {**json.loads(file.read_bytes())}
    except (OSError, ValueError, TypeError, RecursionError):
        raise InputError(f"{file} is damaged, or is not a study's; {cure}") from None


def _write_json(file: Path, value: dict[str, Any]) -> None:
    with new_file(file) as draft:
        draft.write_text(json.dumps(value, indent=2, default=str) + "\n")
