"""Other tools' logs of real work, read into the same Transcript as a trial. docs/logs.md explains them."""
