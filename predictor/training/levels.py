"""Chooses the calibration that each language and group of readers is reported on."""

from dataclasses import replace

from predictor.languages import LANGUAGES
from predictor.models.calibration import Calibration, calibration_key, group_key, key_parts
from predictor.models.folder import Manifest, tiers_of
from predictor.training.corpora import Dataset


def with_levels(manifest: Manifest, new: dict[str, Calibration], data: Dataset) -> Manifest:
    """The manifest with more calibrations, on which their groups are reported from now on.

    A group takes its language's usual corpus, or one that also has native readers, or its largest.
    """
    calibrations, reported = manifest.calibrations | new, dict(manifest.reported)
    ranks = {
        (corpus, code, readers): (
            corpus == LANGUAGES[code].calibration_corpus,
            calibration_key(corpus, code) in calibrations,
            len(rows),
        )
        for (corpus, code, readers), rows in data.groups.items()
        if data.words.in_ms.iloc[rows[0]] and calibration_key(corpus, code, readers) in new
    }
    chosen = {tuple(group): corpus for corpus, *group in sorted(ranks, key=ranks.__getitem__)}
    for (code, readers), corpus in chosen.items():
        key = calibration_key(corpus, code, readers)
        beside, natives = calibration_key(corpus, code), reported.get(code)
        if natives and beside not in (key, natives) and beside in calibrations:
            # Else the gap between two labs would pass for the gap between two groups.
            moved = _moved(calibrations[key], calibrations[beside], calibrations[natives])
            calibrations[key := calibration_key(key_parts(natives)[0], code, readers)] = moved
        reported[group_key(code, readers)] = key
    tiers = tiers_of(calibrations, reported)
    return replace(manifest, calibrations=calibrations, reported=reported, tiers=tiers)


def _moved(group: Calibration, source: Calibration, target: Calibration) -> Calibration:
    """A calibration that differs from `target` as `group` does from `source`."""
    offset = {
        m: round(it + group.offset[m] - source.offset[m], 5) for m, it in target.offset.items()
    }
    slope = {
        m: round(it * group.slope[m] / source.slope[m], 5) if source.slope[m] else it
        for m, it in target.slope.items()
    }
    return Calibration(offset, slope, group.margins)
