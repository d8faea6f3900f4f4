"""Seeing what a tool call does while it runs."""
