"""Names scopes, and resolves a request to the scopes that it may use."""
