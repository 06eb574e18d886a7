"""Passerby: everything that answers a query. Programs import `core.api`."""
