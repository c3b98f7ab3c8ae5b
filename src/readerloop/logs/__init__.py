"""A team's own logs: reading them, scoring them, and fitting a world to them."""
