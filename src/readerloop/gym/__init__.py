"""Importing this registers `readerloop/Serial-v0` with Gymnasium, for `make` and for `make_vec`."""

from readerloop.core.errors import needs_extra

with needs_extra("gym", "readerloop.gym"):
    import gymnasium

gymnasium.register(
    "readerloop/Serial-v0",
    entry_point="readerloop.gym.serial:SerialEnv",
    vector_entry_point="readerloop.gym.serial:SerialVectorEnv",
)
