"""The Model protocol and its back ends."""
