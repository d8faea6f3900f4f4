"""The HTML reports. The markup is in `templates/`."""
