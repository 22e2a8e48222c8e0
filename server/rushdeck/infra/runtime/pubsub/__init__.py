"""Publish and subscribe across processes."""
