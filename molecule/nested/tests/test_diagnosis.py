"""diagnose.yml with causes planted on real KVM. It needs a provisioned host, and an otherwise idle machine."""

import os

import pytest

from tests.lab import named_causes

pytestmark = pytest.mark.skipif(not os.environ.get("CVMLAB_DIAGNOSES"), reason="runs in `make test-diagnoses`")
# A boot takes over a minute here.
FEW_BOOTS = {"lab_boots": 1, "lab_traced_boots": 0, "lab_time_budget": "40m"}


def test_a_pool_that_is_too_small_is_named_and_nothing_else(lab):
    """128 reads of 128 KiB need four times the pool. With a smaller one, the guest does not finish its boot."""
    reads = {"pattern": "read", "dm_crypt": False, "block_kib": 128, "depth": 128, "jobs": 1}
    brief = {"ramp_seconds": 0, "seconds": 10, "disk_mib": 64}
    settings = {"lab_benchmarks": "fio_bandwidth", "lab_settings": {"fio_bandwidth": reads | brief}}
    found = lab.diagnose(lab_variants="plain-swiotlb-pool4m", lab_baseline="plain-swiotlb", **settings, **FEW_BOOTS)
    assert named_causes(found) == ["pool_full"]
    assert found["causes"][0]["remedy"]["variant"] == "plain-swiotlb"


def test_idle_exits_are_named_and_nothing_else(lab):
    settings = {"lab_benchmarks": "barrier", "lab_settings": {"barrier": {"wait_policy": "PASSIVE", "seconds": 10}}}
    found = lab.diagnose(lab_variants="plain", lab_baseline="plain-poll", lab_sizes="2x512M", **settings, **FEW_BOOTS)
    assert named_causes(found) == ["idle_exits"]
    assert found["causes"][0]["remedy"]["variant"] == "plain-poll"
