"""Moved to `eights_client.user_files`."""

from eights_client.user_files import expand_wildcards, read_bytes, read_text, user_path

__all__ = ["expand_wildcards", "read_bytes", "read_text", "user_path"]
