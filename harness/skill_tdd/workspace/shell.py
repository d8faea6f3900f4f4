from skill_tdd.deeds.shell import simple_commands

__all__ = ["simple_commands"]
