import os

import pytest
from hypothesis import HealthCheck, settings

from support import SCRIPTS, Project
from systems import IS_WINDOWS, skip_for_a_link

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def isolated_environment():
    """Neither the developer's git settings nor a hook that runs the tests may reach them."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("GIT_", "PRE_COMMIT", "PLAN_GATES_")) and not name.startswith(
                ("GIT_SSL", "PLAN_GATES_TEST")
            ):
                patch.delenv(name)
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_NAME", "Test")
            patch.setenv(f"GIT_{role}_EMAIL", "test@example.com")
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("PLAN_GATES_DEBUG", "1")
        patch.setenv("PATH", f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}")
        if IS_WINDOWS:
            patch.setattr(os, "symlink", skip_for_a_link)
        yield


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "shop")


@pytest.fixture
def shop(project):
    """The clean example, committed."""
    return project.copy("clean").commit()
