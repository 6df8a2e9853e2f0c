import os

from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

_QUICK = settings(
    derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.register_profile("quick", _QUICK)
settings.register_profile("thorough", _QUICK, derandomize=False, max_examples=2000)
settings.load_profile("quick")
