import pytest

from rushdeck.loadtest.metrics import Histogram


def test_percentiles_are_never_too_low_and_at_most_a_hundredth_too_high():
    histogram = Histogram()
    for ms in range(1000, 0, -1):
        histogram.add(ms / 1000)
    latency = histogram.summary()
    assert latency.count == 1000
    for found, true in [(latency.p50_ms, 500), (latency.p99_ms, 990), (latency.max_ms, 1000)]:
        assert true <= found <= true * 1.0101


def test_no_time_at_all_can_be_counted_and_no_samples_have_no_summary():
    histogram = Histogram()
    assert histogram.summary() is None
    histogram.add(0)
    assert histogram.summary().max_ms == pytest.approx(0, abs=0.001)
