"""Queues durable jobs, runs long tasks, and gives callers priority over both."""
