"""What it takes for several members' daemons to share one strand in Postgres."""
