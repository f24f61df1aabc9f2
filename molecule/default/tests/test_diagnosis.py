"""diagnose.yml on real guests. Emulated ones are noisy, so give these tests an otherwise idle machine."""

import os

import pytest

from tests.lab import named_causes

pytestmark = pytest.mark.skipif(not os.environ.get("CVMLAB_DIAGNOSES"), reason="runs in `make test-diagnoses`")
IPERF = {"lab_benchmarks": "iperf_tcp", "lab_settings": {"iperf_tcp": {"seconds": 8}}}


def test_forced_bouncing_is_named_and_nothing_else(lab):
    found = lab.diagnose(lab_variants="plain-swiotlb", lab_time_budget="20m", **IPERF)
    (cause,) = found["causes"]
    assert cause["cause"] == "bounce_buffer"
    assert "buffers a second" in cause["evidence"]
    assert (cause["remedy"]["variant"], cause["remedy"]["won_back"]["low"] > 0) == ("plain", True)


def test_two_identical_guests_name_nothing(lab):
    """64 MiB is the pool that the baseline has too, and neither uses it."""
    found = lab.diagnose(lab_variants="plain-pool64m", lab_traced_boots=0, lab_time_budget="5m", **IPERF)
    assert named_causes(found) == []
    assert found["overhead"]
