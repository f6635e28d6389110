"""Assembles Helix as a Django project, with its daemon, web routes and command line."""
