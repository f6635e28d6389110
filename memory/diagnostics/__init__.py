"""Reports on the store's health, and checks and repairs its contents."""
