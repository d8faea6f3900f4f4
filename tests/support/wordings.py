from skill_tdd.trials.wording import VERSIONS


def released_up_to(monkeypatch, version):
    """Record as the release did whose newest wording this was."""
    for newer in [each for each in VERSIONS if each > version]:
        monkeypatch.delitem(VERSIONS, newer)
