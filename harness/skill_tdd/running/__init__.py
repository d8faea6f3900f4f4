"""Replay, the estimate and recording: three short loops over `trials.advance`. `Engine` is the way in."""
