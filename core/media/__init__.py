"""Files -> pictures -> person crops."""
